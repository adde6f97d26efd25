// Turns variables into registers.
#pragma once

#include "codegen/ir.h"

namespace heddle::codegen {

// Does what LLVM's mem2reg does, in time that grows with the variables' live ranges. mem2reg walks
// the dominator tree for each variable, which is quadratic in a long kernel.
void promoteVariables(Function& function);

}  // namespace heddle::codegen
