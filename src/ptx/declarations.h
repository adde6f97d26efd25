// Reads the declaration of a variable, at module or function scope, with its initialiser.
#pragma once

#include <string_view>
#include <unordered_map>

#include "ptx/lexer.h"
#include "ptx/module.h"

namespace heddle::ptx {

// Each name maps to the operand that stands for it. The keys point into the PTX text.
using Names = std::unordered_map<std::string_view, Operand>;

// What stands between the state space and the name: `.align 8 .v2 .f32`.
struct Element {
  Type type = Type::B8;
  std::uint32_t length = 1;  // Of a .v2 or .v4.
  std::uint32_t bytes = 1;
  std::uint32_t alignment = 1;
  bool managed = false;
};

Element parseElement(Lexer& lexer);

// Reads what follows a variable's name: `[4][2] = {...}`.
Variable parseVariable(Lexer& lexer, std::string_view name, Space space, const Element& element,
                       const Names& moduleNames);

}  // namespace heddle::ptx
