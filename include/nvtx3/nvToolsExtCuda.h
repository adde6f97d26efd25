/* NVTX's names for the objects of the driver API. See nvToolsExt.h. */
#ifndef NVTOOLSEXT_CUDA_V3
#define NVTOOLSEXT_CUDA_V3
#pragma GCC system_header

#include "../cuda.h"
#include "nvToolsExt.h"

#define NVTX_RESOURCE_CLASS_CUDA 4

typedef enum nvtxResourceCUDAType_t {
  NVTX_RESOURCE_TYPE_CUDA_DEVICE = NVTX_RESOURCE_MAKE_TYPE(CUDA, 1),
  NVTX_RESOURCE_TYPE_CUDA_CONTEXT,
  NVTX_RESOURCE_TYPE_CUDA_STREAM,
  NVTX_RESOURCE_TYPE_CUDA_EVENT
} nvtxResourceCUDAType_t;

__HEDDLE_NVTX_NAMES(CuDevice, CUdevice)
__HEDDLE_NVTX_NAMES(CuContext, CUcontext)
__HEDDLE_NVTX_NAMES(CuStream, CUstream)
__HEDDLE_NVTX_NAMES(CuEvent, CUevent)

#define nvtxNameCuDevice __HEDDLE_NVTX_FORM(nvtxNameCuDevice)
#define nvtxNameCuContext __HEDDLE_NVTX_FORM(nvtxNameCuContext)
#define nvtxNameCuStream __HEDDLE_NVTX_FORM(nvtxNameCuStream)
#define nvtxNameCuEvent __HEDDLE_NVTX_FORM(nvtxNameCuEvent)

#endif
