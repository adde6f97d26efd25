// Dynamic parallelism: links the device runtime, and prepares the kernels that use it.
#pragma once

#include <llvm/Support/Error.h>

namespace llvm {
class Module;
}

namespace heddle::compiler {

// For a whole program, without its dead code. One that never calls the device runtime is unchanged.
llvm::Error lowerDeviceLaunches(llvm::Module& module);

}  // namespace heddle::compiler
