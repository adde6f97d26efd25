// Keeps the symbols that a program will look up by name, in code that it loads by itself.
#pragma once

#include "compiler/task.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace heddle::compiler {

// No host code says which static variables are used, so all stay, under their names in the source.
void keepStaticVariables(llvm::Module& module);

// NVRTC ends a source with a variable `__heddle_name_N` for each expression, which holds its
// address. Each becomes a comment in the PTX, and its symbol is kept for the host to find:
//
//   // heddle.name N _Z4fillIfEvPT_
void lowerNameExpressions(llvm::Module& module, Report& report);

}  // namespace heddle::compiler
