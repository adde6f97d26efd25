// The two ways in which a block's threads take turns. Each adds the kernel's entry point to the
// module, and returns how many bytes it needs in BlockContext::saved.
#pragma once

#include "codegen/scalar/passes.h"
#include "codegen/schedule/plan.h"

namespace heddle::codegen {

// `threads` is 0 if only the launch knows.
std::uint64_t emitStructured(const Job& job, const Plan& plan, std::uint32_t threads,
                             Module& module);

// `function` has been through isolateCollectives() and demoteToVariables().
std::uint64_t emitGeneral(const Job& job, const Function& function, const Divergence& shapes,
                          std::uint32_t threads, Module& module);

// How many lanes to run together, for a kernel in which they cannot tell.
unsigned chooseWidth(const Job& job, const Flow& flow, const ThreadLayout& layout);

// An entry point with no body yet.
Function* declareEntry(Module& module, ArrayRef<Type*> parameters);

}  // namespace heddle::codegen
