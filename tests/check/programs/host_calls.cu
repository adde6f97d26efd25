// Mistakes in calls to the runtime.
#include "buffer.h"

__constant__ int table[4];

__global__ void touch(int* data) {
  *data = 1;  // <- use-after-free
}

__global__ void nothing() {}

struct Holder {
  int* data;
};

__global__ void follow(const Holder* holder) {
  *holder->data = 1;  // <- host-pointer-on-device
}

int main() {
  static int host[64];
  Buffer<int> first(16), second(16);
  cudaMemcpy(host, first, sizeof host, cudaMemcpyDeviceToHost);      // <- bad-copy
  cudaMemcpy(first + 8, host, 64, cudaMemcpyHostToDevice);           // <- bad-copy
  cudaMemcpy(first, second, 64, cudaMemcpyHostToDevice);             // <- bad-copy
  cudaMemcpy(nullptr, host, 64, cudaMemcpyHostToDevice);             // <- bad-copy
  cudaMemset(first, 0, 65);                                          // <- bad-copy
  cudaMemcpyToSymbol(table, host, 20);                               // <- bad-copy
  cudaMemcpy2D(first, 32, host, 16, 16, 3, cudaMemcpyHostToDevice);  // <- bad-copy
  cudaMemcpy2D(first, 32, host, 16, 16, 2, cudaMemcpyHostToDevice);
  cudaMemcpy(first, second, 64, cudaMemcpyDefault);

  cudaFree(host);       // <- invalid-free
  cudaFree(first + 1);  // <- invalid-free
  cudaFreeHost(first);  // <- invalid-free
  cudaFree(nullptr);

  int *stale, *fresh, *kept;
  cudaMallocAsync(&stale, 64, nullptr);
  cudaFreeAsync(stale, nullptr);  // <- use-after-free
  cudaMallocAsync(&fresh, 64, nullptr);
  touch<<<1, 1>>>(stale);
  cudaMemcpy(host, stale, 64, cudaMemcpyDeviceToHost);  // <- use-after-free
  cudaFreeAsync(fresh, nullptr);
  cudaMallocHost(&kept, 64);  // <- leak

  Buffer<Holder> holder(1);
  const Holder shallow = {host};
  cudaMemcpy(holder, &shallow, sizeof shallow, cudaMemcpyHostToDevice);
  follow<<<1, 1>>>(holder);

  nothing<<<1, 4096>>>();
  if (cudaGetLastError() != cudaSuccess) nothing<<<4, 1024>>>();
  nothing<<<0, 32>>>();  // <- unchecked-error
}
