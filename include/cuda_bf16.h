/* __nv_bfloat16 and __nv_bfloat162: the upper half of a float, for device code and for host
   compilers. C sees only the types. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#pragma GCC system_header

#include "cuda_fp16.h"

#define __CUDA_BF16_TYPES_EXIST__

typedef struct __align__(2) __nv_bfloat16_raw {
  unsigned short x;
} __nv_bfloat16_raw;
typedef struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
extern "C++" {
#define __HEDDLE_ONE __nv_bfloat16
#define __HEDDLE_TWO __nv_bfloat162
#define __HEDDLE_ONE_RAW __nv_bfloat16_raw
#define __HEDDLE_TWO_RAW __nv_bfloat162_raw
#define __HEDDLE_OTHER_ONE __half
#define __HEDDLE_NAMED(before, after) before##bfloat16##after
#define __HEDDLE_REPEAT __bfloat162bfloat162
#define __HEDDLE_FORMAT __heddle::Bfloat16
#define __HEDDLE_PTX_TYPE "bf16"
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __HEDDLE_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __HEDDLE_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __HEDDLE_NO_PAIR_OPERATORS
#endif
#include "heddle/float16/family.def"

#ifndef __CUDA_NO_HALF_CONVERSIONS__
__HEDDLE_PORTABLE __half::__half(__nv_bfloat16 __value) : __half(__bfloat162float(__value)) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
__HEDDLE_PORTABLE __nv_bfloat16::__nv_bfloat16(__half __value)
    : __nv_bfloat16(__half2float(__value)) {}
#endif
}

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#else
typedef struct __align__(2) __nv_bfloat16 {
  unsigned short __x;
} __nv_bfloat16;
typedef struct __align__(4) __nv_bfloat162 {
  __nv_bfloat16 x, y;
} __nv_bfloat162;
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#endif
