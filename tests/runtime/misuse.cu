// Mistakes that NVIDIA's runtime leaves undefined, and that Heddle answers with an error.
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"

__global__ void nothing() {}

static void staleHandles() {
  cudaStream_t stream, fresh;
  cudaEvent_t event;
  MUST(cudaStreamCreate(&stream));
  MUST(cudaEventCreate(&event));
  FAILS(cudaErrorInvalidResourceHandle, cudaStreamQuery(reinterpret_cast<cudaStream_t>(event)));
  MUST(cudaStreamDestroy(stream));
  MUST(cudaStreamCreate(&fresh));
  FAILS(cudaErrorInvalidResourceHandle, cudaStreamDestroy(stream));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventRecord(event, stream));
  nothing<<<1, 1, 0, stream>>>();
  FAILS(cudaErrorInvalidResourceHandle, cudaGetLastError());
  MUST(cudaStreamSynchronize(cudaStreamPerThread));
  MUST(cudaDeviceReset());
  FAILS(cudaErrorInvalidResourceHandle, cudaEventQuery(event));
  FAILS(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(fresh));
  MUST(cudaStreamSynchronize(cudaStreamPerThread));
}

static void sizesThatWrap() {
  char *device, host[32] = {};
  MUST(cudaMalloc(&device, 32));
  FAILS(cudaErrorInvalidValue, cudaMemcpy2D(device, 1ul << 63, host, 10, 10, 3, cudaMemcpyDefault));
  FAILS(cudaErrorInvalidValue, cudaMemset2D(device, 1ul << 32, 0, 1, (1ul << 32) + 1));
  FAILS(cudaErrorMemoryAllocation, cudaMallocAsync(&device, ~0ul, 0));
  nothing<<<1, 1, 1ul << 32>>>();
  FAILS(cudaErrorInvalidValue, cudaGetLastError());
}

static void callsFromAHostFunction() {
  cudaError_t result = cudaSuccess;
  const auto wait = [](void* error) {
    *static_cast<cudaError_t*>(error) = cudaDeviceSynchronize();
  };
  MUST(cudaLaunchHostFunc(0, wait, &result));
  MUST(cudaDeviceSynchronize());
  CHECK(result == cudaErrorNotPermitted);
}

static void launches() {
  reinterpret_cast<void (*)()>((void*)nothing)();
  FAILS(cudaErrorInvalidValue, cudaGetLastError());
  FAILS(cudaErrorInvalidValue, cudaLaunchKernelExC(nullptr, (void*)nothing, nullptr));
  cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config = {2, 1, 0, nullptr, &attribute, 1};
  FAILS(cudaErrorNotSupported, cudaLaunchKernelEx(&config, nothing));
}

static void callsFromAForkedChild() {
  if (fork() == 0) _Exit(cudaDeviceSynchronize());
  int status = 0;
  wait(&status);
  CHECK(WIFEXITED(status) && WEXITSTATUS(status) == cudaErrorInitializationError);
}

int main() {
  staleHandles();
  sizesThatWrap();
  callsFromAHostFunction();
  launches();
  callsFromAForkedChild();
}
