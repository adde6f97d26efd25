// `-ccbin mpicxx` asks for MPI. Clang still compiles the host code, with the flags that MPI's
// wrapper would have given its own compiler.
#pragma once

#include <llvm/Support/Error.h>

#include <string>

namespace heddle::compiler {

// The command that the wrapper would run, as a shell would read it.
llvm::Expected<std::string> askMpiWrapper(const std::string& wrapper);

}  // namespace heddle::compiler
