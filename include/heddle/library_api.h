/* The runtime API's ways to load device code and to reach the driver API. Part of
   cuda_runtime_api.h. The handles are the driver API's. */
#ifndef HEDDLE_LIBRARY_API_H
#define HEDDLE_LIBRARY_API_H

typedef struct CUlib_st* cudaLibrary_t;
typedef struct CUkern_st* cudaKernel_t;
typedef struct CUfunc_st* cudaFunction_t;

enum cudaJitOption {
  cudaJitMaxRegisters,
  cudaJitThreadsPerBlock,
  cudaJitWallTime,
  cudaJitInfoLogBuffer,
  cudaJitInfoLogBufferSizeBytes,
  cudaJitErrorLogBuffer,
  cudaJitErrorLogBufferSizeBytes,
  cudaJitOptimizationLevel,
  cudaJitFallbackStrategy = 10,
  cudaJitGenerateDebugInfo,
  cudaJitLogVerbose,
  cudaJitGenerateLineInfo,
  cudaJitCacheMode,
  cudaJitPositionIndependentCode = 30,
  cudaJitMinCtaPerSm,
  cudaJitMaxThreadsPerBlock,
  cudaJitOverrideDirectiveValues
};

enum cudaLibraryOption {
  cudaLibraryHostUniversalFunctionAndDataTable,
  cudaLibraryBinaryIsPreserved
};

enum cudaGetDriverEntryPointFlags {
  cudaEnableDefault,
  cudaEnableLegacyStream,
  cudaEnablePerThreadDefaultStream
};

enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess,
  cudaDriverEntryPointSymbolNotFound,
  cudaDriverEntryPointVersionNotSufficent
};

__HEDDLE_API cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image,
                                             enum cudaJitOption* jitOptions, void** jitValues,
                                             unsigned int jitCount, enum cudaLibraryOption* options,
                                             void** values, unsigned int optionCount);
__HEDDLE_API cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path,
                                                 enum cudaJitOption* jitOptions, void** jitValues,
                                                 unsigned int jitCount,
                                                 enum cudaLibraryOption* options, void** values,
                                                 unsigned int optionCount);
__HEDDLE_API cudaError_t cudaLibraryUnload(cudaLibrary_t library);
__HEDDLE_API cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library,
                                              const char* name);
__HEDDLE_API cudaError_t cudaLibraryGetKernelCount(unsigned int* count, cudaLibrary_t library);
__HEDDLE_API cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned int count,
                                                     cudaLibrary_t library);
__HEDDLE_API cudaError_t cudaLibraryGetGlobal(void** address, size_t* bytes, cudaLibrary_t library,
                                              const char* name);
__HEDDLE_API cudaError_t cudaLibraryGetManaged(void** address, size_t* bytes, cudaLibrary_t library,
                                               const char* name);
__HEDDLE_API cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel,
                                                         enum cudaFuncAttribute attribute,
                                                         int value, int device);

__HEDDLE_API cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* symbol);
__HEDDLE_API cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* symbol);

__HEDDLE_STREAM_API(cudaGetDriverEntryPoint, const char* name, void** function,
                    unsigned long long flags,
                    enum cudaDriverEntryPointQueryResult* status __HEDDLE_OR(0));
__HEDDLE_STREAM_API(cudaGetDriverEntryPointByVersion, const char* name, void** function,
                    unsigned int version, unsigned long long flags,
                    enum cudaDriverEntryPointQueryResult* status __HEDDLE_OR(0));

#endif
