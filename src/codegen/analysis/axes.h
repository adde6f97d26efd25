// Which of a block's axes runs along memory.
#pragma once

#include "codegen/ir.h"

namespace heddle::codegen {

// The axis to lay along the lanes, in a kernel that still has its ThreadIndex calls. It is x unless
// the accesses are clearly more contiguous along another, as in `a[threadIdx.x * n + threadIdx.y]`.
unsigned chooseLaneAxis(Function& kernel, const std::array<std::uint32_t, 3>& blockDim);

}  // namespace heddle::codegen
