// Does what a command line asks.
#pragma once

#include "compiler/options.h"

namespace heddle::compiler {

// Builds the goal, printing diagnostics as they come. Returns the exit status: 0, or with -run the
// program's own.
llvm::Expected<int> build(const Options& options);

}  // namespace heddle::compiler
