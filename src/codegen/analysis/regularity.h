// A guess at how a varying index behaves.
#pragma once

#include "codegen/analysis/divergence.h"

namespace heddle::codegen {

// Whether neighbouring lanes may often turn out to have neighbouring indices, as they do when an
// affine index is clamped, wrapped or divided. One that comes from data, from floating-point
// arithmetic or from `thread * rowLength` seldom does.
bool mayBeContiguous(const Value* index, const Divergence& shapes);

}  // namespace heddle::codegen
