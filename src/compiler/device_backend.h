// Turns the whole of a program's, or a source's, device IR into PTX.
#pragma once

#include "compiler/task.h"

namespace llvm {
class Module;
}

namespace heddle::compiler {

// Returns a container with both PTX texts. Call it once in a process, and in none that compiles
// host code, since it sets LLVM's global options.
std::string buildDeviceCode(llvm::Module& module, const Options& options, Report& report);

}  // namespace heddle::compiler
