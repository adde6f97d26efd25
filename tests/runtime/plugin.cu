// A library with a kernel, for plugin_host.cpp.
#include "probe.h"

__device__ int calls;
__global__ void count(int* p) { *p = ++calls; }

// Returns the number of launches since the library was loaded, and leaves one more queued.
extern "C" int countCalls() {
  int* p;
  MUST(cudaMalloc(&p, sizeof *p));
  count<<<1, 1>>>(p);
  const int result = fetch(p);
  count<<<1, 1>>>(p);
  MUST(cudaGetLastError());
  return result;
}

extern "C" int synchronize() { return cudaDeviceSynchronize(); }
