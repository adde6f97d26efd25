// Reads a function's body: its registers, variables, labels and instructions, in nested scopes.
#pragma once

#include "ptx/declarations.h"

namespace heddle::ptx {

// Starts at the opening brace. `parameters` names the function's results and parameters. Static
// variables declared in the body are added to the module.
void parseBody(Lexer& lexer, Module& module, const Names& moduleNames, Names parameters,
               Function& function);

}  // namespace heddle::ptx
