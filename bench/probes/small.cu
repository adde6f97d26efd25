// A first CUDA program, for timing compilation and start-up. Given an argument, it also prints
// /proc/self/status, which holds its peak memory use.
#include <stdio.h>

__global__ void add(const float* a, const float* b, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i] + EDIT;
}

int main(int argc, char**) {
  const int n = 1000;
  float host[n], *in, *out;
  for (int i = 0; i < n; ++i) host[i] = i;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  add<<<(n + 255) / 256, 256>>>(in, in, out, n);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);

  if (argc > 1) {
    FILE* status = fopen("/proc/self/status", "r");
    for (int c; (c = fgetc(status)) != EOF;) putchar(c);
  }
  return host[n - 1] == 2 * (n - 1) + EDIT ? 0 : 1;
}
