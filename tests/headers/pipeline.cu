// Asynchronous copies and arrive-wait barriers. It is built with and without sm_80's instructions.
#include <cuda_awbarrier.h>
#include <cuda_pipeline.h>

#include "expect.h"

constexpr int kThreads = 64;
__device__ int4 source[3][kThreads];

__global__ void fill() {
  const int i = blockIdx.x * 1000 + threadIdx.x * 4;
  source[blockIdx.x][threadIdx.x] = {i, i + 1, i + 2, i + 3};
}

__global__ void copies() {
  __shared__ int4 tiles[3][kThreads];
  const int t = threadIdx.x;
  for (auto& tile : tiles) tile[t] = {-1, -1, -1, -1};
  for (int stage = 0; stage < 3; ++stage) {
    __pipeline_memcpy_async(&tiles[stage][t], &source[stage][t], 4 << stage, stage == 2 ? 4 : 0);
    __pipeline_commit();
  }
  __pipeline_wait_prior(2);
  EXPECT(tiles[0][t].x == 4 * t && tiles[0][t].y == -1);
  __pipeline_wait_prior(t % 2);
  EXPECT(tiles[1][t].y == 1001 + 4 * t && tiles[1][t].z == -1);
  __pipeline_wait_prior(0);
  EXPECT(tiles[2][t].z == 2002 + 4 * t && tiles[2][t].w == 0);

  nvcuda::experimental::pipeline pipe;
  nvcuda::experimental::memcpy_async(tiles[0][t], source[2][t], pipe);
  pipe.commit_and_wait();
  EXPECT(tiles[0][t].w == 2003 + 4 * t);
}

__global__ void primitives() {
  __shared__ __mbarrier_t barrier;
  __shared__ int4 tile[kThreads];
  const int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, kThreads);
  __syncthreads();
  EXPECT(!__mbarrier_test_wait_parity(&barrier, false));
  __pipeline_memcpy_async(&tile[t], &source[1][t], 16);
  __pipeline_arrive_on(&barrier);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {
  }
  EXPECT(tile[kThreads - 1 - t].x == 1000 + 4 * (kThreads - 1 - t));
  EXPECT(__mbarrier_try_wait_parity(&barrier, false, 100));
  __syncthreads();
  if (t == 0) __mbarrier_inval(&barrier);
}

// Half of the threads leave in each round.
__global__ void dropping() {
  __shared__ nvcuda::experimental::awbarrier barrier;
  __shared__ int sums[kThreads];
  const int t = threadIdx.x;
  if (t == 0) init(&barrier, kThreads);
  __syncthreads();
  sums[t] = t;
  for (int half = kThreads / 2; half > 0; half /= 2) {
    if (t >= half) return void(barrier.arrive_and_drop());
    barrier.arrive_and_wait();
    sums[t] += sums[t + half];
  }
  EXPECT(sums[0] == kThreads * (kThreads - 1) / 2);
  EXPECT(barrier.timed_wait(barrier.arrive(), 1000));
}

int main() {
  fill<<<3, kThreads>>>();
  copies<<<1, kThreads>>>();
  primitives<<<1, kThreads>>>();
  dropping<<<1, kThreads>>>();
  return exitStatus();
}
