// Assertions for kernels and host code alike. A false one is printed and fails the program.
#pragma once

#include <cstdio>

__device__ int deviceFailures;
static int hostFailures;

__host__ __device__ __noinline__ void expect(bool holds, int line, const char* text) {
  if (holds) return;
  printf("line %d: %s\n", line, text);
#ifdef __CUDA_ARCH__
  atomicAdd(&deviceFailures, 1);
#else
  ++hostFailures;
#endif
}
#define EXPECT(...) expect(__VA_ARGS__, __LINE__, #__VA_ARGS__)

// What main returns.
inline int exitStatus() {
  int failures = 0;
  cudaDeviceSynchronize();
  cudaMemcpyFromSymbol(&failures, deviceFailures, sizeof failures);
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) printf("%s\n", cudaGetErrorName(error));
  return error == cudaSuccess && failures + hostFailures == 0 ? 0 : 1;
}
