// What older programs do: define CUDA's names themselves, shuffle without _sync, include the
// implicit headers, and take short names as macros (see CMakeLists.txt).
#include <device_functions.h>
#include <device_launch_parameters.h>
#include <math_functions.h>
#include <sm_30_intrinsics.h>

#include "expect.h"

#if __CUDA_ARCH__ < 600
__device__ double atomicAdd(double* target, double) { return *target; }
#endif

__device__ float atomicMax(float* target, float other) {
  return __int_as_float(atomicMax(reinterpret_cast<int*>(target), __float_as_int(other)));
}

// Unlike the built-in ones, so that the test can tell which was called.
__host__ __device__ int max(int, int) { return -1; }
__device__ double __shfl_down(double, unsigned, int = 32) { return -1; }
inline float rsqrtf(float) { return -1; }

__device__ double total;
__device__ float largest;

__global__ void ownDefinitions() {
  atomicAdd(&total, 0.5);
  atomicMax(&largest, float(threadIdx.x));
  __syncthreads();
  EXPECT(total == 20 && largest == 39);
  EXPECT(max(1, 2) == -1 && max(1U, 2U) == 2 && __shfl_down(1.0, 1U) == -1);
}

__global__ void withoutSync() {
  const int lane = threadIdx.x;
  EXPECT(__shfl(lane, 3) == 3 && __shfl_xor(1LL << 40 | lane, 1) == (1LL << 40 | (lane ^ 1)));
  EXPECT(__shfl_up(float(lane), 1, 8) == (lane % 8 == 0 ? lane : lane - 1));
  EXPECT(__shfl_down(lane, 4) == (lane < 28 ? lane + 4 : lane));
  if (lane < 4) {
    const unsigned odd = __ballot(lane % 2);
    const int all = __all(lane < 4), any = __any(lane > 4);
    EXPECT(odd == 0xa && all && !any);
  }
}

__device__ unsigned volume(dim3 shape) { return shape.x * shape.y * shape.z; }

__global__ void builtinVariables() {
  const uint3 thread = threadIdx;
  const dim3 block(blockIdx), shape = blockDim;
  const uint3 grid(gridDim);
  const auto copy = threadIdx;
  EXPECT(thread.y == threadIdx.y && block.z == blockIdx.z && copy.x == threadIdx.x);
  EXPECT(shape.y == 3 && grid.z == 5 && volume(blockDim) == 6 && dim3(gridDim).x == 1);
}

int main() {
  ownDefinitions<<<1, 40>>>();
  withoutSync<<<1, 32>>>();
  const dim3 gridDim(1, 1, 5), blockDim(2, 3);
  builtinVariables<<<gridDim, blockDim>>>();
  EXPECT(rsqrtf(4) == -1);
  return exitStatus();
}
