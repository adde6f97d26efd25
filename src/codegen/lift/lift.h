// PTX to scalar LLVM IR that describes one thread.
#pragma once

#include "codegen/abi.h"
#include "codegen/ir.h"
#include "ptx/module.h"

namespace heddle::codegen {

struct LiftedKernel {
  Function* function = nullptr;
  // Every device function takes its stack pointer, a local address, as a last argument.
  std::uint32_t frameBytes = 0;  // All the functions' frames together.
  std::uint32_t frameAlignment = 16;
  bool growsStack = false;  // It has an alloca instruction.
  bool flushesDenormals = false;
};

// Adds the requested kernel, and all that it calls, to `target`.
LiftedKernel liftKernel(const ptx::Module& source, const Request& request, Module& target);

}  // namespace heddle::codegen
