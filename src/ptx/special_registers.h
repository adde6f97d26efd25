// The predefined registers, such as %tid.x.
#pragma once

#include <optional>
#include <string_view>

#include "ptx/module.h"

namespace heddle::ptx {

// A Special operand, or an Integer for a register that never changes here.
std::optional<Operand> findSpecial(std::string_view name);

}  // namespace heddle::ptx
