// The flags, priorities and attributes of streams, and the rules of events and callbacks.
#include "../probe.h"

static void describe(const char* label, cudaStream_t stream) {
  unsigned flags = 9;
  int priority = 9, device = 9;
  cudaStreamCaptureStatus status;
  MUST(cudaStreamGetFlags(stream, &flags));
  MUST(cudaStreamGetPriority(stream, &priority));
  MUST(cudaStreamGetDevice(stream, &device));
  MUST(cudaStreamIsCapturing(stream, &status));
  printf("%s: flags %u, priority %d, device %d, capture %d\n", label, flags, priority, device,
         status);
}

static void streams() {
  cudaStream_t stream;
  SHOW(cudaStreamCreate(nullptr));
  SHOW(cudaStreamCreateWithFlags(&stream, 2));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaStreamDestroy(cudaStreamLegacy));
  SHOW(cudaStreamDestroy(cudaStreamPerThread));
  describe("default", nullptr);
  describe("per thread", cudaStreamPerThread);
  for (int priority : {5, -100, -2}) {
    MUST(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
    describe("created", stream);
  }
  SHOW(cudaStreamGetFlags(stream, nullptr));
  SHOW(cudaStreamGetPriority(stream, nullptr));
  unsigned long long ids[3];
  MUST(cudaStreamGetId(nullptr, ids));
  MUST(cudaStreamGetId(cudaStreamLegacy, ids + 1));
  MUST(cudaStreamGetId(stream, ids + 2));
  VALUE(ids[0] == ids[1] && ids[1] != ids[2]);
  cudaStreamAttrValue value{};
  SHOW(cudaStreamGetAttribute(stream, cudaStreamAttributePriority, &value));
  VALUE(value.priority);
  value.syncPolicy = cudaSyncPolicyYield;
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  value = {};
  SHOW(cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  VALUE(value.syncPolicy);
  value.priority = -1;
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributePriority, &value));
  describe("changed", stream);
  SHOW(cudaStreamSetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  value.accessPolicyWindow = {nullptr, 0, 0.5f, cudaAccessPropertyNormal, cudaAccessPropertyNormal};
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
}

static void events() {
  cudaEvent_t event, later, unused;
  float ms = -1;
  SHOW(cudaEventCreate(nullptr));
  for (unsigned flags : {1, 2, 3, 4, 6, 8}) {
    VALUE(flags);
    SHOW(cudaEventCreateWithFlags(&event, flags));
  }
  MUST(cudaEventCreate(&event));
  MUST(cudaEventCreate(&later));
  MUST(cudaEventCreate(&unused));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventQuery(nullptr));
  SHOW(cudaEventSynchronize(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaStreamWaitEvent(0, nullptr));
  SHOW(cudaEventSynchronize(unused));
  SHOW(cudaStreamWaitEvent(0, unused));
  SHOW(cudaStreamWaitEvent(0, unused, 1));
  SHOW(cudaStreamWaitEvent(0, unused, 2));
  SHOW(cudaEventRecordWithFlags(event, 0, 1));
  SHOW(cudaEventRecordWithFlags(event, 0, 2));
  MUST(cudaEventRecord(event));
  {
    Gate gate(0, Gate::kShort);
    MUST(cudaEventRecord(later));
    SHOW(cudaEventElapsedTime(&ms, unused, later));
  }
  SHOW(cudaEventElapsedTime(nullptr, event, later));
  SHOW(cudaEventElapsedTime(&ms, nullptr, later));
  SHOW(cudaEventElapsedTime(&ms, later, event));
  VALUE(ms < 0);
  SHOW(cudaEventElapsedTime(&ms, event, event));
  VALUE(ms == 0);
  {
    Gate gate(0);
    MUST(cudaEventRecord(event));
    SHOW(cudaEventQuery(event));
    SHOW(cudaEventElapsedTime(&ms, event, later));
  }
}

static void callbacks() {
  SHOW(cudaLaunchHostFunc(0, nullptr, nullptr));
  SHOW(cudaStreamAddCallback(0, nullptr, nullptr, 0));
  const auto note = [](cudaStream_t stream, cudaError_t, void* seen) {
    *static_cast<cudaStream_t*>(seen) = stream;
  };
  cudaStream_t seen;
  SHOW(cudaStreamAddCallback(0, note, &seen, 1));
  for (cudaStream_t stream : {cudaStream_t(0), cudaStreamLegacy, cudaStreamPerThread}) {
    MUST(cudaStreamAddCallback(stream, note, &seen, 0));
    MUST(cudaDeviceSynchronize());
    VALUE(seen == stream);
  }
}

static void lastError() {
  cudaSetDevice(99);
  std::thread([] { SHOW(cudaPeekAtLastError()); }).join();
  cudaMalloc(nullptr, 4);
  SHOW(cudaPeekAtLastError());
  cudaSetDevice(99);
  SHOW(cudaDeviceReset());
}

int main() {
  streams();
  events();
  lastError();
  callbacks();
}
