// cudaMemcpy takes the destination, the source, a size in bytes and a direction. If the size is too
// large or the direction wrong, it mostly copies nothing, and the program goes on with old data.
int main() {
  float host[100] = {};
  float* device;
  cudaMalloc(&device, sizeof host);
#ifndef FIXED
  cudaMemcpy(device, host, sizeof host, cudaMemcpyDeviceToHost);
#else
  cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
#endif
  cudaFree(device);
}
