// A launch returns nothing. If it is refused, the kernel never runs, cudaDeviceSynchronize still
// succeeds, and the program prints whatever the memory held. Only cudaGetLastError tells.
#include <cstdio>

__global__ void work() {}

int main() {
#ifndef FIXED
  work<<<1, 2048>>>();  // A block has at most 1024 threads.
#else
  work<<<8, 256>>>();
  if (cudaError_t error = cudaGetLastError()) puts(cudaGetErrorString(error));
#endif
  cudaDeviceSynchronize();
}
