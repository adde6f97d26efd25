// What build systems expect to learn from nvcc about its toolkit and the machine.
#pragma once

#include "compiler/options.h"

namespace heddle::compiler {

// Prints the settings that begin the output of -v.
void printSettings(const Options& options);

// Prints the link that the host compiler would run to make the same program.
void printHostLink(const Options& options, const Strings& arguments);

// The compute capability of the device that programs would run on, such as 90.
unsigned nativeArchitecture();

}  // namespace heddle::compiler
