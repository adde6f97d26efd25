/* Complex numbers as pairs of floats or doubles, for C and C++ on the host and the device. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* `f` is the suffix of the functions' names. Division scales the divisor first, so that its squared
   length stays in range. */
#define __HEDDLE_COMPLEX(Complex, Real, f)                                                      \
  __HEDDLE_HOST_DEVICE Complex make_##Complex(Real __re, Real __im) {                           \
    Complex __z;                                                                                \
    __z.x = __re;                                                                               \
    __z.y = __im;                                                                               \
    return __z;                                                                                 \
  }                                                                                             \
  __HEDDLE_HOST_DEVICE Real cuCreal##f(Complex __z) { return __z.x; }                           \
  __HEDDLE_HOST_DEVICE Real cuCimag##f(Complex __z) { return __z.y; }                           \
  __HEDDLE_HOST_DEVICE Real cuCabs##f(Complex __z) { return hypot##f(__z.x, __z.y); }           \
  __HEDDLE_HOST_DEVICE Complex cuConj##f(Complex __z) { return make_##Complex(__z.x, -__z.y); } \
  __HEDDLE_HOST_DEVICE Complex cuCadd##f(Complex __a, Complex __b) {                            \
    return make_##Complex(__a.x + __b.x, __a.y + __b.y);                                        \
  }                                                                                             \
  __HEDDLE_HOST_DEVICE Complex cuCsub##f(Complex __a, Complex __b) {                            \
    return make_##Complex(__a.x - __b.x, __a.y - __b.y);                                        \
  }                                                                                             \
  __HEDDLE_HOST_DEVICE Complex cuCmul##f(Complex __a, Complex __b) {                            \
    return make_##Complex(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);        \
  }                                                                                             \
  __HEDDLE_HOST_DEVICE Complex cuCfma##f(Complex __a, Complex __b, Complex __c) {               \
    return make_##Complex(__a.x * __b.x + __c.x - __a.y * __b.y,                                \
                          __a.x * __b.y + __c.y + __a.y * __b.x);                               \
  }                                                                                             \
  __HEDDLE_HOST_DEVICE Complex cuCdiv##f(Complex __a, Complex __b) {                            \
    const Real __size = fabs##f(__b.x) + fabs##f(__b.y);                                        \
    const Complex __turn = make_##Complex(__b.x / __size, -__b.y / __size);                     \
    const Complex __above = cuCmul##f(__a, __turn);                                             \
    const Real __below = __b.x * __turn.x - __b.y * __turn.y;                                   \
    return make_##Complex(__above.x / __below, __above.y / __below);                            \
  }
__HEDDLE_COMPLEX(cuFloatComplex, float, f)
__HEDDLE_COMPLEX(cuDoubleComplex, double, )
#undef __HEDDLE_COMPLEX

__HEDDLE_HOST_DEVICE cuComplex make_cuComplex(float __re, float __im) {
  return make_cuFloatComplex(__re, __im);
}
__HEDDLE_HOST_DEVICE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __z) {
  return make_cuDoubleComplex(__z.x, __z.y);
}
__HEDDLE_HOST_DEVICE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __z) {
  return make_cuFloatComplex((float)__z.x, (float)__z.y);
}

#endif
