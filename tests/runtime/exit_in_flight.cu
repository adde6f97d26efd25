// A program exits at once although a kernel never ends and another thread is still launching.
#include "probe.h"

__global__ void spin(volatile int* started) {
  *started = 1;
  while (*started != 0) {
  }
}

__global__ void nothing() {}

int main() {
  int* started;
  MUST(cudaMallocHost(&started, sizeof *started));
  *started = 0;
  nothing<<<1, 1>>>();
  MUST(cudaDeviceSynchronize());
  spin<<<1, 1>>>(started);
  MUST(cudaGetLastError());
  std::thread([] {
    for (;;) nothing<<<1, 1>>>();
  }).detach();
  while (*static_cast<volatile int*>(started) == 0) std::this_thread::yield();
}
