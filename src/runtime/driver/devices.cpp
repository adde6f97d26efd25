// The driver API's entry points for errors, versions and devices. A CUdevice is a device's number.

#include "runtime/devices.h"

#include <cuda_profiler_api.h>

#include <algorithm>
#include <cstdio>

#include "runtime/driver/entry.h"

using namespace heddle::runtime;

namespace {

struct ErrorRow {
  CUresult error;
  const char* name;
  const char* text;
};

constexpr ErrorRow kErrors[] = {
#define HEDDLE_DRIVER_ERROR(name, number, text) {name, #name, text},
#include <heddle/errors.def>
};

CUresult describeError(CUresult error, const char* ErrorRow::* column, const char** result) {
  if (result == nullptr) return CUDA_ERROR_INVALID_VALUE;
  const auto* row = std::ranges::find(kErrors, error, &ErrorRow::error);
  *result = row != std::end(kErrors) ? row->*column : nullptr;
  return *result != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

}  // namespace

CUresult cuGetErrorName(CUresult error, const char** name) {
  return describeError(error, &ErrorRow::name, name);
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  return describeError(error, &ErrorRow::text, text);
}

CUresult cuInit(unsigned flags) {
  const DriverCall call;
  return convert<CUresult>(guard([&] {
    require(flags == 0);
    deviceCount();
  }));
}

CUresult cuDriverGetVersion(int* version) {
  const DriverCall call;
  return convert<CUresult>(answer(version, driverVersion));
}

CUresult cuProfilerStart() { return forward(cudaProfilerStart); }

CUresult cuProfilerStop() { return forward(cudaProfilerStop); }

CUresult cuDeviceGet(CUdevice* device, int number) {
  return driverAnswer(device, [&] { return contextAt(number).number(); });
}

CUresult cuDeviceGetCount(int* count) { return driverAnswer(count, deviceCount); }

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return driverGuard([&] {
    require(name != nullptr && length > 0);
    std::snprintf(name, length, "%s", contextAt(device).device().identity().name.c_str());
  });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return driverAnswer(uuid,
                      [&] { return convert<CUuuid>(contextAt(device).device().identity().uuid); });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return driverAnswer(bytes, [&] { return contextAt(device).device().identity().memoryBytes; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return forward(cudaDeviceGetAttribute, value, attribute, device);
}

CUresult cuDeviceGetProperties(CUdevprop* properties, CUdevice device) {
  return driverAnswer(properties, [&] {
    const cudaDeviceProp all = describe(contextAt(device).device());
    CUdevprop some = {.maxThreadsPerBlock = all.maxThreadsPerBlock,
                      .sharedMemPerBlock = static_cast<int>(all.sharedMemPerBlock),
                      .totalConstantMemory = static_cast<int>(all.totalConstMem),
                      .SIMDWidth = all.warpSize,
                      .memPitch = static_cast<int>(all.memPitch),
                      .regsPerBlock = all.regsPerBlock,
                      .clockRate = all.clockRate,
                      .textureAlign = static_cast<int>(all.textureAlignment)};
    std::ranges::copy(all.maxThreadsDim, some.maxThreadsDim);
    std::ranges::copy(all.maxGridSize, some.maxGridSize);
    return some;
  });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return driverGuard([&] {
    required(major) = contextAt(device).attribute(cudaDevAttrComputeCapabilityMajor);
    required(minor) = contextAt(device).attribute(cudaDevAttrComputeCapabilityMinor);
  });
}

CUresult cuDeviceGetPCIBusId(char* text, int length, CUdevice device) {
  return forward(cudaDeviceGetPCIBusId, text, length, device);
}

CUresult cuDeviceGetByPCIBusId(CUdevice* device, const char* text) {
  return forward(cudaDeviceGetByPCIBusId, device, text);
}

CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
  return forward(cudaDeviceCanAccessPeer, can, device, peer);
}

CUresult cuDeviceGetP2PAttribute(int* value, CUdevice_P2PAttribute attribute, CUdevice device,
                                 CUdevice peer) {
  return forward(cudaDeviceGetP2PAttribute, value, attribute, device, peer);
}
