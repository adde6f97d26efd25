// Cooperative groups cost no more than the warp functions and barriers that they stand for.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;
#define KERNEL extern "C" __global__ void

// CHECK-LABEL: parts after plan
// CHECK: structured schedule
KERNEL parts(float* a) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  const float x = cg::exclusive_scan(tile, a[threadIdx.x]);
  a[threadIdx.x] = cg::reduce(cg::binary_partition(tile, x > 0), x, cg::plus<float>());
}

__device__ __noinline__ void step(cg::thread_group group, float* a) {
  a[group.thread_rank()] += 1;
  group.sync();
}

// CHECK-LABEL: erased after plan
// CHECK: structured schedule
KERNEL erased(float* a) {
  step(cg::this_thread_block(), a);
  a[threadIdx.x] =
      cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), a[0], cg::less<float>());
}

// CHECK-LABEL: wholeGrid after plan
// CHECK: structured schedule
KERNEL wholeGrid(float* a, int rounds) {
  for (int i = 0; i < rounds; ++i) {
    a[cg::this_grid().thread_rank()] += a[0];
    cg::this_grid().sync();
  }
}

int main() {
  float* a;
  int rounds = 2;
  cudaMalloc(&a, 128 * sizeof(float));
  parts<<<1, 64>>>(a);
  erased<<<1, 64>>>(a);
  void* arguments[] = {&a, &rounds};
  cudaLaunchCooperativeKernel(wholeGrid, 2, 64, arguments);
  return cudaDeviceSynchronize();
}
