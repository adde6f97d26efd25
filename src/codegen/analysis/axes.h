// Which of a block's axes runs along memory.
#pragma once

#include "codegen/ir.h"

namespace heddle::codegen {

// The axis to lay along the lanes, in a kernel that still has its ThreadIndex calls. It is x unless
// the accesses are clearly more contiguous along another, as in `a[threadIdx.x * n + threadIdx.y]`.
unsigned chooseLaneAxis(Function& kernel, const std::array<std::uint32_t, 3>& blockDim);

// Roughly how much slower the kernel would be, as a fraction, if groups did not fall into whole
// rows.
double gainFromRows(Function& kernel, unsigned laneAxis);

}  // namespace heddle::codegen
