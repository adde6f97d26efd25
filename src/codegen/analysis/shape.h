// How a value differs across the lanes of a group.
//
// A group is cut into rows of equal length. In each row, an affine value is the row's own base plus
// the lane's place times a constant stride, so it needs one scalar for each row and no vector. In a
// 16x16 block, a warp's threadIdx.x has two rows and stride 1, and its threadIdx.y two rows and
// stride 0. A uniform value has one row and stride 0. Anything else is varying.
#pragma once

#include "codegen/ir.h"

namespace heddle::codegen {

struct Shape {
  unsigned rowLanes = 0;  // 0 if varying.
  std::int64_t stride = 0;
  unsigned zeroBits = 0;  // How many low bits of every row's base are zero.

  bool operator==(const Shape&) const = default;
  [[nodiscard]] bool isVarying() const { return rowLanes == 0; }
  // The same in all lanes of a row.
  [[nodiscard]] bool isLevel() const { return rowLanes != 0 && stride == 0; }
  [[nodiscard]] bool isUniform(unsigned width) const { return rowLanes == width && stride == 0; }

  // The same value, seen as shorter rows.
  [[nodiscard]] Shape withRows(unsigned lanes) const;
  // What holds of a value that may have either shape.
  [[nodiscard]] Shape meet(const Shape& other) const;
  // Whether the lanes differ only in bits that are zero in the bases, so that no row wraps around.
  [[nodiscard]] bool neverCarries() const;
};

// The shape of an instruction without side effects, given its operands'. Whenever the result is not
// varying, applying the instruction to the operands' row bases gives the result's.
Shape shapeOfArithmetic(const Instruction& instruction, ArrayRef<Shape> operands, unsigned width);

// An add, or an `or` of bits that cannot overlap.
bool isAddition(const Value* value);

}  // namespace heddle::codegen
