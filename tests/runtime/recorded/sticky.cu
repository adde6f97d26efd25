// After a kernel's fault: which calls fail, what becomes of queued work, and what a reset restores.
#include "../probe.h"

__device__ int counter = 5;
__global__ void increment(int* p) { ++*p; }

static void resetting() {
  int* p;
  MUST(cudaGetSymbolAddress((void**)&p, counter));
  increment<<<1, 1>>>(p);
  VALUE(fetch(p));
  MUST(cudaMalloc(&p, 4));
  SHOW(cudaDeviceReset());
  SHOW(cudaDeviceReset());
  SHOW(cudaFree(p));
  MUST(cudaGetSymbolAddress((void**)&p, counter));
  VALUE(fetch(p));
}

int main() {
  resetting();
  int *device, *pinned, n;
  void* p;
  size_t bytes;
  unsigned flags;
  float ms;
  cudaStream_t stream, idle;
  cudaEvent_t before, after;
  MUST(cudaMalloc(&device, 4));
  MUST(cudaMallocHost(&pinned, 4));
  MUST(cudaStreamCreate(&stream));
  MUST(cudaStreamCreate(&idle));
  MUST(cudaEventCreate(&before));
  MUST(cudaEventCreate(&after));
  MUST(cudaEventRecord(before));
  increment<<<1, 1>>>(device);
  MUST(cudaDeviceSynchronize());

  static std::atomic<int> callbackStatus{-1};
  static std::atomic<bool> hostFunctionRan{false}, queued{false};
  *pinned = 0;
  const auto hold = [](void*) {
    for (int i = 0; i < 20000 && !queued; i++)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  MUST(cudaLaunchHostFunc(stream, hold, nullptr));
  increment<<<1, 1, 0, stream>>>(nullptr);
  increment<<<1, 1, 0, stream>>>(pinned);
  MUST(cudaLaunchHostFunc(stream, [](void*) { hostFunctionRan = true; }, nullptr));
  MUST(cudaStreamAddCallback(
      stream, [](cudaStream_t, cudaError_t status, void*) { callbackStatus = status; }, nullptr,
      0));
  MUST(cudaEventRecord(after, stream));
  queued = true;
  SHOW(cudaStreamSynchronize(stream));
  for (int i = 0; i < 2000 && callbackStatus < 0; i++)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  VALUE(callbackStatus);
  VALUE(hostFunctionRan);
  VALUE(*pinned);

  cudaDeviceProp properties;
  cudaPointerAttributes pointer;
  cudaFuncAttributes function;
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetDevice(&n));
  SHOW(cudaSetDevice(0));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaDeviceGetAttribute(&n, cudaDevAttrWarpSize, 0));
  SHOW(cudaGetDeviceFlags(&flags));
  SHOW(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
  SHOW(cudaDeviceGetStreamPriorityRange(&n, &n));
  SHOW(cudaMemGetInfo(&bytes, &bytes));
  SHOW(cudaPointerGetAttributes(&pointer, device));
  SHOW(cudaFuncGetAttributes(&function, increment));
  SHOW(cudaGetSymbolAddress(&p, counter));
  SHOW(cudaMalloc(&p, 0));
  SHOW(cudaMallocHost(&p, 4));
  SHOW(cudaMemset(device, 0, 4));
  SHOW(cudaMemcpy(device, &n, 0, cudaMemcpyDefault));
  SHOW(cudaMemcpy(&n, &flags, 4, cudaMemcpyHostToHost));
  SHOW(cudaStreamQuery(idle));
  SHOW(cudaStreamGetFlags(idle, &flags));
  SHOW(cudaEventQuery(before));
  SHOW(cudaEventSynchronize(after));
  SHOW(cudaEventElapsedTime(&ms, before, before));
  SHOW(cudaEventRecord(before));
  SHOW(cudaEventDestroy(before));
  SHOW(cudaStreamDestroy(idle));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFreeHost(pinned));
  SHOW_LAUNCH(increment<<<0, 1>>>(device));
  std::thread([] {
    SHOW(cudaPeekAtLastError());
    SHOW(cudaDeviceSynchronize());
  }).join();
  SHOW(cudaDeviceReset());
}
