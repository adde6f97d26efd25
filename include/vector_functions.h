/* make_float4 and its kin, one for each type of vector_types.h. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __HEDDLE_MAKE(name, parameters, ...)         \
  __HEDDLE_HOST_DEVICE name make_##name parameters { \
    name vector = {__VA_ARGS__};                     \
    return vector;                                   \
  }

#define __HEDDLE_MAKE_FAMILY(name, T, alignment4)  \
  __HEDDLE_MAKE(name##1, (T x), x)                 \
  __HEDDLE_MAKE(name##2, (T x, T y), x, y)         \
  __HEDDLE_MAKE(name##3, (T x, T y, T z), x, y, z) \
  __HEDDLE_MAKE(name##4, (T x, T y, T z, T w), x, y, z, w)

#define __HEDDLE_MAKE_ALIGNED(name, T, alignment4)             \
  __HEDDLE_MAKE(name##4_16a, (T x, T y, T z, T w), x, y, z, w) \
  __HEDDLE_MAKE(name##4_32a, (T x, T y, T z, T w), x, y, z, w)

__HEDDLE_NARROW_VECTORS(__HEDDLE_MAKE_FAMILY)
__HEDDLE_WIDE_VECTORS(__HEDDLE_MAKE_FAMILY)
__HEDDLE_WIDE_VECTORS(__HEDDLE_MAKE_ALIGNED)

#undef __HEDDLE_MAKE
#undef __HEDDLE_MAKE_FAMILY
#undef __HEDDLE_MAKE_ALIGNED

#endif
