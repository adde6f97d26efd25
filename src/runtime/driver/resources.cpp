// The driver API's entry points that make and destroy memory, pools, streams and events.

#include "runtime/allocations.h"
#include "runtime/driver/entry.h"
#include "runtime/memory.h"
#include "runtime/pools.h"

using namespace heddle::runtime;

namespace {

// Memory can be freed by a thread that has no context.
CUresult releaseWith(cudaError_t (*release)(void*), void* pointer) {
  return driverGuard([&] {
    if (pointer == nullptr) return;
    const auto allocation = AllocationTable::instance().find(addressOf(pointer));
    const DeviceScope scope(allocation ? *allocation->context : selectedContext());
    check(release(pointer));
  });
}

}  // namespace

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return driverGuard([&] {
    check(cudaMalloc(convert<void**>(address), bytes));
    require(bytes != 0);
  });
}

CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t rowBytes, size_t rows,
                         unsigned elementBytes) {
  return driverGuard([&] {
    require(rowBytes != 0 && rows != 0 &&
            (elementBytes == 4 || elementBytes == 8 || elementBytes == 16));
    check(cudaMallocPitch(convert<void**>(address), pitch, rowBytes, rows));
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned flags) {
  return driverGuard([&] {
    check(cudaMallocManaged(convert<void**>(address), bytes, flags));
    require(bytes != 0);
  });
}

CUresult cuMemFree(CUdeviceptr address) { return releaseWith(cudaFree, pointerTo(address)); }

CUresult cuMemAllocHost(void** pointer, size_t bytes) {
  return forward(cudaMallocHost, pointer, bytes);
}

CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return forward(cudaHostAlloc, pointer, bytes, flags);
}

CUresult cuMemFreeHost(void* pointer) { return releaseWith(cudaFreeHost, pointer); }

CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return forward(cudaHostRegister, pointer, bytes, flags);
}

CUresult cuMemHostUnregister(void* pointer) { return forward(cudaHostUnregister, pointer); }

CUresult cuMemHostGetDevicePointer(CUdeviceptr* mapped, void* host, unsigned flags) {
  return forward(cudaHostGetDevicePointer, mapped, host, flags);
}

CUresult cuMemHostGetFlags(unsigned* flags, void* host) {
  return forward(cudaHostGetFlags, flags, host);
}

CUresult cuMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return forward(cudaMemGetInfo, freeBytes, totalBytes);
}

CUresult cuMemAdvise_v1(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUdevice device) {
  return cuMemAdvise_v2(address, bytes, advice, locationOf(device));
}

CUresult cuMemAdvise_v2(CUdeviceptr address, size_t bytes, CUmem_advise advice,
                        CUmemLocation location) {
  return forward(cudaMemAdvise, address, bytes, advice, location);
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice device) {
  return forward(cudaDeviceGetDefaultMemPool, pool, device);
}

CUresult cuMemGetDefaultMemPool(CUmemoryPool* pool, CUmemLocation* location,
                                CUmemAllocationType type) {
  return driverAnswer(pool, [&] {
    if (required(location).type != CU_MEM_LOCATION_TYPE_DEVICE ||
        type != CU_MEM_ALLOCATION_TYPE_PINNED) {
      failUnsupported("a pool of host or managed memory");
    }
    return defaultPool(contextAt(location->id));
  });
}

CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice device) {
  return forward(cudaDeviceGetMemPool, pool, device);
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
  return forward(cudaDeviceSetMemPool, device, pool);
}

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  return forward(cudaMemPoolCreate, pool, properties);
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) { return forward(cudaMemPoolDestroy, pool); }

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t keptBytes) {
  return forward(cudaMemPoolTrimTo, pool, keptBytes);
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return forward(cudaMemPoolGetAttribute, pool, attribute, value);
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return forward(cudaMemPoolSetAttribute, pool, attribute, value);
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location) {
  return forward(cudaMemPoolGetAccess, flags, pool, location);
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc* grants, size_t count) {
  return forward(cudaMemPoolSetAccess, pool, grants, count);
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return forward(cudaStreamCreateWithFlags, stream, flags);
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  return forward(cudaStreamCreateWithPriority, stream, flags, priority);
}

CUresult cuStreamDestroy(CUstream stream) { return forward(cudaStreamDestroy, stream); }

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return forward(cudaEventCreateWithFlags, event, flags);
}

CUresult cuEventDestroy(CUevent event) { return forward(cudaEventDestroy, event); }

CUresult cuEventSynchronize(CUevent event) { return forward(cudaEventSynchronize, event); }

CUresult cuEventQuery(CUevent event) { return forward(cudaEventQuery, event); }

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return forward(cudaEventElapsedTime, milliseconds, start, end);
}
