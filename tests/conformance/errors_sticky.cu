// A store through a null pointer is reported as an illegal address at the next sync, and by every
// later call.
#include "conformance.h"

__global__ void store(int* p, int v) { p[threadIdx.x] = v; }

int main() {
  int *good = zeros<int>(4), value = 0;
  store<<<1, 4>>>(good, 7);
  show("before", good, 4);
  store<<<1, 1>>>(nullptr, 1);
  cudaError_t e = cudaDeviceSynchronize();
  printf("sync: %d %s \"%s\"\n", int(e), cudaGetErrorName(e), cudaGetErrorString(e));
  REPORT("last error", cudaGetLastError());
  REPORT("sync again", cudaDeviceSynchronize());
  void* p;
  REPORT("malloc", cudaMalloc(&p, 4));
  REPORT("memcpy", cudaMemcpy(&value, good, 4, cudaMemcpyDeviceToHost));
  printf("host value untouched: %d\n", value == 0);
  cudaGetLastError();
  store<<<1, 4>>>(good, 8);
  REPORT("launch", cudaGetLastError());
  cudaStream_t s;
  REPORT("stream create", cudaStreamCreate(&s));
  REPORT("free", cudaFree(good));
  int count;
  REPORT("device count", cudaGetDeviceCount(&count));
}
