// Lets a debugger stop in a kernel.
#pragma once

#include "codegen/abi.h"
#include "codegen/ir.h"
#include "ptx/module.h"

namespace heddle::codegen {

// Turns the sites in a general entry's debug locations into source lines, and gives it variables
// that say which threads are running.
void describeForDebugger(Function& entry, const ptx::Module& source, const Request& request);

}  // namespace heddle::codegen
