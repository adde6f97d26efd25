// Ordering by streams, events, host functions and the legacy default stream; work behind a held
// host function is pending.
#include <atomic>
#include <chrono>
#include <thread>

#include "conformance.h"

__global__ void append(int* p, int digit) { *p = *p * 10 + digit; }

static std::atomic<bool> released;

static void CUDART_CB gate(void*) {
  for (int i = 0; i < 3000 && !released; i++)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

static void CUDART_CB snapshot(void* p) { ((int*)p)[1] = ((int*)p)[0]; }

static void CUDART_CB callback(cudaStream_t, cudaError_t status, void* p) {
  ((int*)p)[2] = ((int*)p)[1] + 1 + status;
}

int main() {
  cudaStream_t a, b, c;
  CHECK(cudaStreamCreate(&a));
  CHECK(cudaStreamCreate(&b));
  CHECK(cudaStreamCreateWithFlags(&c, cudaStreamNonBlocking));
  cudaEvent_t start, stop, link, unused;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  CHECK(cudaEventCreate(&unused));
  CHECK(cudaEventCreateWithFlags(&link, cudaEventDisableTiming));
  int *v = zeros<int>(2), *host;
  CHECK(cudaMallocHost(&host, 12));
  append<<<1, 1, 0, a>>>(v, 1);
  append<<<1, 1>>>(v, 2);
  append<<<1, 1, 0, b>>>(v, 3);
  show("through the default stream", v, 1);
  CHECK(cudaEventRecord(start, a));
  CHECK(cudaLaunchHostFunc(a, gate, nullptr));
  append<<<1, 1, 0, a>>>(v, 4);
  CHECK(cudaEventRecord(link, a));
  CHECK(cudaStreamWaitEvent(b, link));
  append<<<1, 1, 0, b>>>(v, 5);
  CHECK(cudaEventRecord(stop, b));
  float ms = -1;
  REPORT("held stream", cudaStreamQuery(a));
  REPORT("waiting stream", cudaStreamQuery(b));
  REPORT("held event", cudaEventQuery(link));
  REPORT("elapsed while held", cudaEventElapsedTime(&ms, start, stop));
  REPORT("idle stream", cudaStreamQuery(c));
  REPORT("last error", cudaGetLastError());
  released = true;
  CHECK(cudaMemcpyAsync(host, v, 4, cudaMemcpyDeviceToHost, b));
  CHECK(cudaLaunchHostFunc(b, snapshot, host));
  CHECK(cudaStreamAddCallback(b, callback, host, 0));
  CHECK(cudaStreamSynchronize(b));
  printf("copy, host function, callback: %d %d %d\n", host[0], host[1], host[2]);
  REPORT("finished event", cudaEventQuery(link));
  REPORT("elapsed", cudaEventElapsedTime(&ms, start, stop));
  verdict("elapsed is not negative", ms >= 0);
  REPORT("elapsed without timing", cudaEventElapsedTime(&ms, start, link));
  REPORT("elapsed of an unrecorded event", cudaEventElapsedTime(&ms, start, unused));
  REPORT("query of an unrecorded event", cudaEventQuery(unused));
  cudaGetLastError();
  unsigned flags;
  CHECK(cudaStreamGetFlags(c, &flags));
  printf("flags %u\n", flags);
  append<<<1, 1, 0, c>>>(v, 6);
  CHECK(cudaStreamDestroy(c));
  CHECK(cudaDeviceSynchronize());
  append<<<1, 1, 0, cudaStreamPerThread>>>(v, 7);
  CHECK(cudaStreamSynchronize(cudaStreamPerThread));
  show("after destroy and per-thread", v, 1);
}
