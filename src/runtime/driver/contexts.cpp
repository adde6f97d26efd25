// The driver API's entry points for contexts. A CUcontext is the address of a DriverContext.

#include "runtime/devices.h"
#include "runtime/driver/entry.h"
#include "runtime/peers.h"

using namespace heddle::runtime;

namespace {

DriverContext& findCreated(CUcontext handle) {
  DriverContext& context = findContext(handle);
  require(!context.isPrimary, cudaErrorDeviceUninitialized);
  require(context.active, cudaErrorContextIsDestroyed);
  return context;
}

// Null means the current one.
DriverContext& orCurrent(CUcontext handle) {
  return handle != nullptr ? findContext(handle) : currentDriverContext();
}

}  // namespace

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return driverAnswer(context,
                      [&] { return convert<CUcontext>(&retainPrimary(contextAt(device))); });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return driverGuard([&] { releaseContext(primaryContext(contextAt(device))); });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return driverGuard([&] { endContext(primaryContext(contextAt(device))); });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return driverGuard([&] { setContextFlags(primaryContext(contextAt(device)), flags); });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active) {
  return driverGuard([&] {
    const DriverContext& primary = primaryContext(contextAt(device));
    required(flags) = primary.flags;
    required(active) = primary.active ? 1 : 0;
  });
}

CUresult cuCtxCreate_v1(CUcontext* context, unsigned flags, CUdevice device) {
  return cuCtxCreate_v4(context, nullptr, flags, device);
}

CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
  return cuCtxCreate_v4(context, nullptr, flags, device);
}

CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* affinities, int count,
                        unsigned flags, CUdevice device) {
  CUctxCreateParams parameters = {affinities, count, nullptr};
  return cuCtxCreate_v4(context, &parameters, flags, device);
}

CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* parameters, unsigned flags,
                        CUdevice device) {
  return driverAnswer(context, [&] {
    if (parameters != nullptr &&
        (parameters->numExecAffinityParams != 0 || parameters->cigParams != nullptr)) {
      failUnsupported("a context with an execution affinity, or shared with a graphics API");
    }
    return convert<CUcontext>(&createContext(contextAt(device), flags));
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  return driverGuard([&] { endContext(findCreated(context)); });
}

CUresult cuCtxAttach(CUcontext* context, unsigned flags) {
  return driverAnswer(context, [&] {
    require(flags == 0);
    attachContext(currentDriverContext());
    return convert<CUcontext>(topContext());
  });
}

CUresult cuCtxDetach(CUcontext context) {
  return driverGuard([&] { releaseContext(findContext(context)); });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return driverGuard([&] { pushContext(findContext(context)); });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return driverGuard([&] {
    DriverContext& popped = popContext();
    if (context != nullptr) *context = convert<CUcontext>(&popped);
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return driverGuard([&] { setTopContext(context != nullptr ? &findContext(context) : nullptr); });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return driverAnswer(context, [] { return convert<CUcontext>(topContext()); });
}

CUresult cuCtxGetDevice(CUdevice* device) { return cuCtxGetDevice_v2(device, nullptr); }

CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext context) {
  return driverAnswer(device, [&] { return deviceOf(context).number(); });
}

CUresult cuCtxSynchronize() { return forward(cudaDeviceSynchronize); }

CUresult cuCtxSynchronize_v2(CUcontext context) {
  return driverGuard([&] {
    const DeviceScope scope(deviceOf(context));
    check(cudaDeviceSynchronize());
  });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return driverAnswer(flags, [] { return currentDriverContext().flags.load(); });
}

CUresult cuCtxSetFlags(unsigned flags) {
  return driverGuard([&] { setContextFlags(currentDriverContext(), flags); });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return driverAnswer(id, [&] { return orCurrent(context).id; });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  constexpr unsigned kLastIncompatibleChange = 3020;
  return driverAnswer(version, [&] {
    orCurrent(context);
    return kLastIncompatibleChange;
  });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return forward(cudaDeviceGetLimit, value, limit);
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return forward(cudaDeviceSetLimit, limit, value);
}

CUresult cuCtxGetCacheConfig(CUfunc_cache* config) {
  return forward(cudaDeviceGetCacheConfig, config);
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  return forward(cudaDeviceSetCacheConfig, config);
}

CUresult cuCtxGetSharedMemConfig(CUsharedconfig* config) {
  return forward(cudaDeviceGetSharedMemConfig, config);
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig config) {
  return forward(cudaDeviceSetSharedMemConfig, config);
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return forward(cudaDeviceGetStreamPriorityRange, least, greatest);
}

CUresult cuCtxResetPersistingL2Cache() { return forward(cudaCtxResetPersistingL2Cache); }

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return driverGuard([&] {
    require(flags == 0);
    setPeerAccess(currentContext(), findContext(peer).context, true);
  });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return driverGuard([&] { setPeerAccess(currentContext(), findContext(peer).context, false); });
}
