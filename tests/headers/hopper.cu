// The intrinsics that need sm_90, and those for __grid_constant__ parameters.
#include "expect.h"

struct __align__(16) Counted {
  long long sum, count;
};
__device__ Counted total, latest;

__global__ void accumulate() {
  cudaGridDependencySynchronize();
  for (Counted seen{}, guess{0, -1}; seen.count != guess.count;) {
    guess = seen;
    seen = atomicCAS(&total, guess, Counted{guess.sum + threadIdx.x, guess.count + 1});
  }
  const Counted before = atomicExch_system(&latest, Counted{-1LL * threadIdx.x, threadIdx.x});
  EXPECT(before.sum == -before.count);
  __prof_trigger(1);
  cudaTriggerProgrammaticLaunchCompletion();
}

__global__ void check(const __grid_constant__ Counted expected) {
  __shared__ int shared;
  EXPECT(total.sum == expected.sum && total.count == expected.count);
  EXPECT(__isGridConstant(&expected) && !__isGridConstant(&total));
  EXPECT(__cvta_grid_constant_to_generic(__cvta_generic_to_grid_constant(&expected)) == &expected);
  EXPECT(__isCtaShared(&shared) && __isClusterShared(&shared) && !__isClusterShared(&total));
}

int main() {
  accumulate<<<2, 40>>>();
  check<<<1, 1>>>(Counted{40 * 39, 80});
  return exitStatus();
}
