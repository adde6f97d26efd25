// A pointer from cudaMalloc is an address on the GPU. Host code may pass it around and add to it,
// but reading or writing through it ends the program.
#include <cstdio>

__global__ void answer(int* out) { *out = 42; }

int main() {
  int* out;
  cudaMalloc(&out, sizeof(int));
  answer<<<1, 1>>>(out);
#ifndef FIXED
  int result = *out;
#else
  int result;
  cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
#endif
  printf("%d\n", result);
  cudaFree(out);
}
