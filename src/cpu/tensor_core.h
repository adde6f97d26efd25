// The arithmetic of mma and wmma, with an H100's bits.
#pragma once

#include "codegen/matrix_abi.h"

namespace heddle::cpu {

// Adds a * b to c. codegen/matrix_abi.h gives the layout of the tiles.
void multiplyTiles(codegen::MatrixProduct product, const void* a, const void* b, void* c);

}  // namespace heddle::cpu
