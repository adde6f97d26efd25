// One block running under the general schedule, which gives every lane a program counter.
#pragma once

#include <memory>

#include "codegen/abi.h"

namespace heddle::cpu {

class GeneralBlock {
 public:
  // `context` and the memory that it names belong to this block until it has finished.
  GeneralBlock(const codegen::KernelInfo& info, void* entry, codegen::BlockContext& context);
  ~GeneralBlock();

  // Starts the block that context.blockIdx names. An object serves many blocks in turn. Unless
  // `seed` is 0, it shuffles the order of the warps.
  void start(std::uint64_t seed);

  // Runs until the block has finished (true), or until all its threads have polled memory for a
  // while (false). They may be waiting for another block, so the caller should let others run,
  // those not yet started too, before it calls again. A fault may jump out of this call.
  bool advance();

 private:
  class Scheduler;
  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace heddle::cpu
