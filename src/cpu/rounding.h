// Floating-point operations with a directed rounding, which generated code leaves to the device.
#pragma once

#include <cstdint>

#include "codegen/abi.h"

namespace heddle::cpu {

// The operands and the result are bit patterns.
std::uint64_t computeRounded(codegen::RoundedOp op, codegen::Rounding rounding, std::uint64_t a,
                             std::uint64_t b, std::uint64_t c);

}  // namespace heddle::cpu
