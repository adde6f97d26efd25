// Adds two vectors, with one thread for each element. It shows the steps of every CUDA program:
// allocate on the device, copy in, launch, copy out, free.
#include "arrays.h"

__global__ void add(const float* a, const float* b, float* sum, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // The last block has more threads than there are elements left.
  if (i < count) sum[i] = a[i] + b[i];
}

int main() {
  const int count = 100000;
  const size_t bytes = count * sizeof(float);
  std::vector<float> a = randomValues<float>(count, -1, 1), b = randomValues<float>(count, -1, 1);
  std::vector<float> sum(count);

  float *deviceA, *deviceB, *deviceSum;
  CHECK(cudaMalloc(&deviceA, bytes));
  CHECK(cudaMalloc(&deviceB, bytes));
  CHECK(cudaMalloc(&deviceSum, bytes));
  CHECK(cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice));

  const int threads = 256;
  add<<<(count + threads - 1) / threads, threads>>>(deviceA, deviceB, deviceSum, count);
  CHECK(cudaGetLastError());  // A launch returns nothing, so ask whether it was accepted.

  // This copy waits for the kernel.
  CHECK(cudaMemcpy(sum.data(), deviceSum, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(deviceA));
  CHECK(cudaFree(deviceB));
  CHECK(cudaFree(deviceSum));

  std::vector<float> wanted(count);
  for (int i = 0; i < count; ++i) wanted[i] = a[i] + b[i];
  compare("add", sum, wanted);
}
