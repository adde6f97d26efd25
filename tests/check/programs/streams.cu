// Races between streams and with the host, and the ways of ordering them.
#include "buffer.h"

constexpr int kCount = 2048;
constexpr size_t kBytes = kCount * sizeof(int);
__managed__ int result;
__constant__ int scale;

__global__ void produce(int* data, int base) { data[blockIdx.x * blockDim.x + threadIdx.x] = base; }
__global__ void consume(const int* data, int* out) { out[threadIdx.x] = data[threadIdx.x]; }
__global__ void useScale(int* out) { *out = scale; }
__global__ void setResult() { result = 5; }

__global__ void awaitHost(volatile int* flag) {
  while (*flag == 0) {
  }
}

__global__ void signalHost(int* data, volatile int* flag) {
  *data = 7;
  __threadfence_system();
  *flag = 2;
}

cudaStream_t streams[3];
cudaEvent_t event;

void produceOn(int stream, int* data, int base) {
  produce<<<kCount / 256, 256, 0, streams[stream]>>>(data, base);
}

void waitsForOneReaderOnly() {
  Buffer<int> data(kCount), first(32), second(32);
  consume<<<1, 32, 0, streams[0]>>>(data, first);
  consume<<<1, 32, 0, streams[1]>>>(data, second);  // <- race
  cudaEventRecord(event, streams[0]);
  cudaStreamWaitEvent(streams[2], event);
  produceOn(2, data, 1);
}

void recordsTooSoon() {
  Buffer<int> data(kCount), copy(kCount);
  cudaEventRecord(event, streams[0]);
  produceOn(0, data, 1);
  cudaStreamWaitEvent(streams[1], event);
  cudaMemcpyAsync(copy, data, kBytes, cudaMemcpyDeviceToDevice, streams[1]);  // <- race
}

void trustsTheDefaultStream(int* host) {
  Buffer<int> data(kCount);
  produceOn(0, data, 1);
  cudaMemcpy(host, data, kBytes, cudaMemcpyDeviceToHost);  // <- race
}

void refillsTooSoon(int* pinned) {
  Buffer<int> data(kCount);
  cudaMemcpyAsync(data, pinned, kBytes, cudaMemcpyHostToDevice, streams[0]);  // <- race
  result = pinned[3];
  pinned[4] = 1;  // <- race
}

void changesConstantTooSoon(const int* pinned) {
  Buffer<int> out(1);
  useScale<<<1, 1, 0, streams[0]>>>(out);
  cudaMemcpyToSymbolAsync(scale, pinned, sizeof(int), 0, cudaMemcpyDefault, streams[1]);  // <- race
}

void readsManagedTooSoon() {
  setResult<<<1, 1>>>();
  printf("%d\n", result);  // <- race
  cudaDeviceSynchronize();
}

void isOrdered(int* pinned) {
  Buffer<int> data(kCount);
  produceOn(0, data, 1);
  while (cudaStreamQuery(streams[0]) == cudaErrorNotReady) {
  }
  produceOn(1, data, 2);
  cudaMemcpyAsync(pinned, data, 100 * sizeof(int), cudaMemcpyDeviceToHost, streams[1]);
  pinned[100] = 1;
  cudaLaunchHostFunc(streams[1], [](void* first) { ++*static_cast<int*>(first); }, pinned);
  cudaEventRecord(event, streams[1]);
  cudaEventSynchronize(event);
  result = pinned[0];

  pinned[0] = 0;
  awaitHost<<<1, 1, 0, streams[2]>>>(pinned);
  *static_cast<volatile int*>(pinned) = 1;
  signalHost<<<1, 1, 0, streams[2]>>>(pinned + kCount - 1, pinned);
  while (*static_cast<volatile int*>(pinned) != 2) {
  }
  result = pinned[kCount - 1];
}

void graphBranches(bool joined) {
  Buffer<int> data(kCount), out(32);
  cudaGraph_t graph;
  cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  if (joined) produceOn(0, data, 1);
  cudaEventRecord(event, streams[0]);
  cudaStreamWaitEvent(streams[1], event);
  if (!joined) cudaMemsetAsync(data, 1, kBytes, streams[0]);
  consume<<<1, 32, 0, streams[1]>>>(data, out);
  cudaEventRecord(event, streams[1]);
  cudaStreamWaitEvent(streams[0], event);
  cudaStreamEndCapture(streams[0], &graph);
  cudaGraphExec_t runnable;
  cudaGraphInstantiate(&runnable, graph);
  if (joined) {
    cudaGraphLaunch(runnable, streams[0]);
  } else {
    cudaGraphLaunch(runnable, streams[0]);  // <- race
  }
}

int main() {
  for (cudaStream_t& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  int* pinned;
  cudaMallocHost(&pinned, kBytes);
  static int host[kCount];
  waitsForOneReaderOnly();
  recordsTooSoon();
  trustsTheDefaultStream(host);
  refillsTooSoon(pinned);
  changesConstantTooSoon(pinned);
  readsManagedTooSoon();
  isOrdered(pinned);
  graphBranches(true);
  graphBranches(false);
  cudaFreeHost(pinned);
}
