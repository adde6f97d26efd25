// Many host threads start the runtime at once, then allocate, launch, wait and free side by side.
#include <vector>

#include "probe.h"

constexpr int kThreads = 8, kRounds = 200;

__device__ int launches;

__global__ void store(int* p, int value) {
  *p = value;
  atomicAdd(&launches, 1);
}

static void work(int id) {
  for (int round = 0; round < kRounds; round++) {
    cudaStream_t own;
    cudaEvent_t done;
    MUST(cudaStreamCreateWithFlags(&own, round % 2));
    MUST(cudaEventCreate(&done));
    const cudaStream_t choices[] = {own, cudaStreamPerThread, cudaStreamLegacy};
    const cudaStream_t stream = choices[(id + round) % 3];
    const bool pooled = round % 4 != 0;
    int *p, result = -1;
    MUST(pooled ? cudaMallocAsync(&p, 4, stream) : cudaMalloc(&p, 4));
    store<<<1, 1, 0, stream>>>(p, id * kRounds + round);
    MUST(cudaGetLastError());
    MUST(cudaMemcpyAsync(&result, p, 4, cudaMemcpyDeviceToHost, stream));
    MUST(pooled ? cudaFreeAsync(p, stream) : cudaFree(p));
    MUST(cudaEventRecord(done, stream));
    MUST(cudaStreamDestroy(own));
    MUST(round % 16 == 0 ? cudaDeviceSynchronize() : cudaEventSynchronize(done));
    MUST(cudaEventDestroy(done));
    CHECK(result == id * kRounds + round);
  }
}

int main() {
  std::vector<std::thread> threads;
  for (int id = 0; id < kThreads; id++) threads.emplace_back(work, id);
  for (std::thread& thread : threads) thread.join();
  int total = 0;
  MUST(cudaMemcpyFromSymbol(&total, launches, sizeof total));
  CHECK(total == kThreads * kRounds);
}
