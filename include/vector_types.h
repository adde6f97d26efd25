/* The short vector types, such as float4, and dim3. Sizes and alignments are those of the CUDA C++
   Programming Guide's table of built-in vector types. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* Each family: its name, its element, and the alignment of its four-element member. */
#define __HEDDLE_NARROW_VECTORS(FAMILY) \
  FAMILY(char, signed char, 4)          \
  FAMILY(uchar, unsigned char, 4)       \
  FAMILY(short, short, 8)               \
  FAMILY(ushort, unsigned short, 8)     \
  FAMILY(int, int, 16)                  \
  FAMILY(uint, unsigned int, 16)        \
  FAMILY(float, float, 16)

/* These also have four-element members named for their alignment, such as double4_32a. */
#define __HEDDLE_WIDE_VECTORS(FAMILY)       \
  FAMILY(long, long, 16)                    \
  FAMILY(ulong, unsigned long, 16)          \
  FAMILY(longlong, long long, 16)           \
  FAMILY(ulonglong, unsigned long long, 16) \
  FAMILY(double, double, 16)

#define __HEDDLE_VECTOR(name, alignment, ...) \
  typedef struct __align__(alignment) name {  \
    __VA_ARGS__;                              \
  } name;

#define __HEDDLE_VECTOR_FAMILY(name, T, alignment4) \
  __HEDDLE_VECTOR(name##1, sizeof(T), T x)          \
  __HEDDLE_VECTOR(name##2, 2 * sizeof(T), T x, y)   \
  __HEDDLE_VECTOR(name##3, sizeof(T), T x, y, z)    \
  __HEDDLE_VECTOR(name##4, alignment4, T x, y, z, w)

#define __HEDDLE_ALIGNED_VECTORS(name, T, alignment4) \
  __HEDDLE_VECTOR(name##4_16a, 16, T x, y, z, w)      \
  __HEDDLE_VECTOR(name##4_32a, 32, T x, y, z, w)

__HEDDLE_NARROW_VECTORS(__HEDDLE_VECTOR_FAMILY)
__HEDDLE_WIDE_VECTORS(__HEDDLE_VECTOR_FAMILY)
__HEDDLE_WIDE_VECTORS(__HEDDLE_ALIGNED_VECTORS)

#undef __HEDDLE_VECTOR
#undef __HEDDLE_VECTOR_FAMILY
#undef __HEDDLE_ALIGNED_VECTORS

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __HEDDLE_CONSTEXPR constexpr
#else
#define __HEDDLE_CONSTEXPR
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ __HEDDLE_CONSTEXPR dim3(unsigned int vx = 1, unsigned int vy = 1,
                                              unsigned int vz = 1)
      : x(vx), y(vy), z(vz) {}
  __host__ __device__ __HEDDLE_CONSTEXPR dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
#ifdef __CUDA__
  /* threadIdx and its kin convert to both uint3 and dim3, so dim3(threadIdx) would be ambiguous. */
  template <class _Variable, class = typename _Variable::__builtin_variable>
  __device__ explicit dim3(_Variable __v) : x(__v.x), y(__v.y), z(__v.z) {}
#endif
  __host__ __device__ __HEDDLE_CONSTEXPR operator uint3() const {
#if __cplusplus >= 201103L
    return uint3{x, y, z};
#else
    const uint3 v = {x, y, z};
    return v;
#endif
  }
#endif
} dim3;

#endif
