// cudaDeviceSynchronize in a kernel, which CUDA 12 removed and the CPU device still runs.
#include "graphs.h"

__global__ void square(int* values) { values[threadIdx.x] *= values[threadIdx.x]; }

// Every block has its row squared, and then adds it up.
__global__ void sumOfSquares(int* rows, int* total) {
  int* row = rows + blockIdx.x * blockDim.x;
  row[threadIdx.x] = threadIdx.x + 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    square<<<1, blockDim.x>>>(row);
    cudaDeviceSynchronize();
  }
  __syncthreads();
  atomicAdd(total, row[threadIdx.x]);
}

// Each level reads its children's results, which lie in a binary tree.
__global__ void fibonacci(int n, int* tree, int at) {
  if (n < 2) {
    tree[at] = n;
    return;
  }
  fibonacci<<<1, 1>>>(n - 1, tree, 2 * at + 1);
  fibonacci<<<1, 1>>>(n - 2, tree, 2 * at + 2);
  cudaDeviceSynchronize();
  tree[at] = tree[2 * at + 1] + tree[2 * at + 2];
}

__global__ void alternate(int* number) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 6);
  for (int digit = 1; digit < 5; digit += 2) {
    append<<<1, 1>>>(number, digit);
    cudaDeviceSynchronize();
    *number = *number * 10 + digit + 1;
  }
  append<<<1, 1>>>(number, 5);
}

__global__ void childFaults() {
  append<<<1, 1>>>(nullptr, 1);
  cudaDeviceSynchronize();
}

int main() {
  int* number = newNumber(128);
  sumOfSquares<<<20, 40>>>(newNumber(20 * 40), number);
  CHECK(take(number) == 20 * (40 * 41 * 81 / 6));
  fibonacci<<<1, 1>>>(7, number, 0);
  CHECK(take(number) == 13);
  alternate<<<1, 1>>>(number);
  CHECK(take(number) == 123456);
  childFaults<<<1, 1>>>();
  FAILS(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  MUST(cudaDeviceReset());
  number = newNumber();
  alternate<<<1, 1>>>(number);
  CHECK(take(number) == 123456);
}
