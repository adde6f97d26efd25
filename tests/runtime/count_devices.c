/* Prints how many devices a program sees. */
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void) {
  int count = -1;
  const cudaError_t error = cudaGetDeviceCount(&count);
  printf("%d, %s\n", count, cudaGetErrorName(error));
  return 0;
}
