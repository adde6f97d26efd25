// Each kind of fault gives its CUDA error and one line on stderr, and the process goes on.

#include <unistd.h>

#include <cassert>

#include "program.h"

namespace app {

template <class T>
__global__ void store(T* values, long index) {
  values[index] = 1;
}

__global__ void storeFromOneBlock(int* values) {
  if (blockIdx.x == 70 && blockIdx.y == 2) values[0] = 1;
}

__global__ void overrunShared(int index) {
  extern __shared__ volatile int tile[];
  tile[index] = 1;
}

__global__ void printString(const char* text) { printf("%s\n", text); }

__global__ void freeTwice(void* volatile* slot) {
  *slot = malloc(4);
  free(*slot);
  free(*slot);
}

__device__ __noinline__ int descend(volatile int* depth) {
  volatile int deeper = *depth + 1;
  return deeper > 0 ? descend(&deeper) + deeper : 0;
}

__global__ void recurse(int* depth) { *depth = descend(depth); }

__global__ void trap() { __trap(); }

__global__ void insist();

}  // namespace app

template <class T>
T* allocate(size_t bytes) {
  T* values = nullptr;
  CHECK(cudaMalloc(&values, bytes));
  return values;
}

void report() {
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  CHECK(cudaDeviceReset());
}

int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  constexpr size_t kBytes = 4 << 20;
  int onHost = 0;

  app::store<int><<<1, 1>>>(nullptr, 4);
  report();
  app::storeFromOneBlock<<<dim3(100, 5), 32>>>(&onHost);
  report();
  app::store<<<1, 1>>>(allocate<int>(kBytes), (kBytes + 400000) / sizeof(int));
  report();
  int* freed = allocate<int>(kBytes);
  CHECK(cudaFree(freed));
  app::store<<<1, 1>>>(freed, 0);
  report();
  app::overrunShared<<<1, 1, 16>>>(10000);
  report();
  app::printString<<<1, 1>>>("on the host");
  report();
  app::freeTwice<<<1, 1>>>(allocate<void*>(8));
  report();
  app::recurse<<<1, 1>>>(allocate<int>(4));
  report();
  app::trap<<<1, 1>>>();
  report();
  app::insist<<<dim3(2, 2), dim3(8, 8)>>>();
  report();

  app::store<<<1, 1>>>(allocate<int>(4), 0);
  report();
  return onHost;
}

#line 10 "insist.cu"
__global__ void app::insist() { assert(blockIdx.x + blockIdx.y + threadIdx.x + threadIdx.y < 16); }
