// The part of NVIDIA's driver API that the GPU device calls, declared from its public reference and
// found in libcuda.so.1 at run time.
//
// The driver numbers its errors, attributes, limits and advice as the runtime API does, so those
// types are reused.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "device/sharing.h"

struct CUctx_st;
struct CUmod_st;
struct CUfunc_st;

namespace heddle::gpu {

using CUdevice = int;
using CUdeviceptr = std::uint64_t;
using CUcontext = struct CUctx_st*;
using CUmodule = struct CUmod_st*;
using CUfunction = struct CUfunc_st*;
using CUstream = cudaStream_t;
using CUevent = cudaEvent_t;
using CUstreamCallback = void (*)(CUstream, cudaError_t, void*);

enum class FunctionAttribute : int {
  MaxThreadsPerBlock,
  SharedBytes,
  ConstantBytes,
  LocalBytes,
  Registers,
  PtxVersion,
  BinaryVersion,
};

enum class JitOption : int { ErrorLog = 5, ErrorLogBytes = 6 };

enum class MemoryType : int { Host = 1, Array = 3, Unified = 4 };

enum class PointerAttribute : int { IsManaged = 8 };

using PhysicalHandle = std::uint64_t;

// CUmemAllocationProp.
struct PhysicalProperties {
  cudaMemAllocationType type;
  cudaMemAllocationHandleType handleTypes;
  cudaMemLocation location;
  void* forWindows = nullptr;
  bool compressible;
  bool forRdma;
  std::uint16_t usage = 0;
  std::uint32_t reserved = 0;
};

// CUDA_MEMCPY3D.
struct Copy3D {
  struct Side {
    std::size_t xBytes, y, z, level;
    MemoryType type;
    const void* host;
    CUdeviceptr device;
    void* array;
    void* reserved;
    std::size_t pitch, height;
  };
  Side from, to;
  std::size_t widthBytes, height, depth;
};

// Each function: its name, the suffix of its current symbol, and its parameters.
// clang-format off
#define HEDDLE_DRIVER_FUNCTIONS(F) \
  F(cuInit, "", unsigned) \
  F(cuDriverGetVersion, "", int*) \
  F(cuDeviceGetCount, "", int*) \
  F(cuDeviceGet, "", CUdevice*, int) \
  F(cuDeviceGetName, "", char*, int, CUdevice) \
  F(cuDeviceGetUuid, "_v2", void*, CUdevice) \
  F(cuDeviceTotalMem, "_v2", std::size_t*, CUdevice) \
  F(cuDeviceGetAttribute, "", int*, cudaDeviceAttr, CUdevice) \
  F(cuDeviceGetP2PAttribute, "", int*, cudaDeviceP2PAttr, CUdevice, CUdevice) \
  F(cuDevicePrimaryCtxRetain, "", CUcontext*, CUdevice) \
  F(cuDevicePrimaryCtxRelease, "_v2", CUdevice) \
  F(cuDevicePrimaryCtxReset, "_v2", CUdevice) \
  F(cuDevicePrimaryCtxSetFlags, "_v2", CUdevice, unsigned) \
  F(cuCtxSetCurrent, "", CUcontext) \
  F(cuCtxSynchronize, "", void) \
  F(cuCtxGetLimit, "", std::size_t*, cudaLimit) \
  F(cuCtxSetLimit, "", cudaLimit, std::size_t) \
  F(cuCtxEnablePeerAccess, "", CUcontext, unsigned) \
  F(cuCtxDisablePeerAccess, "", CUcontext) \
  F(cuProfilerStart, "", void) \
  F(cuProfilerStop, "", void) \
  F(cuMemGetInfo, "_v2", std::size_t*, std::size_t*) \
  F(cuMemAlloc, "_v2", CUdeviceptr*, std::size_t) \
  F(cuMemAllocManaged, "", CUdeviceptr*, std::size_t, unsigned) \
  F(cuMemFree, "_v2", CUdeviceptr) \
  F(cuMemHostAlloc, "", void**, std::size_t, unsigned) \
  F(cuMemFreeHost, "", void*) \
  F(cuMemHostRegister, "_v2", void*, std::size_t, unsigned) \
  F(cuMemHostUnregister, "", void*) \
  F(cuMemHostGetDevicePointer, "_v2", CUdeviceptr*, void*, unsigned) \
  F(cuPointerGetAttribute, "", void*, PointerAttribute, CUdeviceptr) \
  F(cuMemGetAddressRange, "_v2", CUdeviceptr*, std::size_t*, CUdeviceptr) \
  F(cuIpcGetMemHandle, "", device::SharedHandle*, CUdeviceptr) \
  F(cuIpcOpenMemHandle, "_v2", CUdeviceptr*, device::SharedHandle, unsigned) \
  F(cuIpcCloseMemHandle, "", CUdeviceptr) \
  F(cuIpcGetEventHandle, "", device::SharedHandle*, CUevent) \
  F(cuIpcOpenEventHandle, "", CUevent*, device::SharedHandle) \
  F(cuMemAddressReserve, "", CUdeviceptr*, std::size_t, std::size_t, CUdeviceptr, std::uint64_t) \
  F(cuMemAddressFree, "", CUdeviceptr, std::size_t) \
  F(cuMemCreate, "", PhysicalHandle*, std::size_t, const PhysicalProperties*, std::uint64_t) \
  F(cuMemRelease, "", PhysicalHandle) \
  F(cuMemExportToShareableHandle, "", int*, PhysicalHandle, cudaMemAllocationHandleType, \
    std::uint64_t) \
  F(cuMemImportFromShareableHandle, "", PhysicalHandle*, std::intptr_t, \
    cudaMemAllocationHandleType) \
  F(cuMemMap, "", CUdeviceptr, std::size_t, std::size_t, PhysicalHandle, std::uint64_t) \
  F(cuMemUnmap, "", CUdeviceptr, std::size_t) \
  F(cuMemSetAccess, "", CUdeviceptr, std::size_t, const cudaMemAccessDesc*, std::size_t) \
  F(cuMemPrefetchAsync, "_v2", CUdeviceptr, std::size_t, cudaMemLocation, unsigned, CUstream) \
  F(cuMemAdvise, "_v2", CUdeviceptr, std::size_t, cudaMemoryAdvise, cudaMemLocation) \
  F(cuMemcpyAsync, "", CUdeviceptr, CUdeviceptr, std::size_t, CUstream) \
  F(cuMemcpy3DAsync, "_v2", const Copy3D*, CUstream) \
  F(cuMemsetD8Async, "", CUdeviceptr, unsigned char, std::size_t, CUstream) \
  F(cuMemsetD2D8Async, "", CUdeviceptr, std::size_t, unsigned char, std::size_t, std::size_t, \
    CUstream) \
  F(cuMemsetD2D16Async, "", CUdeviceptr, std::size_t, unsigned short, std::size_t, std::size_t, \
    CUstream) \
  F(cuMemsetD2D32Async, "", CUdeviceptr, std::size_t, unsigned, std::size_t, std::size_t, \
    CUstream) \
  F(cuArray3DCreate, "_v2", void* array, const void* shape) \
  F(cuArrayDestroy, "", void* array) \
  F(cuMipmappedArrayCreate, "", void* mipmap, const void* shape, unsigned) \
  F(cuMipmappedArrayGetLevel, "", void* array, void* mipmap, unsigned) \
  F(cuMipmappedArrayDestroy, "", void* mipmap) \
  F(cuTexObjectCreate, "", std::uint64_t*, const void* resource, const void* sampling, \
    const void* view) \
  F(cuTexObjectDestroy, "", std::uint64_t) \
  F(cuSurfObjectCreate, "", std::uint64_t*, const void* resource) \
  F(cuSurfObjectDestroy, "", std::uint64_t) \
  F(cuDeviceGetTexture1DLinearMaxWidth, "", std::size_t*, int format, unsigned, CUdevice) \
  F(cuStreamCreateWithPriority, "", CUstream*, unsigned, int) \
  F(cuStreamDestroy, "_v2", CUstream) \
  F(cuStreamSynchronize, "", CUstream) \
  F(cuStreamQuery, "", CUstream) \
  F(cuStreamWaitEvent, "", CUstream, CUevent, unsigned) \
  F(cuStreamWaitValue32, "_v2", CUstream, CUdeviceptr, std::uint32_t, unsigned) \
  F(cuStreamWaitValue64, "_v2", CUstream, CUdeviceptr, std::uint64_t, unsigned) \
  F(cuStreamWriteValue32, "_v2", CUstream, CUdeviceptr, std::uint32_t, unsigned) \
  F(cuStreamWriteValue64, "_v2", CUstream, CUdeviceptr, std::uint64_t, unsigned) \
  F(cuStreamAddCallback, "", CUstream, CUstreamCallback, void*, unsigned) \
  F(cuEventCreate, "", CUevent*, unsigned) \
  F(cuEventDestroy, "_v2", CUevent) \
  F(cuEventRecord, "", CUevent, CUstream) \
  F(cuEventSynchronize, "", CUevent) \
  F(cuEventQuery, "", CUevent) \
  F(cuEventElapsedTime, "", float*, CUevent, CUevent) \
  F(cuModuleLoadDataEx, "", CUmodule*, const void*, unsigned, JitOption*, void**) \
  F(cuModuleUnload, "", CUmodule) \
  F(cuModuleGetFunction, "", CUfunction*, CUmodule, const char*) \
  F(cuModuleGetGlobal, "_v2", CUdeviceptr*, std::size_t*, CUmodule, const char*) \
  F(cuFuncGetAttribute, "", int*, FunctionAttribute, CUfunction) \
  F(cuFuncSetAttribute, "", CUfunction, cudaFuncAttribute, int) \
  F(cuFuncGetParamInfo, "", CUfunction, std::size_t, std::size_t*, std::size_t*) \
  F(cuOccupancyMaxActiveBlocksPerMultiprocessor, "", int*, CUfunction, int, std::size_t) \
  F(cuLaunchCooperativeKernel, "", CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, unsigned, CUstream, void**) \
  F(cuLaunchKernel, "", CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, CUstream, void**, void**)
// clang-format on

struct Driver {
#define HEDDLE_DECLARE(name, suffix, ...) cudaError_t (*name)(__VA_ARGS__) = nullptr;
  HEDDLE_DRIVER_FUNCTIONS(HEDDLE_DECLARE)
#undef HEDDLE_DECLARE
  int version = 0;
};

// Null functions until openDriver() has succeeded.
extern Driver driver;

struct DriverProblem {
  std::string reason;  // Empty if the driver is ready.
  bool hardwarePresent = false;
};

// Call it once.
DriverProblem openDriver();

}  // namespace heddle::gpu
