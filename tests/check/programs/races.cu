// Races between lanes, warps and blocks.
#include "buffer.h"

__global__ void neighbourInPlace(int* out) {
  __shared__ int row[33];
  int t = threadIdx.x;
  row[t] = t;
  if (t == 0) row[32] = 0;
  __syncthreads();
  row[t] += row[t + 1];  // <- race
  __syncthreads();
  out[t] = row[t];
}

__global__ void broadcastThenWrite(int* value, int* out) {
  out[threadIdx.x] = *value;         // <- race
  if (threadIdx.x == 0) *value = 7;  // <- race
}

// An optimiser would keep `slot` in a register.
__global__ void oneSlot(int* out) {
  __shared__ int slot;
  slot = threadIdx.x;  // <- race
  out[threadIdx.x] = 0;
}

__global__ void bytesOfAWord(unsigned* word) {
  if (threadIdx.x == 0) *word = 0x01010101;                              // <- race
  if (threadIdx.x == 32) reinterpret_cast<unsigned char*>(word)[2] = 9;  // <- race
}

__global__ void halfSynchronized(int* out) {
  __shared__ int slot[32];
  int t = threadIdx.x;
  slot[t] = t;  // <- race
  __syncwarp(t < 16 ? 0x0000ffff : 0xffff0000);
  out[t] = slot[t ^ 1];
  out[32 + t] = slot[t ^ 16];  // <- race
}

__global__ void plainReadOfCounter(int* counter, int* out) {
  atomicAdd(counter, 1);  // <- race
  __syncthreads();
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) *out = *counter;  // <- race
}

__global__ void blockAtomicAcrossBlocks(int* counter) {
  atomicAdd_block(counter, 1);  // <- race
}

template <bool kFencesBlockOnly>
__global__ void ticketWithoutFence(volatile int* partial, unsigned* tickets, int* out) {
  partial[blockIdx.x] = blockIdx.x + 1;
  if (kFencesBlockOnly) __threadfence_block();
  if (atomicAdd(tickets, 1) != gridDim.x - 1) return;
  if (kFencesBlockOnly) {
    *out = partial[0];  // <- race
  } else {
    *out = partial[1];  // <- race
  }
}

__global__ void writeAfterFence(int* data, int* flag, int* out) {
  if (blockIdx.x == 0) {
    __threadfence();
    *data = 5;  // <- race
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {
    }
    *out = *data;  // <- race
  }
}

__global__ void lockWithoutFence(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *total += 1;  // <- race
  atomicExch(lock, 0);
}

__global__ void volatileMaximum(volatile int* values) {
  int t = threadIdx.x;
  values[t] = t;
  __syncwarp();
  for (int half = 16; half > 0; half /= 2) {
    if (t < half && values[t] < values[t + half]) values[t] = values[t + half];  // <- race
  }
}

__global__ void stencilInPlace(float* data) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float left = i > 0 ? data[i - 1] : 1;  // <- race
  __syncthreads();
  data[i] = left + 1;  // <- race
}

int main() {
  using Ints = Buffer<int>;
  neighbourInPlace<<<1, 32>>>(Ints(32));
  broadcastThenWrite<<<1, 32>>>(Ints(1), Ints(32));
  oneSlot<<<1, 64>>>(Ints(64));
  bytesOfAWord<<<1, 64>>>(Buffer<unsigned>(1));
  halfSynchronized<<<1, 32>>>(Ints(64));
  plainReadOfCounter<<<4, 64>>>(Ints(1), Ints(1));
  blockAtomicAcrossBlocks<<<2, 32>>>(Ints(1));
  ticketWithoutFence<false><<<4, 1>>>(Ints(4), Buffer<unsigned>(1), Ints(1));
  ticketWithoutFence<true><<<4, 1>>>(Ints(4), Buffer<unsigned>(1), Ints(1));
  writeAfterFence<<<2, 1>>>(Ints(1), Ints(1), Ints(1));
  lockWithoutFence<<<4, 1>>>(Ints(1), Ints(1));
  volatileMaximum<<<1, 32>>>(Ints(32));
  stencilInPlace<<<4, 64>>>(Buffer<float>(256));
}
