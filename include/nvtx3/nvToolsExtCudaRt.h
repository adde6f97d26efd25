/* NVTX's names for the objects of the runtime API. See nvToolsExt.h. */
#ifndef NVTOOLSEXT_CUDART_V3
#define NVTOOLSEXT_CUDART_V3
#pragma GCC system_header

#include "../cuda.h"
#include "../driver_types.h"
#include "nvToolsExt.h"

#define NVTX_RESOURCE_CLASS_CUDART 5

typedef enum nvtxResourceCUDARTType_t {
  NVTX_RESOURCE_TYPE_CUDART_DEVICE = NVTX_RESOURCE_MAKE_TYPE(CUDART, 0),
  NVTX_RESOURCE_TYPE_CUDART_STREAM,
  NVTX_RESOURCE_TYPE_CUDART_EVENT
} nvtxResourceCUDARTType_t;

__HEDDLE_NVTX_NAMES(CudaDevice, int)
__HEDDLE_NVTX_NAMES(CudaStream, cudaStream_t)
__HEDDLE_NVTX_NAMES(CudaEvent, cudaEvent_t)

#define nvtxNameCudaDevice __HEDDLE_NVTX_FORM(nvtxNameCudaDevice)
#define nvtxNameCudaStream __HEDDLE_NVTX_FORM(nvtxNameCudaStream)
#define nvtxNameCudaEvent __HEDDLE_NVTX_FORM(nvtxNameCudaEvent)

#endif
