// Stream capture: what it records, and what each call does to a capture in progress.
#include "graphs.h"

static cudaStream_t origin, other, apart;
static cudaEvent_t event, outside;
static int *number, *pinned, pageable;

static int statusOf(cudaStream_t stream) {
  cudaStreamCaptureStatus status;
  MUST(cudaStreamIsCapturing(stream, &status));
  return status;
}

// Makes the call during a fresh capture, from this thread or another.
template <class Call>
void during(const char* text, cudaStreamCaptureMode mode, bool fromAnotherThread, Call call) {
  MUST(cudaStreamBeginCapture(origin, mode));
  append<<<1, 1, 0, origin>>>(number, 1);
  MUST(cudaEventRecord(event, origin));
  cudaError_t result;
  if (fromAnotherThread) {
    std::thread([&] { result = call(); }).join();
  } else {
    result = call();
  }
  cudaGetLastError();
  const int status = statusOf(origin);
  cudaGraph_t graph = nullptr;
  const cudaError_t end = cudaStreamEndCapture(origin, &graph);
  printf("%s: %s, status %d, end %s, %zu nodes\n", text, cudaGetErrorName(result), status,
         cudaGetErrorName(end), graph != nullptr ? nodesOf(graph).size() : 0);
  fflush(stdout);
  cudaGetLastError();
  MUST(cudaDeviceSynchronize());
}

#define IN_MODE(mode, elsewhere, ...)                                                   \
  during(#mode " " #elsewhere " " #__VA_ARGS__, cudaStreamCaptureMode##mode, elsewhere, \
         [&] { return (__VA_ARGS__); })
#define DURING(...) IN_MODE(Global, false, __VA_ARGS__), IN_MODE(Relaxed, false, __VA_ARGS__)

static void nothing(void*) {}
static void callback(cudaStream_t, cudaError_t, void*) {}

static cudaError_t launchOn(cudaStream_t stream) {
  append<<<1, 1, 0, stream>>>(number, 0);
  return cudaGetLastError();
}

static cudaError_t allocateIn(cudaStreamCaptureMode mode) {
  void* pointer;
  MUST(cudaThreadExchangeStreamCaptureMode(&mode));
  const cudaError_t result = cudaMalloc(&pointer, 4);
  MUST(cudaThreadExchangeStreamCaptureMode(&mode));
  return result;
}

static void callsDuringCapture() {
  void* pointer;
  size_t bytes;
  cudaStream_t created;
  float milliseconds;
  cudaStreamCaptureStatus status;
  cudaGraph_t graph = capture(origin, [] { append<<<1, 1, 0, origin>>>(number, 0); });
  cudaGraphExec_t executable = instantiate(graph), second;
  DURING(cudaStreamSynchronize(origin));
  DURING(cudaStreamQuery(origin));
  DURING(cudaStreamSynchronize(other));
  DURING(cudaStreamQuery(apart));
  DURING(cudaStreamSynchronize(nullptr));
  DURING(cudaDeviceSynchronize());
  DURING(cudaEventSynchronize(event));
  DURING(cudaEventQuery(event));
  DURING(cudaEventSynchronize(outside));
  DURING(cudaEventQuery(outside));
  DURING(cudaEventElapsedTime(&milliseconds, outside, event));
  DURING(cudaEventElapsedTime(&milliseconds, outside, outside));
  DURING(cudaStreamWaitEvent(origin, outside));
  DURING(cudaStreamWaitEvent(origin, outside, cudaEventWaitExternal));
  DURING(cudaStreamWaitEvent(origin, event));
  DURING(cudaStreamWaitEvent(other, event));
  DURING(cudaStreamWaitEvent(nullptr, event));
  DURING(cudaStreamWaitEvent(other, event), launchOn(other));
  DURING(cudaEventRecordWithFlags(event, origin, cudaEventRecordExternal));
  DURING(cudaEventRecord(outside, nullptr));
  DURING(launchOn(nullptr));
  DURING(launchOn(other));
  DURING(cudaStreamIsCapturing(nullptr, &status));
  DURING(cudaMalloc(&pointer, 4));
  DURING(cudaMallocHost(&pointer, 4));
  DURING(cudaFree(nullptr));
  int* spare[] = {newNumber(), newNumber()};
  IN_MODE(Global, false, cudaFree(spare[0]));
  IN_MODE(Relaxed, false, cudaFree(spare[1]));
  DURING(cudaMallocAsync(&pointer, 4, apart));
  spare[0] = newNumber();
  IN_MODE(Global, false, cudaFreeAsync(spare[0], apart));
  IN_MODE(Global, false, cudaHostRegister(&pageable, 4, 0));
  IN_MODE(Global, false, cudaStreamCreate(&created));
  DURING(cudaMemGetInfo(&bytes, &bytes));
  DURING(cudaMemcpy(&pageable, number, 4, cudaMemcpyDeviceToHost));
  DURING(cudaMemset(number, 0, 4));
  DURING(cudaMemcpyAsync(&pageable, number, 4, cudaMemcpyDeviceToHost, origin));
  DURING(cudaMemcpyAsync(number, &pageable, 4, cudaMemcpyHostToDevice, origin));
  DURING(cudaMemcpyAsync(&pageable, number, 4, cudaMemcpyDeviceToHost, apart));
  DURING(cudaMemcpyAsync(pinned, number, 0, cudaMemcpyDeviceToHost, origin));
  DURING(cudaMemcpyAsync(nullptr, number, 4, cudaMemcpyDeviceToHost, origin));
  DURING(cudaLaunchHostFunc(origin, nothing, nullptr));
  DURING(cudaStreamAddCallback(origin, callback, nullptr, 0));
  DURING((append<<<1, 2000, 0, origin>>>(number, 0)), cudaGetLastError());
  DURING(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  DURING(cudaGraphLaunch(executable, origin));
  DURING(cudaGraphLaunch(executable, apart));
  DURING(cudaGraphUpload(executable, origin));
  DURING(cudaGraphInstantiate(&second, graph));
  DURING(cudaStreamWaitEvent(other, event), cudaStreamEndCapture(other, &graph));
  IN_MODE(ThreadLocal, false, cudaMalloc(&pointer, 4));
  IN_MODE(Global, true, cudaMalloc(&pointer, 4));
  IN_MODE(ThreadLocal, true, cudaMalloc(&pointer, 4));
  IN_MODE(ThreadLocal, true, cudaDeviceSynchronize());
  IN_MODE(Global, true, allocateIn(cudaStreamCaptureModeThreadLocal));
  IN_MODE(Global, false, allocateIn(cudaStreamCaptureModeThreadLocal));
  IN_MODE(Global, false, allocateIn(cudaStreamCaptureModeRelaxed));
  IN_MODE(Global, true, launchOn(origin));
  IN_MODE(Global, true, cudaStreamEndCapture(origin, &graph));
  IN_MODE(Relaxed, true, cudaStreamEndCapture(origin, &graph));
  std::swap(origin, apart);
  printf("with a non-blocking origin\n");
  DURING(launchOn(nullptr));
  DURING(cudaMemcpy(&pageable, number, 4, cudaMemcpyDeviceToHost));
  DURING(cudaStreamSynchronize(nullptr));
  DURING(cudaStreamWaitEvent(nullptr, event));
  DURING(cudaDeviceSynchronize());
  std::swap(origin, apart);
}

static void afterCapture() {
  cudaGraph_t graph;
  float milliseconds;
  capture(origin, [] { MUST(cudaEventRecord(event, origin)); });
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaEventElapsedTime(&milliseconds, outside, event));
  SHOW(cudaStreamWaitEvent(other, event));
  MUST(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamWaitEvent(origin, event));
  SHOW(cudaStreamEndCapture(origin, &graph));
  MUST(cudaEventRecord(event, origin));
  SHOW(cudaEventSynchronize(event));
  MUST(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamWaitEvent(origin, newEvent()));
  SHOW(cudaStreamEndCapture(origin, nullptr));
  VALUE(statusOf(origin));
  SHOW(cudaStreamBeginCapture(origin, cudaStreamCaptureMode(3)));

  MUST(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  MUST(cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal));
  MUST(cudaEventRecord(event, origin));
  SHOW(cudaStreamWaitEvent(other, event));
  VALUE(statusOf(origin) * 10 + statusOf(other));
  SHOW(launchOn(other));
  SHOW(cudaEventRecord(outside, other));
  SHOW(cudaStreamSynchronize(other));
  SHOW(cudaStreamEndCapture(origin, &graph));
  SHOW(cudaStreamEndCapture(other, &graph));
  VALUE(graph == nullptr);

  cudaStream_t doomed = newStream();
  MUST(cudaStreamBeginCapture(doomed, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamDestroy(doomed));
  SHOW(cudaDeviceSynchronize());
  describe("per thread", capture(cudaStreamPerThread, [] { launchOn(cudaStreamPerThread); }));
}

static void shapes() {
  take(number);
  const auto forkAndJoin = [] {
    launchOn(origin);
    MUST(cudaEventRecord(event, origin));
    MUST(cudaStreamWaitEvent(other, event));
    MUST(cudaMemsetAsync(number, 0, 4, other));
    MUST(cudaEventRecord(event, other));
    MUST(cudaStreamWaitEvent(origin, event));
    MUST(cudaStreamWaitEvent(origin, event));
    MUST(cudaLaunchHostFunc(origin, nothing, nullptr));
  };
  describe("a join with an ancestor", capture(origin, forkAndJoin));

  cudaGraph_t graph, seen;
  cudaStreamCaptureStatus status;
  unsigned long long id = 0, otherId = 0;
  const cudaGraphNode_t* last;
  size_t count = 9;
  SHOW(cudaStreamGetCaptureInfo(origin, &status, &id, &seen, &last, nullptr, &count));
  VALUE(status);
  SHOW(cudaStreamGetCaptureInfo(origin, nullptr));
  SHOW(cudaStreamUpdateCaptureDependencies(origin, nullptr, nullptr, 0));
  MUST(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, origin>>>(number, 1);
  MUST(cudaStreamGetCaptureInfo(origin, &status, &id, &seen, &last, nullptr, &count));
  VALUE(count);
  cudaGraphNode_t added = addAppend(seen, {last[0]}, number, 2);
  cudaGraphNode_t foreign = addEmpty(newGraph());
  SHOW(cudaStreamUpdateCaptureDependencies(origin, &foreign, nullptr, 1));
  SHOW(cudaStreamUpdateCaptureDependencies(origin, &added, nullptr, 1, 2));
  SHOW(cudaStreamUpdateCaptureDependencies(origin, &added, nullptr, 1));
  MUST(cudaStreamGetCaptureInfo(origin, &status, &otherId, nullptr, nullptr, nullptr, &count));
  VALUE(count);
  VALUE(id == otherId);
  append<<<1, 1, 0, origin>>>(number, 3);
  SHOW(cudaStreamEndCapture(origin, &graph));
  VALUE(graph == seen);
  describe("with a node added by hand", graph);

  added = nodesOf(graph).back();
  SHOW(cudaStreamBeginCaptureToGraph(origin, graph, &foreign, nullptr, 1,
                                     cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamBeginCaptureToGraph(origin, graph, &added, nullptr, 1,
                                     cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, origin>>>(number, 4);
  MUST(cudaMemcpyAsync(&pageable, number, 4, cudaMemcpyDeviceToHost, origin));
  SHOW(cudaStreamEndCapture(origin, &seen));
  VALUE(graph == seen);
  MUST(cudaGraphLaunch(instantiate(graph), origin));
  VALUE(take(number));
  VALUE(pageable);

  MUST(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  launchOn(origin);
  MUST(cudaStreamUpdateCaptureDependencies(origin, nullptr, nullptr, 0,
                                           cudaStreamSetCaptureDependencies));
  launchOn(origin);
  SHOW(cudaStreamEndCapture(origin, &graph));

  // A pageable source is read when the graph runs.
  graph = capture(origin, [] { cudaMemcpyAsync(number, &pageable, 4, cudaMemcpyDefault, origin); });
  pageable = 77;
  cudaGraphExec_t executable = instantiate(graph);
  pageable = 78;
  MUST(cudaGraphLaunch(executable, origin));
  VALUE(take(number));

  MUST(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  MUST(cudaStreamGetCaptureInfo(origin, &status, nullptr, &seen));
  launchOn(origin);
  SHOW(cudaGraphClone(&graph, seen));
  SHOW(
      cudaStreamBeginCaptureToGraph(apart, seen, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  SHOW(cudaGraphDestroy(seen));
  VALUE(statusOf(origin));
}

int main() {
  origin = newStream(), other = newStream(), apart = newStream(cudaStreamNonBlocking);
  event = newEvent(), outside = newEvent();
  number = newNumber();
  MUST(cudaMallocHost(&pinned, 4));
  MUST(cudaEventRecord(outside));
  MUST(launchOn(nullptr));
  MUST(cudaDeviceSynchronize());
  callsDuringCapture();
  afterCapture();
  shapes();
}
