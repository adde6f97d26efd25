// How a warp's registers hold the matrices of mma and wmma, in the tiles of codegen/matrix_abi.h.
//
// The PTX ISA gives mma's layouts. It leaves wmma's open, but programs depend on them; an H100
// makes them of the same tiles, and computes the shape m8n32k16 as the transpose of m32n8k16.
#pragma once

#include "codegen/lift/lifter.h"

namespace heddle::codegen {

struct Fragment {
  enum class Role : std::uint8_t { Left, Right, Sum };

  // `matrix` is 'a', 'b' or 'c'.
  Fragment(ptx::MatrixShape shape, char matrix, ptx::Type type);

  ptx::Type type;
  Role role;
  bool transposed;   // The product is done as B * A, with rows and columns exchanged.
  unsigned lines;    // Tiles down the fragment, each of 8 lines.
  unsigned depth;    // Tiles along those lines.
  unsigned perLane;  // A lane's elements of one tile, which are neighbours in a line.
  unsigned tileRegisters;

  [[nodiscard]] unsigned registerCount() const { return lines * depth * tileRegisters; }
  [[nodiscard]] ptx::Type registerType() const {
    return type == ptx::Type::F64 ? ptx::Type::B64 : ptx::Type::B32;
  }
  // The first of a tile's registers.
  [[nodiscard]] unsigned registerOf(unsigned line, unsigned along) const;
};

// A wmma factor of f16 always has this many registers, and repeats itself to fill them.
inline constexpr unsigned kHalfFactorRegisters = 8;

// Waits for the whole warp.
void gatherWarp(Lifter& l);
Value* shuffleFrom(Lifter& l, Value* word, Value* lane);
// A lane's line in each tile, and its place among the four lanes of that line.
Value* lineOfLane(Lifter& l);
Value* placeInLine(Lifter& l);

}  // namespace heddle::codegen
