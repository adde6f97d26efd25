/* What cudaGetDeviceProperties and cudaDeviceGetAttribute tell of a device. Programs are built with
   this layout, so a new field takes its room from `reserved`. */
#ifndef HEDDLE_DEVICE_PROPERTIES_H
#define HEDDLE_DEVICE_PROPERTIES_H

#ifndef __CUDACC_RTC__
#include <stddef.h>
#endif

enum cudaDeviceAttr {
#define HEDDLE_ATTRIBUTE(name, driverName, number, h100) cudaDevAttr##name = number,
#include "device_attributes.def"
  cudaDevAttrMaxTimelineSemaphoreInteropSupported = cudaDevAttrTimelineSemaphoreInteropSupported,
  cudaDevAttrMax = 148
};

#ifndef CU_UUID_HAS_BEEN_DEFINED
#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
#endif
typedef struct CUuuid_st cudaUUID_t;

struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  char luid[8];
  unsigned int luidDeviceNodeMask;
  int major, minor;

  /* Launches. */
  int warpSize;
  int maxThreadsPerBlock;
  int maxThreadsDim[3];
  int maxGridSize[3];
  int regsPerBlock;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, reservedSharedMemPerBlock;
  int concurrentKernels, cooperativeLaunch, clusterLaunch;
  int streamPrioritiesSupported, computePreemptionSupported, unifiedFunctionPointers;

  /* Multiprocessors. */
  int multiProcessorCount;
  int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, regsPerMultiprocessor;
  size_t sharedMemPerMultiprocessor;

  /* Memory. */
  size_t totalGlobalMem, totalConstMem, memPitch;
  int memoryBusWidth, ECCEnabled, asyncEngineCount;
  int l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize;
  int globalL1CacheSupported, localL1CacheSupported;
  int memoryPoolsSupported;
  unsigned int memoryPoolSupportedHandleTypes;

  /* Memory shared with the host. */
  int integrated, unifiedAddressing, canMapHostMemory, hostNativeAtomicSupported;
  int hostRegisterSupported, hostRegisterReadOnlySupported, canUseHostPointerForRegisteredMem;
  int managedMemory, concurrentManagedAccess, directManagedMemAccessFromHost;
  int pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables;

  /* Textures and surfaces. */
  size_t textureAlignment, texturePitchAlignment, surfaceAlignment;
  int maxTexture1D, maxTexture1DMipmap, maxTexture1DLayered[2];
  int maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLayered[3];
  int maxTexture2DLinear[3], maxTexture2DGather[2];
  int maxTexture3D[3], maxTexture3DAlt[3];
  int maxTextureCubemap, maxTextureCubemapLayered[2];
  int maxSurface1D, maxSurface1DLayered[2];
  int maxSurface2D[2], maxSurface2DLayered[3];
  int maxSurface3D[3];
  int maxSurfaceCubemap, maxSurfaceCubemapLayered[2];
  int sparseCudaArraySupported, deferredMappingCudaArraySupported;

  /* The device's place in the machine. */
  int pciBusID, pciDeviceID, pciDomainID;
  unsigned int gpuPciDeviceID, gpuPciSubsystemID;
  int tccDriver, mpsEnabled, isMultiGpuBoard, multiGpuBoardGroupID;
  int deviceNumaConfig, deviceNumaId, hostNumaId, hostNumaMultinodeIpcSupported;
  int ipcEventSupported, timelineSemaphoreInteropSupported;
  int gpuDirectRDMASupported, gpuDirectRDMAWritesOrdering;
  unsigned int gpuDirectRDMAFlushWritesOptions;

  /* Removed in CUDA 13, and still widely used. */
  int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode;
  int maxTexture1DLinear, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;

  int reserved[64];
};

#endif
