// Finds the symbols that NVRTC's name expressions stand for.
#pragma once

#include "compiler/task.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace heddle::compiler {

// NVRTC ends a source with a variable `__heddle_name_N` for each expression, which holds its
// address. Each becomes a comment in the PTX, and its symbol is kept for the host to find:
//
//   // heddle.name N _Z4fillIfEvPT_
void lowerNameExpressions(llvm::Module& module, Report& report);

}  // namespace heddle::compiler
