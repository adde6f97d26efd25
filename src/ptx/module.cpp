#include "ptx/module.h"

#include <algorithm>

namespace heddle::ptx {

const Function* Module::findFunction(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found == functions.end() ? nullptr : &*found;
}

const Variable* Module::findVariable(std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found == variables.end() ? nullptr : &*found;
}

// Even, because the C++ ABI marks a pointer to a virtual member by its lowest bit.
std::uint64_t Module::functionAddress(std::uint32_t index) const {
  return std::uint64_t{tag >> 1} << 32 | (index + std::uint64_t{1}) << 4;
}

}  // namespace heddle::ptx
