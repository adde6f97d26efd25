// The driver API's descriptions of a copy, as copyBytes() takes them.
#pragma once

#include <cuda.h>
#include <driver_types.h>

namespace heddle::runtime {

cudaMemcpy3DParms boxOf(const CUDA_MEMCPY2D& copy);
cudaMemcpy3DParms boxOf(const CUDA_MEMCPY3D& copy);

}  // namespace heddle::runtime
