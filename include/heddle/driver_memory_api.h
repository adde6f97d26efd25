/* The driver API's functions for memory. Part of cuda.h. */
#ifndef HEDDLE_DRIVER_MEMORY_API_H
#define HEDDLE_DRIVER_MEMORY_API_H

/* Allocation. */
__HEDDLE_DRIVER_API_V2(cuMemAlloc, CUdeviceptr* address, size_t bytes);
__HEDDLE_DRIVER_API_V2(cuMemAllocPitch, CUdeviceptr* address, size_t* pitch, size_t rowBytes,
                       size_t rows, unsigned int elementBytes);
__HEDDLE_DRIVER_API(cuMemAllocManaged, CUdeviceptr* address, size_t bytes, unsigned int flags);
__HEDDLE_DRIVER_API_V2(cuMemFree, CUdeviceptr address);
__HEDDLE_DRIVER_API_V2(cuMemAllocHost, void** pointer, size_t bytes);
__HEDDLE_DRIVER_API(cuMemHostAlloc, void** pointer, size_t bytes, unsigned int flags);
__HEDDLE_DRIVER_API(cuMemFreeHost, void* pointer);
__HEDDLE_DRIVER_API_V2(cuMemHostRegister, void* pointer, size_t bytes, unsigned int flags);
__HEDDLE_DRIVER_API(cuMemHostUnregister, void* pointer);
__HEDDLE_DRIVER_API_V2(cuMemHostGetDevicePointer, CUdeviceptr* mapped, void* host,
                       unsigned int flags);
__HEDDLE_DRIVER_API(cuMemHostGetFlags, unsigned int* flags, void* host);
__HEDDLE_DRIVER_API_V2(cuMemGetInfo, size_t* freeBytes, size_t* totalBytes);
__HEDDLE_DRIVER_API_V2(cuMemGetAddressRange, CUdeviceptr* base, size_t* bytes, CUdeviceptr address);
__HEDDLE_DRIVER_API(cuPointerGetAttribute, void* value, CUpointer_attribute attribute,
                    CUdeviceptr address);
__HEDDLE_DRIVER_API(cuPointerGetAttributes, unsigned int count, CUpointer_attribute* attributes,
                    void** values, CUdeviceptr address);
__HEDDLE_DRIVER_API(cuPointerSetAttribute, const void* value, CUpointer_attribute attribute,
                    CUdeviceptr address);

/* Allocation in stream order. */
__HEDDLE_DRIVER_STREAM_API(cuMemAllocAsync, CUdeviceptr* address, size_t bytes, CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuMemAllocFromPoolAsync, CUdeviceptr* address, size_t bytes,
                           CUmemoryPool pool, CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuMemFreeAsync, CUdeviceptr address, CUstream stream);
__HEDDLE_DRIVER_API(cuDeviceGetDefaultMemPool, CUmemoryPool* pool, CUdevice device);
__HEDDLE_DRIVER_API(cuMemGetDefaultMemPool, CUmemoryPool* pool, CUmemLocation* location,
                    CUmemAllocationType type);
__HEDDLE_DRIVER_API(cuDeviceGetMemPool, CUmemoryPool* pool, CUdevice device);
__HEDDLE_DRIVER_API(cuDeviceSetMemPool, CUdevice device, CUmemoryPool pool);
__HEDDLE_DRIVER_API(cuMemPoolCreate, CUmemoryPool* pool, const CUmemPoolProps* properties);
__HEDDLE_DRIVER_API(cuMemPoolDestroy, CUmemoryPool pool);
__HEDDLE_DRIVER_API(cuMemPoolTrimTo, CUmemoryPool pool, size_t keptBytes);
__HEDDLE_DRIVER_API(cuMemPoolGetAttribute, CUmemoryPool pool, CUmemPool_attribute attribute,
                    void* value);
__HEDDLE_DRIVER_API(cuMemPoolSetAttribute, CUmemoryPool pool, CUmemPool_attribute attribute,
                    void* value);
__HEDDLE_DRIVER_API(cuMemPoolGetAccess, CUmemAccess_flags* flags, CUmemoryPool pool,
                    CUmemLocation* location);
__HEDDLE_DRIVER_API(cuMemPoolSetAccess, CUmemoryPool pool, const CUmemAccessDesc* grants,
                    size_t count);

/* Hints about managed memory. */
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_NAME, cuMemAdvise, CUdeviceptr address, size_t bytes,
                           CUmem_advise advice, CUdevice device);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_NAME, cuMemAdvise, _v2, CUdeviceptr address,
                            size_t bytes, CUmem_advise advice, CUmemLocation location);
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_STREAM_NAME, cuMemPrefetchAsync, CUdeviceptr address,
                           size_t bytes, CUdevice device, CUstream stream);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_STREAM_NAME, cuMemPrefetchAsync, _v2,
                            CUdeviceptr address, size_t bytes, CUmemLocation location,
                            unsigned int flags, CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuStreamAttachMemAsync, CUstream stream, CUdeviceptr address,
                           size_t bytes, unsigned int flags);

/* Virtual memory. */
__HEDDLE_DRIVER_API(cuMemGetAllocationGranularity, size_t* bytes,
                    const CUmemAllocationProp* properties, CUmemAllocationGranularity_flags option);
__HEDDLE_DRIVER_API(cuMemAddressReserve, CUdeviceptr* address, size_t bytes, size_t alignment,
                    CUdeviceptr wanted, unsigned long long flags);
__HEDDLE_DRIVER_API(cuMemAddressFree, CUdeviceptr address, size_t bytes);
__HEDDLE_DRIVER_API(cuMemCreate, CUmemGenericAllocationHandle* memory, size_t bytes,
                    const CUmemAllocationProp* properties, unsigned long long flags);
__HEDDLE_DRIVER_API(cuMemRelease, CUmemGenericAllocationHandle memory);
__HEDDLE_DRIVER_API(cuMemRetainAllocationHandle, CUmemGenericAllocationHandle* memory,
                    void* address);
__HEDDLE_DRIVER_API(cuMemGetAllocationPropertiesFromHandle, CUmemAllocationProp* properties,
                    CUmemGenericAllocationHandle memory);
__HEDDLE_DRIVER_API(cuMemMap, CUdeviceptr address, size_t bytes, size_t offset,
                    CUmemGenericAllocationHandle memory, unsigned long long flags);
__HEDDLE_DRIVER_API(cuMemUnmap, CUdeviceptr address, size_t bytes);
__HEDDLE_DRIVER_API(cuMemSetAccess, CUdeviceptr address, size_t bytes,
                    const CUmemAccessDesc* grants, size_t count);
__HEDDLE_DRIVER_API(cuMemGetAccess, unsigned long long* flags, const CUmemLocation* location,
                    CUdeviceptr address);
__HEDDLE_DRIVER_API(cuMemExportToShareableHandle, void* shareable,
                    CUmemGenericAllocationHandle memory, CUmemAllocationHandleType type,
                    unsigned long long flags);
__HEDDLE_DRIVER_API(cuMemImportFromShareableHandle, CUmemGenericAllocationHandle* memory,
                    void* shareable, CUmemAllocationHandleType type);

/* Sharing between processes. */
__HEDDLE_DRIVER_API(cuIpcGetMemHandle, CUipcMemHandle* handle, CUdeviceptr address);
__HEDDLE_DRIVER_API_V2(cuIpcOpenMemHandle, CUdeviceptr* address, CUipcMemHandle handle,
                       unsigned int flags);
__HEDDLE_DRIVER_API(cuIpcCloseMemHandle, CUdeviceptr address);
__HEDDLE_DRIVER_API(cuIpcGetEventHandle, CUipcEventHandle* handle, CUevent event);
__HEDDLE_DRIVER_API(cuIpcOpenEventHandle, CUevent* event, CUipcEventHandle handle);
__HEDDLE_DRIVER_API(cuMemPoolExportToShareableHandle, void* shareable, CUmemoryPool pool,
                    CUmemAllocationHandleType type, unsigned long long flags);
__HEDDLE_DRIVER_API(cuMemPoolImportFromShareableHandle, CUmemoryPool* pool, void* shareable,
                    CUmemAllocationHandleType type, unsigned long long flags);
__HEDDLE_DRIVER_API(cuMemPoolExportPointer, CUmemPoolPtrExportData* data, CUdeviceptr address);
__HEDDLE_DRIVER_API(cuMemPoolImportPointer, CUdeviceptr* address, CUmemoryPool pool,
                    CUmemPoolPtrExportData* data);

/* Copies. */
__HEDDLE_DRIVER_STREAM_API(cuMemcpy, CUdeviceptr to, CUdeviceptr from, size_t bytes);
__HEDDLE_DRIVER_STREAM_API(cuMemcpyAsync, CUdeviceptr to, CUdeviceptr from, size_t bytes,
                           CUstream stream);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyHtoD, CUdeviceptr to, const void* from, size_t bytes);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyHtoDAsync, CUdeviceptr to, const void* from, size_t bytes,
                              CUstream stream);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyDtoH, void* to, CUdeviceptr from, size_t bytes);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyDtoHAsync, void* to, CUdeviceptr from, size_t bytes,
                              CUstream stream);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyDtoD, CUdeviceptr to, CUdeviceptr from, size_t bytes);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyDtoDAsync, CUdeviceptr to, CUdeviceptr from, size_t bytes,
                              CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuMemcpyPeer, CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
                           CUcontext fromContext, size_t bytes);
__HEDDLE_DRIVER_STREAM_API(cuMemcpyPeerAsync, CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
                           CUcontext fromContext, size_t bytes, CUstream stream);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpy2D, const CUDA_MEMCPY2D* copy);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpy2DUnaligned, const CUDA_MEMCPY2D* copy);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpy2DAsync, const CUDA_MEMCPY2D* copy, CUstream stream);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpy3D, const CUDA_MEMCPY3D* copy);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpy3DAsync, const CUDA_MEMCPY3D* copy, CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuMemcpy3DPeer, const CUDA_MEMCPY3D_PEER* copy);
__HEDDLE_DRIVER_STREAM_API(cuMemcpy3DPeerAsync, const CUDA_MEMCPY3D_PEER* copy, CUstream stream);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyBatchAsync, CUdeviceptr* to, CUdeviceptr* from, size_t* sizes,
                              size_t count, CUmemcpyAttributes* attributes, size_t* firstCopies,
                              size_t attributeCount, CUstream stream);

/* Fills. Their sizes count elements. */
__HEDDLE_DRIVER_STREAM_API_V2(cuMemsetD8, CUdeviceptr to, unsigned char value, size_t count);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemsetD16, CUdeviceptr to, unsigned short value, size_t count);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemsetD32, CUdeviceptr to, unsigned int value, size_t count);
__HEDDLE_DRIVER_STREAM_API(cuMemsetD8Async, CUdeviceptr to, unsigned char value, size_t count,
                           CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuMemsetD16Async, CUdeviceptr to, unsigned short value, size_t count,
                           CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuMemsetD32Async, CUdeviceptr to, unsigned int value, size_t count,
                           CUstream stream);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemsetD2D8, CUdeviceptr to, size_t pitch, unsigned char value,
                              size_t count, size_t rows);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemsetD2D16, CUdeviceptr to, size_t pitch, unsigned short value,
                              size_t count, size_t rows);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemsetD2D32, CUdeviceptr to, size_t pitch, unsigned int value,
                              size_t count, size_t rows);
__HEDDLE_DRIVER_STREAM_API(cuMemsetD2D8Async, CUdeviceptr to, size_t pitch, unsigned char value,
                           size_t count, size_t rows, CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuMemsetD2D16Async, CUdeviceptr to, size_t pitch, unsigned short value,
                           size_t count, size_t rows, CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuMemsetD2D32Async, CUdeviceptr to, size_t pitch, unsigned int value,
                           size_t count, size_t rows, CUstream stream);

#endif
