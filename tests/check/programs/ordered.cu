// check: -arch=sm_80
// Correct ways of sharing memory, none of which may be called a race.
#include <cooperative_groups.h>
#include <cuda_awbarrier.h>

#include "buffer.h"

namespace cg = cooperative_groups;

__global__ void sameValue(int* flag, int* out, int scale) {
  __shared__ int factor;
  factor = scale;
  out[blockIdx.x * blockDim.x + threadIdx.x] = factor;
  *flag = 1;
}

__global__ void swapLoop(unsigned long long* total) {
  unsigned long long seen = *total, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(total, assumed, assumed + threadIdx.x);
  } while (seen != assumed);
}

__global__ void lastBlock(int* partial, unsigned* tickets, int* out) {
  __shared__ bool isLast;
  partial[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x + 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) isLast = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!isLast) return;
  int sum = 0;
  for (int block = 0; block < gridDim.x; ++block)
    sum += partial[block * blockDim.x + 63 - threadIdx.x];
  out[threadIdx.x] = sum;
  if (threadIdx.x == 0) *tickets = 0;
}

__global__ void chain(int* values, volatile int* ready) {
  int block = blockIdx.x;
  if (block > 0) {
    while (ready[block - 1] == 0) {
    }
  }
  values[block] = block > 0 ? values[0] + values[block - 1] : 1;
  __threadfence();
  ready[block] = 1;
}

__global__ void lookBack(volatile int* status) {
  status[blockIdx.x] = 1;
  int sum = 1;
  for (int back = int(blockIdx.x) - 1; back >= 0;) {
    int word = status[back];
    if (word == 0) continue;
    sum += word;
    if (word > 1) break;
    --back;
  }
  status[blockIdx.x] = sum + 1;
}

__global__ void lockInEveryLane(int* lock, int* total) {
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *total += 1;
    __threadfence();
    *static_cast<volatile int*>(lock) = 0;
    done = true;
  }
}

__global__ void gridPhases(int* data, int* next) {
  cg::grid_group grid = cg::this_grid();
  int i = grid.thread_rank();
  for (int phase = 0; phase < 3; ++phase) {
    next[i] = data[grid.size() - 1 - i] + i + 1;
    grid.sync();
    data[i] = next[(i + 100) % grid.size()];
    grid.sync();
  }
}

__global__ void tiles(int* out) {
  __shared__ int slot[64];
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  int t = threadIdx.x;
  slot[t] = t;
  tile.sync();
  int value = slot[t ^ 7];
  value += tile.shfl_xor(value, 1);
  slot[t] = value;
  out[t] = value;
}

__global__ void namedBarrier(int* out) {
  __shared__ int slot[32];
  int t = threadIdx.x;
  if (t < 32) {
    slot[t] = t;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (t < 64) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[t] = slot[63 - t];
  }
}

__global__ void arriveAndWait(int* out) {
  __shared__ int slot[64];
  __shared__ __mbarrier_t barrier;
  int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, blockDim.x);
  __syncthreads();
  slot[t] = t;
  __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {
  }
  out[t] = slot[63 - t];
}

__global__ void vectorOfLocals(float4* out) {
  char odd[3] = {1, 2, 3};
  float parts[4] = {1, 2, 3, float(odd[threadIdx.x])};
  *out = *reinterpret_cast<float4*>(parts);
}

__global__ void countingBarrier(int* out) {
  __shared__ int slot[64];
  int t = threadIdx.x;
  slot[t] = t;
  int count = __syncthreads_count(t % 2);
  out[t] = slot[63 - t] + count;
}

int main() {
  using Ints = Buffer<int>;
  sameValue<<<3, 96>>>(Ints(1), Ints(288), 5);
  swapLoop<<<3, 64>>>(Buffer<unsigned long long>(1));
  lastBlock<<<40, 64>>>(Ints(2560), Buffer<unsigned>(1), Ints(64));
  chain<<<50, 1>>>(Ints(50), Ints(50));
  lookBack<<<8, 1>>>(Ints(8));
  lockInEveryLane<<<2, 64>>>(Ints(1), Ints(1));
  Ints data(512), next(512);
  void* arguments[] = {&data, &next};
  cudaLaunchCooperativeKernel(gridPhases, 8, 64, arguments);
  tiles<<<1, 64>>>(Ints(64));
  namedBarrier<<<1, 96>>>(Ints(64));
  arriveAndWait<<<1, 64>>>(Ints(64));
  vectorOfLocals<<<1, 1>>>(Buffer<float4>(1));
  countingBarrier<<<1, 64>>>(Ints(64));
  return cudaDeviceSynchronize();
}
