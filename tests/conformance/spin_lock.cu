// Independent thread scheduling: lanes of one warp contend for locks and wait on each other. Spins
// are bounded.
#include "conformance.h"

constexpr int PATIENCE = 20000000;
__device__ int gaveUp;

__device__ void acquire(int* lock) {
  for (int spins = 0; atomicCAS(lock, 0, 1) != 0;)
    if (++spins > PATIENCE) {
      gaveUp = 1;
      break;
    }
  __threadfence();
}

__device__ void release(int* lock) {
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void globalLock(int* lock, volatile int* totals) {
  acquire(lock);
  totals[0] = totals[0] + 1;
  totals[1] = totals[1] + threadIdx.x * blockIdx.x;
  release(lock);
}

__global__ void sharedLocks(int* out) {
  __shared__ int locks[3];
  __shared__ volatile int sums[3];
  int t = threadIdx.x;
  if (t < 3) locks[t] = 0, sums[t] = 0;
  __syncthreads();
  acquire(&locks[t % 3]);
  sums[t % 3] = sums[t % 3] + t;
  release(&locks[t % 3]);
  __syncthreads();
  if (t < 3) out[t] = sums[t];
}

// Each thread waits for the next higher one, so running threads to completion in index order cannot
// work.
__global__ void relay(int* out) {
  __shared__ volatile int turn, value;
  int t = threadIdx.x;
  if (t == 0) turn = blockDim.x - 1, value = 1;
  __syncthreads();
  for (int spins = 0; turn != t;)
    if (++spins > PATIENCE) {
      gaveUp = 1;
      break;
    }
  __threadfence_block();
  out[t] = value = (value * 7 + t) % 10007;
  __threadfence_block();
  turn = t - 1;
}

int main() {
  int* out = zeros<int>(70);
  globalLock<<<4, 45>>>(zeros<int>(1), out);
  show("global lock", out, 2);
  sharedLocks<<<1, 100>>>(out);
  show("shared locks", out, 3);
  relay<<<1, 70>>>(out);
  digest("relay", out, 70);
  int failed;
  CHECK(cudaMemcpyFromSymbol(&failed, gaveUp, sizeof failed));
  verdict("progress", !failed);
}
