/* The CUDA runtime API with its C++ conveniences: overloads that take typed pointers, variables and
   kernels where the C functions take void pointers. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#ifndef __CUDACC_RTC__
#include <stdlib.h> /* Programs count on getting exit() and malloc() from here. */
#endif

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "device_types.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

static __inline__ struct cudaMemLocation __heddleLocationOf(int device) {
  struct cudaMemLocation location = {cudaMemLocationTypeDevice, 0};
  if (device == cudaCpuDeviceId) {
    location.type = cudaMemLocationTypeHost;
  } else {
    location.id = device;
  }
  return location;
}

/* CUDA 12's names for the forms that CUDA 13 made the only ones. */
#define cudaMemAdvise_v2 cudaMemAdvise
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync

#ifndef __cplusplus

/* C has no overloads, so the forms that CUDA 13 removed are chosen by an argument's type. */
static __inline__ cudaError_t __heddleAdviseDevice(const void* pointer, size_t bytes,
                                                   enum cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(pointer, bytes, advice, __heddleLocationOf(device));
}

static __inline__ cudaError_t __heddlePrefetchToDevice(const void* pointer, size_t bytes,
                                                       int device, cudaStream_t stream) {
  return cudaMemPrefetchAsync(pointer, bytes, __heddleLocationOf(device), 0, stream);
}

#define __HEDDLE_BY_LOCATION(current, old, ...) \
  (__extension__ _Generic((__VA_ARGS__), struct cudaMemLocation: current, default: old))
#define cudaMemAdvise(pointer, bytes, advice, ...)                                               \
  __HEDDLE_BY_LOCATION(cudaMemAdvise, __heddleAdviseDevice, __VA_ARGS__)(pointer, bytes, advice, \
                                                                         __VA_ARGS__)
#define cudaMemPrefetchAsync(pointer, bytes, where, ...)                                      \
  __HEDDLE_BY_LOCATION(cudaMemPrefetchAsync, __heddlePrefetchToDevice, where)(pointer, bytes, \
                                                                              where, __VA_ARGS__)

#else

/* These may be included inside extern "C". They are static because their callees depend on
   CUDA_API_PER_THREAD_DEFAULT_STREAM, which may differ between the files of one program. */
extern "C++" {

/* Forms that CUDA 13 removed. */

static inline cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                                        int device) {
  return cudaMemAdvise(pointer, bytes, advice, __heddleLocationOf(device));
}

static inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                               cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(pointer, bytes, __heddleLocationOf(device), 0, stream);
}

/* Events and allocation. */

static inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned int flags) {
  return cudaEventCreateWithFlags(event, flags);
}

template <class T>
static inline __HEDDLE_IN_KERNELS cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  return ::cudaMalloc((void**)(void*)pointer, bytes);
}

template <class T>
static inline cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return ::cudaMallocPitch((void**)(void*)pointer, pitch, width, height);
}

template <class T>
static inline cudaError_t cudaMallocManaged(T** pointer, size_t bytes,
                                            unsigned int flags = cudaMemAttachGlobal) {
  return ::cudaMallocManaged((void**)(void*)pointer, bytes, flags);
}

template <class T>
static inline cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned int flags) {
  return ::cudaHostAlloc((void**)(void*)pointer, bytes, flags);
}

template <class T>
static inline cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned int flags = 0) {
  return ::cudaHostAlloc((void**)(void*)pointer, bytes, flags);
}

template <class T>
static inline cudaError_t cudaHostGetDevicePointer(T** mapped, void* host, unsigned int flags) {
  return ::cudaHostGetDevicePointer((void**)(void*)mapped, host, flags);
}

template <class T>
static inline cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaStream_t stream) {
  return ::cudaMallocAsync((void**)(void*)pointer, bytes, stream);
}

template <class T>
static inline cudaError_t cudaMallocFromPoolAsync(T** pointer, size_t bytes, cudaMemPool_t pool,
                                                  cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void**)(void*)pointer, bytes, pool, stream);
}

template <class T>
static inline cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaMemPool_t pool,
                                          cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void**)(void*)pointer, bytes, pool, stream);
}

template <class T>
static inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T* pointer,
                                                   size_t bytes = 0,
                                                   unsigned int flags = cudaMemAttachSingle) {
  return ::cudaStreamAttachMemAsync(stream, (void*)pointer, bytes, flags);
}

/* Variables. */

template <class T>
static inline cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  return ::cudaGetSymbolAddress(address, (const void*)&symbol);
}

template <class T>
static inline cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  return ::cudaGetSymbolSize(bytes, (const void*)&symbol);
}

template <class T>
static inline cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes,
                                             size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol((const void*)&symbol, from, bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes,
                                                  size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                  cudaStream_t stream = 0) {
  return ::cudaMemcpyToSymbolAsync((const void*)&symbol, from, bytes, offset, kind, stream);
}

template <class T>
static inline cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(to, (const void*)&symbol, bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes,
                                                    size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                    cudaStream_t stream = 0) {
  return ::cudaMemcpyFromSymbolAsync(to, (const void*)&symbol, bytes, offset, kind, stream);
}

/* Kernels. */

template <class T>
static inline cudaError_t cudaLaunchKernel(T* kernel, dim3 grid, dim3 block, void** arguments,
                                           size_t sharedBytes = 0, cudaStream_t stream = 0) {
  return ::cudaLaunchKernel((const void*)kernel, grid, block, arguments, sharedBytes, stream);
}

template <class T>
static inline cudaError_t cudaLaunchCooperativeKernel(T* kernel, dim3 grid, dim3 block,
                                                      void** arguments, size_t sharedBytes = 0,
                                                      cudaStream_t stream = 0) {
  return ::cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, sharedBytes,
                                       stream);
}

#if __cplusplus >= 201103L
template <class... Parameters>
struct __HeddleLauncher {
  static void* addressOf(const volatile void* argument) { return const_cast<void*>(argument); }

  /* Taking the arguments by value converts each to its parameter's type. */
  static cudaError_t launch(decltype(&cudaLaunchKernelExC) entry, const cudaLaunchConfig_t* config,
                            const void* kernel, Parameters... arguments) {
    void* pointers[] = {addressOf(__builtin_addressof(arguments))..., nullptr};
    return entry(config, kernel, pointers);
  }
};

template <class... Parameters, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config,
                                             void (*kernel)(Parameters...),
                                             Arguments&&... arguments) {
  return __HeddleLauncher<Parameters...>::launch(cudaLaunchKernelExC, config, (const void*)kernel,
                                                 static_cast<Arguments&&>(arguments)...);
}
#endif

template <class T>
static inline __HEDDLE_IN_KERNELS cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes,
                                                                    T* kernel) {
  return ::cudaFuncGetAttributes(attributes, (const void*)kernel);
}

template <class T>
static inline cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
  return ::cudaFuncSetAttribute((const void*)kernel, attribute, value);
}

template <class T>
static inline cudaError_t cudaFuncSetCacheConfig(T* kernel, cudaFuncCache config) {
  return ::cudaFuncSetCacheConfig((const void*)kernel, config);
}

template <class T>
static inline cudaError_t cudaFuncSetSharedMemConfig(T* kernel, cudaSharedMemConfig config) {
  return ::cudaFuncSetSharedMemConfig((const void*)kernel, config);
}

template <class T>
static inline cudaError_t cudaGetKernel(cudaKernel_t* handle, T* kernel) {
  return ::cudaGetKernel(handle, (const void*)kernel);
}

template <class T>
static inline cudaError_t cudaFuncGetName(const char** name, T* kernel) {
  return ::cudaFuncGetName(name, (const void*)kernel);
}

} /* extern "C++" */

#include "heddle/occupancy.h"
#if __cplusplus >= 201103L
#include "heddle/graph_overloads.h"
#endif

#endif
#endif
