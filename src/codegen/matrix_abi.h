// The contract for Service::Multiply, which does for a whole warp what a tensor core does.
//
// A register of a factor, across the 32 lanes, is a *tile*: 8 lines (rows of A, or columns of B) of
// 4 words each, with k running along the line. Two registers of the sum make a tile of 8 by 8, and
// hold its even and its odd columns. Words have 32 bits, or 64 for doubles.
//
// The service gets the host addresses of A's, B's and C's tiles, and adds A * B to C in place. The
// tiles of a factor run along k first, and those of C along a row first.
#pragma once

#include <cstdint>

#include "codegen/abi.h"
#include "ptx/types.h"

namespace heddle::codegen {

struct MatrixProduct {
  enum class Variant : std::uint8_t {
    Plain,
    HalfSum,     // C's floats stand for f16s, and the results are rounded to odd.
    Saturating,  // For integers.
    Xor,         // For bits, which are otherwise combined with `and`.
  };

  // F16, Bf16, Tf32, F64, an integer of 8 or 4 bits, or B1.
  ptx::Type a{};
  ptx::Type b{};
  // In tiles.
  std::uint8_t rows = 0;
  std::uint8_t columns = 0;
  std::uint8_t depth = 0;
  Variant variant = Variant::Plain;
  Rounding rounding = Rounding::Nearest;  // For doubles.
  bool sparse = false;                    // A negative zero in A is an element that is left out.
};
static_assert(sizeof(MatrixProduct) == sizeof(std::uint64_t));

}  // namespace heddle::codegen
