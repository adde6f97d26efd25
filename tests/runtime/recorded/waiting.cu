// Which calls wait for earlier work in the default stream, and which streams wait for each other.
#include "../probe.h"

#define WAITS(...) observe(#__VA_ARGS__, Gate::kShort, [&] { return __VA_ARGS__; })
#define RETURNS(...) observe(#__VA_ARGS__, Gate::kLong, [&] { return __VA_ARGS__; })

__device__ int variable;
static char host[4096], host2[4096];

template <class Call>
static void observe(const char* text, Gate::Patience patience, Call call) {
  Gate gate(cudaStreamLegacy, patience);
  const cudaError_t result = call();
  printf("%s: %s, %s\n", text, cudaGetErrorName(result), gate.passed() ? "waits" : "returns");
}

int main() {
  char *device, *pinned, *spare;
  cudaStream_t blocking, independent, other;
  cudaEvent_t event;
  MUST(cudaMalloc(&device, 4096));
  MUST(cudaMallocHost(&pinned, 4096));
  MUST(cudaStreamCreate(&blocking));
  MUST(cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking));
  MUST(cudaEventCreate(&event));
  MUST(cudaMemcpyToSymbol(variable, host, 4));
  MUST(cudaMemset(device, 0, 64));

  WAITS(cudaMemcpy(device, host, 64, cudaMemcpyDefault));
  WAITS(cudaMemcpy(device, pinned, 64, cudaMemcpyDefault));
  WAITS(cudaMemcpy(host, device, 64, cudaMemcpyDefault));
  WAITS(cudaMemcpy(pinned, device, 64, cudaMemcpyDefault));
  WAITS(cudaMemcpy(host2, host, 64, cudaMemcpyDefault));
  WAITS(cudaMemcpy(host2, host, 64, cudaMemcpyHostToHost));
  WAITS(cudaMemcpy(pinned + 64, pinned, 64, cudaMemcpyDefault));
  RETURNS(cudaMemcpy(device + 64, device, 64, cudaMemcpyDefault));
  RETURNS(cudaMemcpy(device, host, 0, cudaMemcpyDefault));
  WAITS(cudaMemcpyToSymbol(variable, host, 4));
  RETURNS(cudaMemcpyAsync(device, host, 64, cudaMemcpyDefault));
  RETURNS(cudaMemcpyAsync(device, pinned, 64, cudaMemcpyDefault));
  WAITS(cudaMemcpyAsync(host, device, 64, cudaMemcpyDefault));
  RETURNS(cudaMemcpyAsync(pinned, device, 64, cudaMemcpyDefault));
  WAITS(cudaMemcpyAsync(host2, host, 64, cudaMemcpyDefault));
  WAITS(cudaMemcpyAsync(pinned, host, 64, cudaMemcpyDefault));
  WAITS(cudaMemcpyAsync(pinned + 64, pinned, 64, cudaMemcpyDefault));
  RETURNS(cudaMemset(device, 0, 64));
  WAITS(cudaMemset(pinned, 0, 64));
  RETURNS(cudaMemsetAsync(pinned, 0, 64));

  RETURNS(cudaMalloc(&spare, 64));
  WAITS(cudaFree(spare));
  RETURNS(cudaFree(nullptr));
  RETURNS(cudaMallocHost(&spare, 64));
  WAITS(cudaFreeHost(spare));
  RETURNS(cudaHostRegister(host, 64, 0));
  WAITS(cudaHostUnregister(host));
  RETURNS(cudaMallocAsync(&spare, 64, 0));
  RETURNS(cudaFreeAsync(spare, 0));

  RETURNS(cudaStreamCreate(&other));
  RETURNS(cudaStreamDestroy(other));
  RETURNS(cudaStreamQuery(0));
  RETURNS(cudaStreamQuery(blocking));
  RETURNS(cudaStreamQuery(independent));
  RETURNS(cudaStreamSynchronize(independent));
  WAITS(cudaEventRecord(event, blocking), cudaEventSynchronize(event));
  WAITS(cudaEventRecord(event, cudaStreamPerThread), cudaEventSynchronize(event));
  RETURNS(cudaEventRecord(event, independent), cudaEventSynchronize(event));
  RETURNS(cudaEventRecord(event), cudaEventDestroy(event));
  {
    Gate gate(blocking);
    SHOW(cudaStreamQuery(0));
    SHOW(cudaStreamQuery(cudaStreamPerThread));
  }
  {
    Gate gate(independent);
    SHOW(cudaStreamQuery(0));
  }
}
