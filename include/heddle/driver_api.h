/* The driver API's functions for devices, contexts, kernels and streams. Part of cuda.h. */
#ifndef HEDDLE_DRIVER_API_H
#define HEDDLE_DRIVER_API_H

/* Errors, versions and entry points. */
__HEDDLE_DRIVER_API(cuGetErrorName, CUresult error, const char** name);
__HEDDLE_DRIVER_API(cuGetErrorString, CUresult error, const char** text);
__HEDDLE_DRIVER_API(cuInit, unsigned int flags);
__HEDDLE_DRIVER_API(cuDriverGetVersion, int* version);
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_STREAM_NAME, cuGetProcAddress, const char* name,
                           void** function, int version, cuuint64_t flags);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_STREAM_NAME, cuGetProcAddress, _v2, const char* name,
                            void** function, int version, cuuint64_t flags,
                            CUdriverProcAddressQueryResult* status);
__HEDDLE_DRIVER_API(cuProfilerStart, void);
__HEDDLE_DRIVER_API(cuProfilerStop, void);

/* Devices. */
__HEDDLE_DRIVER_API(cuDeviceGet, CUdevice* device, int number);
__HEDDLE_DRIVER_API(cuDeviceGetCount, int* count);
__HEDDLE_DRIVER_API(cuDeviceGetName, char* name, int length, CUdevice device);
__HEDDLE_DRIVER_API_V2(cuDeviceGetUuid, CUuuid* uuid, CUdevice device);
__HEDDLE_DRIVER_API_V2(cuDeviceTotalMem, size_t* bytes, CUdevice device);
__HEDDLE_DRIVER_API(cuDeviceGetAttribute, int* value, CUdevice_attribute attribute,
                    CUdevice device);
__HEDDLE_DRIVER_API(cuDeviceGetProperties, CUdevprop* properties, CUdevice device);
__HEDDLE_DRIVER_API(cuDeviceComputeCapability, int* major, int* minor, CUdevice device);
__HEDDLE_DRIVER_API(cuDeviceGetPCIBusId, char* text, int length, CUdevice device);
__HEDDLE_DRIVER_API(cuDeviceGetByPCIBusId, CUdevice* device, const char* text);
__HEDDLE_DRIVER_API(cuDeviceCanAccessPeer, int* can, CUdevice device, CUdevice peer);
__HEDDLE_DRIVER_API(cuDeviceGetP2PAttribute, int* value, CUdevice_P2PAttribute attribute,
                    CUdevice device, CUdevice peer);

/* Contexts. */
__HEDDLE_DRIVER_API(cuDevicePrimaryCtxRetain, CUcontext* context, CUdevice device);
__HEDDLE_DRIVER_API_V2(cuDevicePrimaryCtxRelease, CUdevice device);
__HEDDLE_DRIVER_API_V2(cuDevicePrimaryCtxReset, CUdevice device);
__HEDDLE_DRIVER_API_V2(cuDevicePrimaryCtxSetFlags, CUdevice device, unsigned int flags);
__HEDDLE_DRIVER_API(cuDevicePrimaryCtxGetState, CUdevice device, unsigned int* flags, int* active);
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_NAME, cuCtxCreate, CUcontext* context,
                           unsigned int flags, CUdevice device);
__HEDDLE_DRIVER_API(cuCtxCreate_v2, CUcontext* context, unsigned int flags, CUdevice device);
__HEDDLE_DRIVER_API(cuCtxCreate_v3, CUcontext* context, CUexecAffinityParam* affinities, int count,
                    unsigned int flags, CUdevice device);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_NAME, cuCtxCreate, _v4, CUcontext* context,
                            CUctxCreateParams* parameters, unsigned int flags, CUdevice device);
__HEDDLE_DRIVER_API_V2(cuCtxDestroy, CUcontext context);
__HEDDLE_DRIVER_API(cuCtxAttach, CUcontext* context, unsigned int flags);
__HEDDLE_DRIVER_API(cuCtxDetach, CUcontext context);
__HEDDLE_DRIVER_API_V2(cuCtxPushCurrent, CUcontext context);
__HEDDLE_DRIVER_API_V2(cuCtxPopCurrent, CUcontext* context);
__HEDDLE_DRIVER_API(cuCtxSetCurrent, CUcontext context);
__HEDDLE_DRIVER_API(cuCtxGetCurrent, CUcontext* context);
__HEDDLE_DRIVER_API(cuCtxGetDevice, CUdevice* device);
__HEDDLE_DRIVER_API(cuCtxGetDevice_v2, CUdevice* device, CUcontext context);
__HEDDLE_DRIVER_API(cuCtxSynchronize, void);
__HEDDLE_DRIVER_API(cuCtxSynchronize_v2, CUcontext context);
__HEDDLE_DRIVER_API(cuCtxGetFlags, unsigned int* flags);
__HEDDLE_DRIVER_API(cuCtxSetFlags, unsigned int flags);
__HEDDLE_DRIVER_API(cuCtxGetId, CUcontext context, unsigned long long* id);
__HEDDLE_DRIVER_API(cuCtxGetApiVersion, CUcontext context, unsigned int* version);
__HEDDLE_DRIVER_API(cuCtxGetLimit, size_t* value, CUlimit limit);
__HEDDLE_DRIVER_API(cuCtxSetLimit, CUlimit limit, size_t value);
__HEDDLE_DRIVER_API(cuCtxGetCacheConfig, CUfunc_cache* config);
__HEDDLE_DRIVER_API(cuCtxSetCacheConfig, CUfunc_cache config);
__HEDDLE_DRIVER_API(cuCtxGetSharedMemConfig, CUsharedconfig* config);
__HEDDLE_DRIVER_API(cuCtxSetSharedMemConfig, CUsharedconfig config);
__HEDDLE_DRIVER_API(cuCtxGetStreamPriorityRange, int* least, int* greatest);
__HEDDLE_DRIVER_API(cuCtxResetPersistingL2Cache, void);
__HEDDLE_DRIVER_API(cuCtxEnablePeerAccess, CUcontext peer, unsigned int flags);
__HEDDLE_DRIVER_API(cuCtxDisablePeerAccess, CUcontext peer);

/* Modules, which belong to one context. */
__HEDDLE_DRIVER_API(cuModuleLoad, CUmodule* module, const char* path);
__HEDDLE_DRIVER_API(cuModuleLoadData, CUmodule* module, const void* image);
__HEDDLE_DRIVER_API(cuModuleLoadDataEx, CUmodule* module, const void* image,
                    unsigned int optionCount, CUjit_option* options, void** values);
__HEDDLE_DRIVER_API(cuModuleLoadFatBinary, CUmodule* module, const void* image);
__HEDDLE_DRIVER_API(cuModuleUnload, CUmodule module);
__HEDDLE_DRIVER_API(cuModuleGetFunction, CUfunction* function, CUmodule module, const char* name);
__HEDDLE_DRIVER_API(cuModuleGetFunctionCount, unsigned int* count, CUmodule module);
__HEDDLE_DRIVER_API(cuModuleEnumerateFunctions, CUfunction* functions, unsigned int count,
                    CUmodule module);
__HEDDLE_DRIVER_API_V2(cuModuleGetGlobal, CUdeviceptr* address, size_t* bytes, CUmodule module,
                       const char* name);
__HEDDLE_DRIVER_API(cuModuleGetLoadingMode, CUmoduleLoadingMode* mode);

/* Libraries, which serve every context. */
__HEDDLE_DRIVER_API(cuLibraryLoadData, CUlibrary* library, const void* image,
                    CUjit_option* jitOptions, void** jitValues, unsigned int jitCount,
                    CUlibraryOption* options, void** values, unsigned int optionCount);
__HEDDLE_DRIVER_API(cuLibraryLoadFromFile, CUlibrary* library, const char* path,
                    CUjit_option* jitOptions, void** jitValues, unsigned int jitCount,
                    CUlibraryOption* options, void** values, unsigned int optionCount);
__HEDDLE_DRIVER_API(cuLibraryUnload, CUlibrary library);
__HEDDLE_DRIVER_API(cuLibraryGetKernel, CUkernel* kernel, CUlibrary library, const char* name);
__HEDDLE_DRIVER_API(cuLibraryGetKernelCount, unsigned int* count, CUlibrary library);
__HEDDLE_DRIVER_API(cuLibraryEnumerateKernels, CUkernel* kernels, unsigned int count,
                    CUlibrary library);
__HEDDLE_DRIVER_API(cuLibraryGetModule, CUmodule* module, CUlibrary library);
__HEDDLE_DRIVER_API(cuLibraryGetGlobal, CUdeviceptr* address, size_t* bytes, CUlibrary library,
                    const char* name);
__HEDDLE_DRIVER_API(cuLibraryGetManaged, CUdeviceptr* address, size_t* bytes, CUlibrary library,
                    const char* name);
__HEDDLE_DRIVER_API(cuKernelGetFunction, CUfunction* function, CUkernel kernel);
__HEDDLE_DRIVER_API(cuKernelGetLibrary, CUlibrary* library, CUkernel kernel);
__HEDDLE_DRIVER_API(cuKernelGetName, const char** name, CUkernel kernel);
__HEDDLE_DRIVER_API(cuKernelGetParamInfo, CUkernel kernel, size_t index, size_t* offset,
                    size_t* bytes);
__HEDDLE_DRIVER_API(cuKernelGetAttribute, int* value, CUfunction_attribute attribute,
                    CUkernel kernel, CUdevice device);
__HEDDLE_DRIVER_API(cuKernelSetAttribute, CUfunction_attribute attribute, int value,
                    CUkernel kernel, CUdevice device);
__HEDDLE_DRIVER_API(cuKernelSetCacheConfig, CUkernel kernel, CUfunc_cache config, CUdevice device);

/* Linking. */
__HEDDLE_DRIVER_API_V2(cuLinkCreate, unsigned int optionCount, CUjit_option* options, void** values,
                       CUlinkState* state);
__HEDDLE_DRIVER_API_V2(cuLinkAddData, CUlinkState state, CUjitInputType type, void* data,
                       size_t bytes, const char* name, unsigned int optionCount,
                       CUjit_option* options, void** values);
__HEDDLE_DRIVER_API_V2(cuLinkAddFile, CUlinkState state, CUjitInputType type, const char* path,
                       unsigned int optionCount, CUjit_option* options, void** values);
__HEDDLE_DRIVER_API(cuLinkComplete, CUlinkState state, void** image, size_t* bytes);
__HEDDLE_DRIVER_API(cuLinkDestroy, CUlinkState state);

/* Functions and occupancy. */
__HEDDLE_DRIVER_API(cuFuncGetAttribute, int* value, CUfunction_attribute attribute,
                    CUfunction function);
__HEDDLE_DRIVER_API(cuFuncSetAttribute, CUfunction function, CUfunction_attribute attribute,
                    int value);
__HEDDLE_DRIVER_API(cuFuncSetCacheConfig, CUfunction function, CUfunc_cache config);
__HEDDLE_DRIVER_API(cuFuncSetSharedMemConfig, CUfunction function, CUsharedconfig config);
__HEDDLE_DRIVER_API(cuFuncGetModule, CUmodule* module, CUfunction function);
__HEDDLE_DRIVER_API(cuFuncGetName, const char** name, CUfunction function);
__HEDDLE_DRIVER_API(cuFuncGetParamInfo, CUfunction function, size_t index, size_t* offset,
                    size_t* bytes);
__HEDDLE_DRIVER_API(cuFuncIsLoaded, CUfunctionLoadingState* state, CUfunction function);
__HEDDLE_DRIVER_API(cuFuncLoad, CUfunction function);
__HEDDLE_DRIVER_API(cuOccupancyMaxActiveBlocksPerMultiprocessor, int* blocks, CUfunction function,
                    int blockSize, size_t sharedBytes);
__HEDDLE_DRIVER_API(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int* blocks,
                    CUfunction function, int blockSize, size_t sharedBytes, unsigned int flags);
__HEDDLE_DRIVER_API(cuOccupancyMaxPotentialBlockSize, int* minGridSize, int* blockSize,
                    CUfunction function, CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes,
                    int blockSizeLimit);
__HEDDLE_DRIVER_API(cuOccupancyMaxPotentialBlockSizeWithFlags, int* minGridSize, int* blockSize,
                    CUfunction function, CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes,
                    int blockSizeLimit, unsigned int flags);
__HEDDLE_DRIVER_API(cuOccupancyAvailableDynamicSMemPerBlock, size_t* sharedBytes,
                    CUfunction function, int blocks, int blockSize);

/* Launches. */
__HEDDLE_DRIVER_STREAM_API(cuLaunchKernel, CUfunction function, unsigned int gridX,
                           unsigned int gridY, unsigned int gridZ, unsigned int blockX,
                           unsigned int blockY, unsigned int blockZ, unsigned int sharedBytes,
                           CUstream stream, void** arguments, void** extra);
__HEDDLE_DRIVER_STREAM_API(cuLaunchKernelEx, const CUlaunchConfig* config, CUfunction function,
                           void** arguments, void** extra);
__HEDDLE_DRIVER_STREAM_API(cuLaunchCooperativeKernel, CUfunction function, unsigned int gridX,
                           unsigned int gridY, unsigned int gridZ, unsigned int blockX,
                           unsigned int blockY, unsigned int blockZ, unsigned int sharedBytes,
                           CUstream stream, void** arguments);
__HEDDLE_DRIVER_STREAM_API(cuLaunchHostFunc, CUstream stream, CUhostFn function, void* userData);

/* The deprecated way to launch, in which the function keeps its block's shape and arguments. */
__HEDDLE_DRIVER_API(cuFuncSetBlockShape, CUfunction function, int x, int y, int z);
__HEDDLE_DRIVER_API(cuFuncSetSharedSize, CUfunction function, unsigned int bytes);
__HEDDLE_DRIVER_API(cuParamSetSize, CUfunction function, unsigned int bytes);
__HEDDLE_DRIVER_API(cuParamSeti, CUfunction function, int offset, unsigned int value);
__HEDDLE_DRIVER_API(cuParamSetf, CUfunction function, int offset, float value);
__HEDDLE_DRIVER_API(cuParamSetv, CUfunction function, int offset, void* data, unsigned int bytes);
__HEDDLE_DRIVER_API(cuLaunch, CUfunction function);
__HEDDLE_DRIVER_API(cuLaunchGrid, CUfunction function, int gridX, int gridY);
__HEDDLE_DRIVER_API(cuLaunchGridAsync, CUfunction function, int gridX, int gridY, CUstream stream);

/* Streams. */
__HEDDLE_DRIVER_API(cuStreamCreate, CUstream* stream, unsigned int flags);
__HEDDLE_DRIVER_API(cuStreamCreateWithPriority, CUstream* stream, unsigned int flags, int priority);
__HEDDLE_DRIVER_API_V2(cuStreamDestroy, CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuStreamSynchronize, CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuStreamQuery, CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuStreamWaitEvent, CUstream stream, CUevent event, unsigned int flags);
__HEDDLE_DRIVER_STREAM_API(cuStreamAddCallback, CUstream stream, CUstreamCallback callback,
                           void* userData, unsigned int flags);
__HEDDLE_DRIVER_STREAM_API(cuStreamGetFlags, CUstream stream, unsigned int* flags);
__HEDDLE_DRIVER_STREAM_API(cuStreamGetPriority, CUstream stream, int* priority);
__HEDDLE_DRIVER_STREAM_API(cuStreamGetDevice, CUstream stream, CUdevice* device);
__HEDDLE_DRIVER_STREAM_API(cuStreamGetCtx, CUstream stream, CUcontext* context);
__HEDDLE_DRIVER_STREAM_API(cuStreamGetCtx_v2, CUstream stream, CUcontext* context,
                           CUgreenCtx* green);
__HEDDLE_DRIVER_STREAM_API(cuStreamGetId, CUstream stream, unsigned long long* id);
__HEDDLE_DRIVER_STREAM_API(cuStreamGetAttribute, CUstream stream, CUstreamAttrID attribute,
                           CUstreamAttrValue* value);
__HEDDLE_DRIVER_STREAM_API(cuStreamSetAttribute, CUstream stream, CUstreamAttrID attribute,
                           const CUstreamAttrValue* value);
__HEDDLE_DRIVER_STREAM_API(cuStreamCopyAttributes, CUstream to, CUstream from);
__HEDDLE_DRIVER_STREAM_API_V2(cuStreamWaitValue32, CUstream stream, CUdeviceptr address,
                              cuuint32_t value, unsigned int flags);
__HEDDLE_DRIVER_STREAM_API_V2(cuStreamWaitValue64, CUstream stream, CUdeviceptr address,
                              cuuint64_t value, unsigned int flags);
__HEDDLE_DRIVER_STREAM_API_V2(cuStreamWriteValue32, CUstream stream, CUdeviceptr address,
                              cuuint32_t value, unsigned int flags);
__HEDDLE_DRIVER_STREAM_API_V2(cuStreamWriteValue64, CUstream stream, CUdeviceptr address,
                              cuuint64_t value, unsigned int flags);
__HEDDLE_DRIVER_STREAM_API_V2(cuStreamBatchMemOp, CUstream stream, unsigned int count,
                              CUstreamBatchMemOpParams* operations, unsigned int flags);

/* Events. */
__HEDDLE_DRIVER_API(cuEventCreate, CUevent* event, unsigned int flags);
__HEDDLE_DRIVER_API_V2(cuEventDestroy, CUevent event);
__HEDDLE_DRIVER_API(cuEventSynchronize, CUevent event);
__HEDDLE_DRIVER_API(cuEventQuery, CUevent event);
__HEDDLE_DRIVER_API_V2(cuEventElapsedTime, float* milliseconds, CUevent start, CUevent end);
__HEDDLE_DRIVER_STREAM_API(cuEventRecord, CUevent event, CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuEventRecordWithFlags, CUevent event, CUstream stream,
                           unsigned int flags);

#endif
