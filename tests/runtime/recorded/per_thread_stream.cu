// Built with --default-stream per-thread: each host thread has a default stream of its own.
#include "../probe.h"

__global__ void append(int* p, int digit) { *p = *p * 10 + digit; }

int main() {
  int* p;
  MUST(cudaMalloc(&p, 8));
  MUST(cudaMemset(p, 0, 8));
  append<<<1, 1>>>(p, 1);
  MUST(cudaDeviceSynchronize());
  {
    Gate gate(nullptr);
    append<<<1, 1>>>(p, 2);
    SHOW(cudaStreamQuery(nullptr));
    SHOW(cudaStreamQuery(cudaStreamPerThread));
    std::thread([&] {
      SHOW(cudaStreamQuery(nullptr));
      append<<<1, 1>>>(p + 1, 7);
      VALUE(fetch(p + 1));
      VALUE(fetch(p));
    }).join();
    VALUE(gate.passed());
    append<<<1, 1, 0, cudaStreamLegacy>>>(p, 3);
    append<<<1, 1>>>(p, 4);
  }
  VALUE(fetch(p));
}
