// Entry points for errors, versions, devices and peers.

#include "runtime/devices.h"
#include "device/observer.h"

#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>

#include <utility>

#include "runtime/device_list.h"
#include "runtime/peers.h"
#include "runtime/platform.h"
#include "runtime/streams.h"

using namespace heddle::runtime;

cudaError_t cudaGetLastError() {
  heddle::device::tell(&heddle::device::Observer::askedForLastError);
  return std::exchange(lastError(), cudaSuccess);
}

cudaError_t cudaPeekAtLastError() {
  heddle::device::tell(&heddle::device::Observer::askedForLastError);
  return lastError();
}

const char* cudaGetErrorName(cudaError_t error) { return heddle::device::errorName(error); }

const char* cudaGetErrorString(cudaError_t error) { return heddle::device::errorText(error); }

cudaError_t cudaDriverGetVersion(int* version) { return answer(version, driverVersion); }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return answer(version, [] { return CUDART_VERSION; });
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (count != nullptr) *count = 0;
  return answer(count, deviceCount);
}

cudaError_t cudaGetDevice(int* device) {
  return answer(device, [] { return selectedContext().number(); });
}

cudaError_t cudaSetDevice(int device) {
  return guard([&] { setCurrentDevice(device); });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return guard([&] {
    Context& context = contextAt(device);
    if ((flags & cudaInitDeviceFlagsAreValid) != 0)
      setContextFlags(primaryContext(context), deviceFlags);
    context.check(context.device().start());
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return answer(device, [&] { return chooseDevice(required(wanted)); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return answer(properties, [&] { return describe(contextAt(device).device()); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return answer(value, [&] { return contextAt(device).attribute(attribute); });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return guard([&] {
    require(text != nullptr && length > 0);
    writeBusId(contextAt(device), std::span(text, length));
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return answer(device, [&] { return findByBusId(text); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return answer(flags, [] {
    const DriverContext* top = topContext();
    return (top != nullptr ? *top : primaryContext(selectedContext())).flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return guard([&] { setContextFlags(primaryContext(selectedContext()), flags); });
}

cudaError_t cudaDeviceSynchronize() {
  return guard([] { synchronizeDevice(currentContext()); });
}

cudaError_t cudaDeviceReset() {
  return guard([] { endContext(primaryContext(selectedContext())); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return answer(value, [&] { return getLimit(currentContext(), limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return guard([&] {
    Context& context = currentContext();
    context.check(context.use().setLimit(limit, value));
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return answer(config, [] { return currentContext().cacheConfig(); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return guard([&] { currentContext().setCacheConfig(config); });
}

// Banks have been four bytes wide, whatever a program asks for, since compute capability 5.0.
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return answer(config, [] { return cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return guard([&] { requireValid(config); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = kLeastPriority;
  if (greatest != nullptr) *greatest = kGreatestPriority;
  return guard([] { currentContext().use(); });
}

// Access policy windows are not passed on, so no line of the cache is ever persisting.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return guard([] { currentContext().use(); });
}

cudaError_t cudaProfilerStart() {
  return guard([] { currentContext().check(currentContext().use().setProfiling(true)); });
}

cudaError_t cudaProfilerStop() {
  return guard([] { currentContext().check(currentContext().use().setProfiling(false)); });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* config) {
  return cudaDeviceGetCacheConfig(config);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) {
  return cudaDeviceSetCacheConfig(config);
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return answer(can, [&] { return canAccessPeer(contextAt(device), contextAt(peer)) ? 1 : 0; });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
  return answer(value,
                [&] { return peerAttribute(attribute, contextAt(device), contextAt(peer)); });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return guard([&] {
    require(flags == 0);
    setPeerAccess(currentContext(), contextAt(peer), true);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return guard([&] { setPeerAccess(currentContext(), contextAt(peer), false); });
}

cudaError_t heddleDescribeDevice(int index, HeddleDeviceEntry* entry) {
  return answer(entry, [&] {
    const std::vector<KnownDevice> known = listAllDevices();
    require(static_cast<size_t>(index) < known.size(), cudaErrorInvalidDevice);
    return HeddleDeviceEntry{known[index].kind, known[index].number,
                             describe(*known[index].device)};
  });
}
