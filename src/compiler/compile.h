// Takes one source as far as the command line asks.
#pragma once

#include "compiler/task.h"

namespace heddle::compiler {

// The report's first output is the preprocessed text, PTX, container or object. After an object
// from a CUDA source comes its container. Run this in a task of its own.
void compileSource(const Options& options, const Input& source, Report& report);

// Precompiles the prelude for both passes, with these options, into the installation.
void precompilePrelude(const Options& options, Report& report);

// The text that -ptx writes.
std::string ptxOf(const Options& options, llvm::StringRef container);

}  // namespace heddle::compiler
