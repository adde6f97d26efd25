/* __half and __half2: IEEE 754's 16-bit format, for device code and for host compilers. C sees only
   the types. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#pragma GCC system_header

#include "vector_functions.h"

#define __CUDA_FP16_TYPES_EXIST__

typedef struct __align__(2) __half_raw {
  unsigned short x;
} __half_raw;
typedef struct __align__(4) __half2_raw {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
extern "C++" {
#include "heddle/small_floats.h"

#define __HEDDLE_ONE __half
#define __HEDDLE_TWO __half2
#define __HEDDLE_ONE_RAW __half_raw
#define __HEDDLE_TWO_RAW __half2_raw
#define __HEDDLE_OTHER_ONE __nv_bfloat16
#define __HEDDLE_NAMED(before, after) before##half##after
#define __HEDDLE_REPEAT __half2half2
#define __HEDDLE_FORMAT __heddle::Half
#define __HEDDLE_PTX_TYPE "f16"
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __HEDDLE_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __HEDDLE_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __HEDDLE_NO_PAIR_OPERATORS
#endif
#include "heddle/float16/family.def"
}

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#else
typedef struct __align__(2) __half {
  unsigned short __x;
} __half;
typedef struct __align__(4) __half2 {
  __half x, y;
} __half2;
#endif

typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
/* C programs often have a `half` of their own. */
#if defined(__cplusplus) && !defined(CUDA_NO_HALF)
typedef __half half;
typedef __half2 half2;
#endif

#endif
