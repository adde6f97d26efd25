/* The functions of the CUDA runtime API, valid as C and as C++. What is not declared here is not
   supported, so a program that needs it fails to compile with the function's name. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "driver_types.h"

#define CUDART_VERSION 13000

#ifdef __cplusplus
#define __HEDDLE_OR(value) = value
#else
#define __HEDDLE_OR(value)
#endif

/* A function that uses the default stream has a twin for which that is cudaStreamPerThread. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __HEDDLE_STREAM_API(name, ...) \
  __HEDDLE_API cudaError_t name(__VA_ARGS__) __asm__(#name "_ptsz")
#else
#define __HEDDLE_STREAM_API(name, ...) __HEDDLE_API cudaError_t name(__VA_ARGS__)
#endif

/* With -rdc=true, kernels can call these too. They are no overloads, so that a program can still
   pass cudaFree to a template. */
#if defined(__CUDA__) && defined(__CUDACC_RDC__)
#define __HEDDLE_IN_KERNELS __host__ __device__
#else
#define __HEDDLE_IN_KERNELS
#endif

/* Errors and versions. */
__HEDDLE_API cudaError_t cudaGetLastError(void) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaPeekAtLastError(void) __HEDDLE_IN_KERNELS;
__HEDDLE_API const char* cudaGetErrorName(cudaError_t error) __HEDDLE_IN_KERNELS;
__HEDDLE_API const char* cudaGetErrorString(cudaError_t error) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaDriverGetVersion(int* version);
__HEDDLE_API cudaError_t cudaRuntimeGetVersion(int* version) __HEDDLE_IN_KERNELS;

/* Devices. */
__HEDDLE_API cudaError_t cudaGetDeviceCount(int* count) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaGetDevice(int* device) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaSetDevice(int device);
__HEDDLE_API cudaError_t cudaInitDevice(int device, unsigned int deviceFlags, unsigned int flags);
__HEDDLE_API cudaError_t cudaChooseDevice(int* device, const struct cudaDeviceProp* wanted);
__HEDDLE_API cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device);
__HEDDLE_API cudaError_t cudaDeviceGetAttribute(int* value, enum cudaDeviceAttr attribute,
                                                int device) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device);
__HEDDLE_API cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text);
__HEDDLE_API cudaError_t cudaGetDeviceFlags(unsigned int* flags);
__HEDDLE_API cudaError_t cudaSetDeviceFlags(unsigned int flags);
__HEDDLE_API cudaError_t cudaDeviceSynchronize(void) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaDeviceReset(void);
__HEDDLE_API cudaError_t cudaDeviceGetLimit(size_t* value,
                                            enum cudaLimit limit) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value);
__HEDDLE_API cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache* config) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config);
__HEDDLE_API cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig* config)
    __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config);
__HEDDLE_API cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
__HEDDLE_API cudaError_t cudaCtxResetPersistingL2Cache(void);

/* Older names for some of those, which CUDA 13 removed. */
__HEDDLE_API cudaError_t cudaThreadSynchronize(void);
__HEDDLE_API cudaError_t cudaThreadExit(void);
__HEDDLE_API cudaError_t cudaThreadGetLimit(size_t* value, enum cudaLimit limit);
__HEDDLE_API cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value);
__HEDDLE_API cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache* config);
__HEDDLE_API cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config);

/* Peers. */
__HEDDLE_API cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer);
__HEDDLE_API cudaError_t cudaDeviceGetP2PAttribute(int* value, enum cudaDeviceP2PAttr attribute,
                                                   int device, int peer);
__HEDDLE_API cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags);
__HEDDLE_API cudaError_t cudaDeviceDisablePeerAccess(int peer);

/* Streams. */
__HEDDLE_API cudaError_t cudaStreamCreate(cudaStream_t* stream);
__HEDDLE_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream,
                                                   unsigned int flags) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned int flags,
                                                      int priority);
__HEDDLE_API cudaError_t cudaStreamDestroy(cudaStream_t stream) __HEDDLE_IN_KERNELS;
__HEDDLE_STREAM_API(cudaStreamSynchronize, cudaStream_t stream);
__HEDDLE_STREAM_API(cudaStreamQuery, cudaStream_t stream);
__HEDDLE_STREAM_API(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event,
                    unsigned int flags __HEDDLE_OR(0))
__HEDDLE_IN_KERNELS;
__HEDDLE_STREAM_API(cudaStreamAddCallback, cudaStream_t stream, cudaStreamCallback_t callback,
                    void* userData, unsigned int flags);
__HEDDLE_STREAM_API(cudaLaunchHostFunc, cudaStream_t stream, cudaHostFn_t function, void* userData);
__HEDDLE_STREAM_API(cudaStreamGetFlags, cudaStream_t stream, unsigned int* flags);
__HEDDLE_STREAM_API(cudaStreamGetPriority, cudaStream_t stream, int* priority);
__HEDDLE_STREAM_API(cudaStreamGetDevice, cudaStream_t stream, int* device);
__HEDDLE_STREAM_API(cudaStreamGetId, cudaStream_t stream, unsigned long long* id);
__HEDDLE_STREAM_API(cudaStreamGetAttribute, cudaStream_t stream, cudaStreamAttrID attribute,
                    cudaStreamAttrValue* value);
__HEDDLE_STREAM_API(cudaStreamSetAttribute, cudaStream_t stream, cudaStreamAttrID attribute,
                    const cudaStreamAttrValue* value);
__HEDDLE_STREAM_API(cudaStreamCopyAttributes, cudaStream_t to, cudaStream_t from);

/* Events. */
__HEDDLE_API cudaError_t cudaEventCreate(cudaEvent_t* event);
__HEDDLE_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event,
                                                  unsigned int flags) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaEventDestroy(cudaEvent_t event) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaEventSynchronize(cudaEvent_t event);
__HEDDLE_API cudaError_t cudaEventQuery(cudaEvent_t event);
__HEDDLE_API cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start,
                                              cudaEvent_t end);
__HEDDLE_STREAM_API(cudaEventRecord, cudaEvent_t event, cudaStream_t stream __HEDDLE_OR(0))
__HEDDLE_IN_KERNELS;
__HEDDLE_STREAM_API(cudaEventRecordWithFlags, cudaEvent_t event, cudaStream_t stream __HEDDLE_OR(0),
                    unsigned int flags __HEDDLE_OR(0))
__HEDDLE_IN_KERNELS;

/* Allocation. */
__HEDDLE_API cudaError_t cudaMalloc(void** pointer, size_t bytes) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width,
                                         size_t height);
__HEDDLE_API cudaError_t cudaMalloc3D(struct cudaPitchedPtr* pointer, struct cudaExtent extent);
__HEDDLE_API cudaError_t cudaMallocManaged(void** pointer, size_t bytes,
                                           unsigned int flags __HEDDLE_OR(cudaMemAttachGlobal));
__HEDDLE_API cudaError_t cudaFree(void* pointer) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaMallocHost(void** pointer, size_t bytes);
__HEDDLE_API cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned int flags);
__HEDDLE_API cudaError_t cudaFreeHost(void* pointer);
__HEDDLE_API cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned int flags);
__HEDDLE_API cudaError_t cudaHostUnregister(void* pointer);
__HEDDLE_API cudaError_t cudaHostGetDevicePointer(void** mapped, void* host, unsigned int flags);
__HEDDLE_API cudaError_t cudaHostGetFlags(unsigned int* flags, void* host);
__HEDDLE_API cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes);
__HEDDLE_API cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes* attributes,
                                                  const void* pointer);

/* Allocation in stream order. */
__HEDDLE_STREAM_API(cudaMallocAsync, void** pointer, size_t bytes, cudaStream_t stream);
__HEDDLE_STREAM_API(cudaMallocFromPoolAsync, void** pointer, size_t bytes, cudaMemPool_t pool,
                    cudaStream_t stream);
__HEDDLE_STREAM_API(cudaFreeAsync, void* pointer, cudaStream_t stream);
__HEDDLE_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device);
__HEDDLE_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device);
__HEDDLE_API cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
__HEDDLE_API cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool,
                                           const struct cudaMemPoolProps* properties);
__HEDDLE_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
__HEDDLE_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keptBytes);
__HEDDLE_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                                 void* value);
__HEDDLE_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                                 void* value);
__HEDDLE_API cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                              struct cudaMemLocation* location);
__HEDDLE_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool,
                                              const struct cudaMemAccessDesc* grants, size_t count);

/* Hints about managed memory. cuda_runtime.h adds the older forms, which take a device's number. */
__HEDDLE_API cudaError_t cudaMemAdvise(const void* pointer, size_t bytes,
                                       enum cudaMemoryAdvise advice,
                                       struct cudaMemLocation location);
__HEDDLE_STREAM_API(cudaMemPrefetchAsync, const void* pointer, size_t bytes,
                    struct cudaMemLocation location, unsigned int flags,
                    cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAM_API(cudaStreamAttachMemAsync, cudaStream_t stream, void* pointer,
                    size_t bytes __HEDDLE_OR(0),
                    unsigned int flags __HEDDLE_OR(cudaMemAttachSingle));

/* Copies. */
__HEDDLE_STREAM_API(cudaMemcpy, void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind);
__HEDDLE_STREAM_API(cudaMemcpyAsync, void* to, const void* from, size_t bytes,
                    enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0))
__HEDDLE_IN_KERNELS;
__HEDDLE_STREAM_API(cudaMemcpy2D, void* to, size_t toPitch, const void* from, size_t fromPitch,
                    size_t width, size_t height, enum cudaMemcpyKind kind);
__HEDDLE_STREAM_API(cudaMemcpy2DAsync, void* to, size_t toPitch, const void* from, size_t fromPitch,
                    size_t width, size_t height, enum cudaMemcpyKind kind,
                    cudaStream_t stream __HEDDLE_OR(0))
__HEDDLE_IN_KERNELS;
__HEDDLE_STREAM_API(cudaMemcpy3D, const struct cudaMemcpy3DParms* copy);
__HEDDLE_STREAM_API(cudaMemcpy3DAsync, const struct cudaMemcpy3DParms* copy,
                    cudaStream_t stream __HEDDLE_OR(0))
__HEDDLE_IN_KERNELS;
__HEDDLE_STREAM_API(cudaMemcpyPeer, void* to, int toDevice, const void* from, int fromDevice,
                    size_t bytes);
__HEDDLE_STREAM_API(cudaMemcpyPeerAsync, void* to, int toDevice, const void* from, int fromDevice,
                    size_t bytes, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAM_API(cudaMemcpy3DPeer, const struct cudaMemcpy3DPeerParms* copy);
__HEDDLE_STREAM_API(cudaMemcpy3DPeerAsync, const struct cudaMemcpy3DPeerParms* copy,
                    cudaStream_t stream __HEDDLE_OR(0));

/* Fills. */
__HEDDLE_STREAM_API(cudaMemset, void* to, int value, size_t bytes);
__HEDDLE_STREAM_API(cudaMemsetAsync, void* to, int value, size_t bytes,
                    cudaStream_t stream __HEDDLE_OR(0))
__HEDDLE_IN_KERNELS;
__HEDDLE_STREAM_API(cudaMemset2D, void* to, size_t pitch, int value, size_t width, size_t height);
__HEDDLE_STREAM_API(cudaMemset2DAsync, void* to, size_t pitch, int value, size_t width,
                    size_t height, cudaStream_t stream __HEDDLE_OR(0))
__HEDDLE_IN_KERNELS;
__HEDDLE_STREAM_API(cudaMemset3D, struct cudaPitchedPtr to, int value, struct cudaExtent extent);
__HEDDLE_STREAM_API(cudaMemset3DAsync, struct cudaPitchedPtr to, int value,
                    struct cudaExtent extent, cudaStream_t stream __HEDDLE_OR(0))
__HEDDLE_IN_KERNELS;

/* __device__, __constant__ and __managed__ variables. */
__HEDDLE_API cudaError_t cudaGetSymbolAddress(void** address, const void* symbol);
__HEDDLE_API cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol);
__HEDDLE_STREAM_API(cudaMemcpyToSymbol, const void* symbol, const void* from, size_t bytes,
                    size_t offset __HEDDLE_OR(0),
                    enum cudaMemcpyKind kind __HEDDLE_OR(cudaMemcpyHostToDevice));
__HEDDLE_STREAM_API(cudaMemcpyToSymbolAsync, const void* symbol, const void* from, size_t bytes,
                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAM_API(cudaMemcpyFromSymbol, void* to, const void* symbol, size_t bytes,
                    size_t offset __HEDDLE_OR(0),
                    enum cudaMemcpyKind kind __HEDDLE_OR(cudaMemcpyDeviceToHost));
__HEDDLE_STREAM_API(cudaMemcpyFromSymbolAsync, void* to, const void* symbol, size_t bytes,
                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0));

/* Kernels. */
__HEDDLE_STREAM_API(cudaLaunchKernel, const void* kernel, dim3 grid, dim3 block, void** arguments,
                    size_t sharedBytes, cudaStream_t stream);
__HEDDLE_STREAM_API(cudaLaunchCooperativeKernel, const void* kernel, dim3 grid, dim3 block,
                    void** arguments, size_t sharedBytes, cudaStream_t stream);
__HEDDLE_STREAM_API(cudaLaunchKernelExC, const cudaLaunchConfig_t* config, const void* kernel,
                    void** arguments);
__HEDDLE_API cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes* attributes,
                                               const void* kernel) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaFuncSetAttribute(const void* kernel, enum cudaFuncAttribute attribute,
                                              int value);
__HEDDLE_API cudaError_t cudaFuncSetCacheConfig(const void* kernel, enum cudaFuncCache config);
__HEDDLE_API cudaError_t cudaFuncSetSharedMemConfig(const void* kernel,
                                                    enum cudaSharedMemConfig config);
__HEDDLE_API cudaError_t cudaFuncGetName(const char** name, const void* kernel);
__HEDDLE_API cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset,
                                              size_t* bytes);
__HEDDLE_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int* blocks, const void* kernel, int blockSize, size_t sharedBytes) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* kernel, int blockSize, size_t sharedBytes,
    unsigned int flags) __HEDDLE_IN_KERNELS;
__HEDDLE_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes,
                                                                   const void* kernel, int blocks,
                                                                   int blockSize);

/* The compiler turns kernel<<<...>>>() into a call of this, and then of the kernel's host stub. */
__HEDDLE_STREAM_API(__cudaPushCallConfiguration, dim3 grid, dim3 block,
                    size_t sharedBytes __HEDDLE_OR(0), cudaStream_t stream __HEDDLE_OR(0));

#include "heddle/device_runtime.h"
#include "heddle/graph_api.h"
#include "heddle/ipc_api.h"
#include "heddle/library_api.h"
#include "heddle/texture_api.h"

#endif
