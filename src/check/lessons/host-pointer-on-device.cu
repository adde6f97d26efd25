// A GPU has memory of its own, and can't reach what malloc, new, a std::vector or the stack holds.
// Copy the data, and pass the device's pointer. A structure that is copied to the device still
// holds host pointers, unless each is replaced.
__global__ void twice(int* data) { data[threadIdx.x] *= 2; }

int main() {
  int host[32] = {};
  int* device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
#ifndef FIXED
  twice<<<1, 32>>>(host);
#else
  twice<<<1, 32>>>(device);
#endif
  cudaFree(device);
}
