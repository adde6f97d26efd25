// Kernels may wait for other blocks, other streams, copies and the host, whatever the number of
// workers, and a fault ends the wait.

#include <initializer_list>

#include "program.h"

__device__ void waitFor(volatile int* counter, int value) {
  while (*counter < value) {
  }
  __threadfence();
}

// Each round, every block takes its neighbour's value.
__global__ void rotate(volatile int* values, int* arrivals, int rounds) {
  if (threadIdx.x != 0) return;
  const int blocks = gridDim.x;
  for (int round = 0; round < rounds; ++round) {
    values[(round + 1) * blocks + blockIdx.x] = values[round * blocks + (blockIdx.x + 1) % blocks];
    __threadfence();
    atomicAdd(arrivals, 1);
    waitFor(arrivals, (round + 1) * blocks);
  }
}

__global__ void relay(int* counter, int turn) {
  waitFor(counter, turn);
  *counter = turn + 1;
}

__global__ void waitForAFaultingBlock(int* counter, int* null) {
  if (blockIdx.x == gridDim.x - 1) *counter = *null;
  waitFor(counter, 1);
}

void testGridBarrier() {
  constexpr int kBlocks = 264, kRounds = 3;
  int* values = mappedZeros<int>(kBlocks * (kRounds + 1));
  for (int i = 0; i < kBlocks; ++i) values[i] = i;
  rotate<<<kBlocks, 64>>>(values, mappedZeros<int>(1), kRounds);
  CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < kBlocks; ++i)
    EXPECT(values[kRounds * kBlocks + i] == (i + kRounds) % kBlocks);
}

void testStreamsCopiesAndHost() {
  cudaStream_t streams[5];
  for (cudaStream_t& stream : streams) CHECK(cudaStreamCreate(&stream));
  int* counter = mappedZeros<int>(1);
  int* three = mappedZeros<int>(1);
  *three = 3;
  for (const int turn : {4, 3, 1}) relay<<<1, 1, 0, streams[turn]>>>(counter, turn);
  EXPECT(cudaStreamQuery(streams[1]) == cudaErrorNotReady);
  *static_cast<volatile int*>(counter) = 1;
  CHECK(cudaStreamSynchronize(streams[1]));
  CHECK(cudaMemcpyAsync(counter, three, sizeof(int), cudaMemcpyDefault, streams[0]));
  CHECK(cudaDeviceSynchronize());
  EXPECT(*counter == 5);
}

int main() {
  testGridBarrier();
  testStreamsCopiesAndHost();
  waitForAFaultingBlock<<<40, 32>>>(mappedZeros<int>(1), nullptr);
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}
