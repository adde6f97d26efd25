/* The 8-bit floating-point formats, which are for storage: they convert, and have no arithmetic.

     e4m3   up to 448, with one NaN and no infinity
     e5m2   up to 57344, laid out as the upper byte of a __half
     e8m0   a power of two with no sign, for use as a scale */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#pragma GCC system_header

#include "cuda_bf16.h"
#include "device_types.h"

#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

/* Whether a value that is too large becomes infinity (or NaN), or the largest finite one. */
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
extern "C++" {
#include "heddle/float8.h"
}
#endif

#endif
