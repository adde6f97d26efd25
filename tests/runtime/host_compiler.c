/* The API's headers under a host compiler, as C and as C++: the layout of the vector types, and API
   that CUDA 13 removed beside its new form. */
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <stdio.h>

#define CHECK(condition) \
  if (!(condition)) return printf("wrong: %s\n", #condition), 1
#define LAYOUT(type, size, alignment) CHECK(sizeof(type) == size && __alignof__(type) == alignment)

static __host__ __device__ __forceinline__ float last(float4 v) { return v.w; }

int main(void) {
  struct cudaDeviceProp properties;
  struct cudaMemLocation host = {cudaMemLocationTypeHost, 0};
  int clockRate = 0;
  int* managed = NULL;

  LAYOUT(char3, 3, 1);
  LAYOUT(uchar4, 4, 4);
  LAYOUT(short4, 8, 8);
  LAYOUT(int2, 8, 8);
  LAYOUT(float3, 12, 4);
  LAYOUT(float4, 16, 16);
  LAYOUT(longlong2, 16, 16);
  LAYOUT(double3, 24, 8);
  LAYOUT(double4, 32, 16);
  LAYOUT(double4_16a, 32, 16);
  LAYOUT(ulong4_32a, 32, 32);
  LAYOUT(dim3, 12, 4);
  CHECK(last(make_float4(1, 2, 3, 4)) == 4 && make_cudaExtent(1, 2, 3).depth == 3);
  CHECK(CUDA_VERSION == CUDART_VERSION);

  CHECK(cudaGetDeviceProperties(&properties, 0) == cudaSuccess);
  CHECK(cudaDeviceGetAttribute(&clockRate, cudaDevAttrClockRate, 0) == cudaSuccess);
  CHECK(clockRate > 0 && properties.clockRate == clockRate);

  CHECK(cudaMallocManaged((void**)&managed, 64, cudaMemAttachGlobal) == cudaSuccess);
  CHECK(cudaMemAdvise(managed, 64, cudaMemAdviseSetAccessedBy, 0) == cudaSuccess);
  CHECK(cudaMemAdvise(managed, 64, cudaMemAdviseSetAccessedBy, host) == cudaSuccess);
  CHECK(cudaMemPrefetchAsync(managed, 64, cudaCpuDeviceId, 0) == cudaSuccess);
  CHECK(cudaMemPrefetchAsync(managed, 64, host, 0, 0) == cudaSuccess);
  CHECK(cudaMemsetAsync(managed, 1, 64, 0) == cudaSuccess);
  CHECK(cudaThreadSynchronize() == cudaSuccess && managed[15] == 0x01010101);
  CHECK(cudaThreadExit() == cudaSuccess && cudaFree(managed) == cudaErrorInvalidValue);
  return 0;
}
