// Barriers and warp functions that not every thread reaches.
#include "buffer.h"

__global__ void skipped(int* out) {
  if (threadIdx.x < 32) __syncthreads();  // <- barrier-divergence
  out[threadIdx.x] = 1;
}

__global__ void unevenLoop(int* out) {
  int sum = 0;
  for (int i = 0; i <= threadIdx.x / 32; ++i) {
    sum += i;
    __syncthreads();  // <- barrier-divergence
  }
  out[threadIdx.x] = sum;
}

__global__ void absentLanes(int* out) {
  int value = threadIdx.x;
  if (value < 16) value = __ballot_sync(kAllLanes, 1);  // <- bad-warp-mask
  __syncthreads();
  out[threadIdx.x] = value;
}

__global__ void fromOutsideMask(int* out) {
  if (threadIdx.x < 8) out[threadIdx.x] = __shfl_sync(0xff, threadIdx.x, 20);  // <- bad-warp-mask
}

__global__ void earlyReturn(int* out, int n) {
  if (threadIdx.x >= n) {
    out[threadIdx.x] = 0;
    return;
  }
  __syncthreads();
  out[threadIdx.x] = 1;
}

__global__ void wholeBlockSkips(int* out) {
  if (blockIdx.x == 1) __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

// The upper lanes take values from outside the mask, and nothing comes of them.
__global__ void halfWarpSum(int* out) {
  int value = threadIdx.x;
  if (value >= 16) return;
  for (int step = 8; step > 0; step /= 2) value += __shfl_down_sync(0xffff, value, step);
  if (threadIdx.x == 0) *out = value;
}

__global__ void tooManyExpected() {
  if (threadIdx.x < 32) asm volatile("bar.sync 1, 96;");  // <- deadlock
  __syncthreads();                                        // <- deadlock
}

int main() {
  Buffer<int> out(128);
  skipped<<<1, 64>>>(out);
  unevenLoop<<<1, 64>>>(out);
  absentLanes<<<1, 32>>>(out);
  fromOutsideMask<<<1, 32>>>(out);
  earlyReturn<<<1, 64>>>(out, 40);
  wholeBlockSkips<<<2, 64>>>(out);
  halfWarpSum<<<1, 32>>>(out);
  tooManyExpected<<<1, 64>>>();
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
