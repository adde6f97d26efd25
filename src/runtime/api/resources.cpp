// Entry points that make, describe and destroy memory, pools, streams and events.

#include <cuda_runtime_api.h>

#include "runtime/memory.h"
#include "runtime/platform.h"
#include "runtime/pools.h"
#include "runtime/streams.h"

using namespace heddle::runtime;

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return answerPointer(pointer, [&] { return allocateDevice(bytes); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return answerPointer(pointer, [&] {
    require(pitch != nullptr);
    const cudaPitchedPtr result = allocatePitched({width, height, 1});
    *pitch = result.pitch;
    return result.ptr;
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return answer(pointer, [&] { return allocatePitched(extent); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return answerPointer(pointer, [&] { return allocateManaged(bytes, flags); });
}

cudaError_t cudaFree(void* pointer) {
  return guard([&] { freeDevice(pointer); });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return answerPointer(pointer, [&] { return allocatePinned(bytes, flags); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return guard([&] { freePinned(pointer); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return guard([&] { registerHost(pointer, bytes, flags); });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return guard([&] { unregisterHost(pointer); });
}

cudaError_t cudaHostGetDevicePointer(void** mapped, void* host, unsigned flags) {
  return answer(mapped, [&] {
    require(flags == 0);
    return mappedPointer(host);
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* host) {
  return answer(flags, [&] { return hostFlags(host); });
}

cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return guard([&] { describeMemory(currentContext(), freeBytes, totalBytes); });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return answer(attributes, [&] { return describePointer(pointer); });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return guard([&] { advise(pointer, bytes, advice, location); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return answer(pool, [&] { return defaultPool(contextAt(device)); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return answer(pool, [&] { return currentPool(contextAt(device)); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return guard([&] { setCurrentPool(contextAt(device), pool); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return answer(pool, [&] { return createPool(required(properties)); });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return guard([&] { destroyPool(pool); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keptBytes) {
  return guard([&] { trimPool(pool, keptBytes); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return guard([&] { getPoolAttribute(pool, attribute, value); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return guard([&] { setPoolAttribute(pool, attribute, value); });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return answer(flags, [&] { return poolAccess(pool, required(location)); });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* grants,
                                 size_t count) {
  return guard([&] {
    require(grants != nullptr || count == 0);
    for (size_t i = 0; i < count; ++i) setPoolAccess(pool, grants[i]);
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, kLeastPriority);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return answer(stream, [&] { return createStream(currentContext(), flags, priority); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return guard([&] { destroyStream(stream); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return answer(event, [&] { return createEvent(currentContext(), flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return guard([&] { destroyEvent(event); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return guard([&] { synchronizeEvent(event); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return poll([&] { return isEventComplete(event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return poll([&] { return measureElapsed(start, end, required(milliseconds)); });
}
