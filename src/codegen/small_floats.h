// Floating-point formats of 16 and 8 bits, which are held as integers and computed with as floats.
// Everything here works on scalars and on vectors.
#pragma once

#include "codegen/ir.h"
#include "ptx/types.h"

namespace heddle::codegen {

struct SmallFloat {
  // `type` is F16, Bf16, E4m3 or E5m2, or a pair of them.
  explicit SmallFloat(ptx::Type type);

  unsigned bits;
  unsigned fractionBits;
  int bias;
  unsigned largest;  // The bits of the largest finite number.

  [[nodiscard]] unsigned signBit() const { return 1U << (bits - 1); }
  [[nodiscard]] unsigned nan() const { return signBit() - 1; }  // The one that a GPU gives.

  // Exact, in integer arithmetic.
  Value* widen(IRBuilderBase& builder, Value* small) const;
  // Rounds to nearest. Too large a number gives `largest` + 1, and a NaN gives anything.
  Value* narrow(IRBuilderBase& builder, Value* single) const;
};

// From the bits of an f16 to a float, or back, as widen() and narrow() do it.
Value* convertHalf(IRBuilderBase& builder, Value* value, bool inHardware);

}  // namespace heddle::codegen
