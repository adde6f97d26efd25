/* The CUDA driver API, valid as C and as C++. Names and values are those of the API's public
   reference. What is not declared here is not supported, so a program that needs it fails to
   compile with the function's name. Programs test the guard's name, so it is CUDA's own. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#ifndef __CUDACC_RTC__
#include <stdint.h>
#include <stdlib.h>
#endif

#define CUDA_VERSION 13000

#define CUDAAPI
#define CUDA_CB

#include "heddle/driver_declarations.h"

#include "heddle/driver_api_types.h"

#include "heddle/driver_api.h"
#include "heddle/driver_graphs.h"
#include "heddle/driver_memory_api.h"
#include "heddle/driver_refused.h"
#include "heddle/driver_texture_api.h"

/* These changed their parameters in CUDA 12 or 13. A call gets the form that its arguments fit. */
#define __HEDDLE_SIXTH(a, b, c, d, e, f, ...) f
#define __HEDDLE_BY_COUNT(five, four, three, ...) \
  __HEDDLE_SIXTH(__VA_ARGS__, five, four, three, three, three, 0)(__VA_ARGS__)
#define cuCtxCreate(...) \
  __HEDDLE_BY_COUNT(cuCtxCreate_v3, cuCtxCreate_v4, cuCtxCreate_v2, __VA_ARGS__)
#define cuGetProcAddress(...) \
  __HEDDLE_BY_COUNT(cuGetProcAddress_v2, cuGetProcAddress_v1, cuGetProcAddress_v2, __VA_ARGS__)
#define cuMemPrefetchAsync(...)                                                          \
  __HEDDLE_BY_COUNT(cuMemPrefetchAsync_v2, cuMemPrefetchAsync_v1, cuMemPrefetchAsync_v2, \
                    __VA_ARGS__)

#ifdef __cplusplus
extern "C++" inline CUresult cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice,
                                         CUdevice device) {
  return cuMemAdvise_v1(address, bytes, advice, device);
}
#else
#define cuMemAdvise(address, bytes, advice, ...)                                                   \
  (__extension__ _Generic((__VA_ARGS__), CUmemLocation: cuMemAdvise_v2, default: cuMemAdvise_v1))( \
      address, bytes, advice, __VA_ARGS__)
#endif

#endif
