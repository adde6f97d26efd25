// Floating-point intrinsics: arithmetic and conversions in each rounding mode, and bit casts.
// The fast approximations (__expf and the like) are in device_math.h.
#pragma once
#pragma clang system_header

#include "attributes.h"

#define __HEDDLE_WRAP(Result, name, Argument, builtin) \
  __HEDDLE_DEVICE Result name(Argument __x) { return __nvvm_##builtin(__x); }

// `letter` names the type in CUDA and in Clang alike. Neither fuses these into a multiply-add.
#define __HEDDLE_ARITHMETIC(Real, letter, fma, mode, ptxMode)                 \
  __HEDDLE_DEVICE Real __##letter##add_##mode(Real __x, Real __y) {           \
    return __nvvm_add_##ptxMode##_##letter(__x, __y);                         \
  }                                                                           \
  __HEDDLE_DEVICE Real __##letter##sub_##mode(Real __x, Real __y) {           \
    return __nvvm_add_##ptxMode##_##letter(__x, -__y);                        \
  }                                                                           \
  __HEDDLE_DEVICE Real __##letter##mul_##mode(Real __x, Real __y) {           \
    return __nvvm_mul_##ptxMode##_##letter(__x, __y);                         \
  }                                                                           \
  __HEDDLE_DEVICE Real __##letter##div_##mode(Real __x, Real __y) {           \
    return __nvvm_div_##ptxMode##_##letter(__x, __y);                         \
  }                                                                           \
  __HEDDLE_DEVICE Real __##fma##_##mode(Real __x, Real __y, Real __z) {       \
    return __nvvm_fma_##ptxMode##_##letter(__x, __y, __z);                    \
  }                                                                           \
  __HEDDLE_WRAP(Real, __##letter##rcp_##mode, Real, rcp_##ptxMode##_##letter) \
  __HEDDLE_WRAP(Real, __##letter##sqrt_##mode, Real, sqrt_##ptxMode##_##letter)

#define __HEDDLE_CONVERSIONS(Integer, name, letters, mode, ptxMode)                 \
  __HEDDLE_WRAP(Integer, __float2##name##_##mode, float, f2##letters##_##ptxMode)   \
  __HEDDLE_WRAP(Integer, __double2##name##_##mode, double, d2##letters##_##ptxMode) \
  __HEDDLE_WRAP(float, __##name##2float_##mode, Integer, letters##2f_##ptxMode)

#define __HEDDLE_ROUNDING_MODE(mode, ptxMode)                                     \
  __HEDDLE_ARITHMETIC(float, f, fmaf, mode, ptxMode)                              \
  __HEDDLE_ARITHMETIC(double, d, fma, mode, ptxMode)                              \
  __HEDDLE_CONVERSIONS(int, int, i, mode, ptxMode)                                \
  __HEDDLE_CONVERSIONS(unsigned, uint, ui, mode, ptxMode)                         \
  __HEDDLE_CONVERSIONS(long long, ll, ll, mode, ptxMode)                          \
  __HEDDLE_CONVERSIONS(unsigned long long, ull, ull, mode, ptxMode)               \
  __HEDDLE_WRAP(double, __ll2double_##mode, long long, ll2d_##ptxMode)            \
  __HEDDLE_WRAP(double, __ull2double_##mode, unsigned long long, ull2d_##ptxMode) \
  __HEDDLE_WRAP(float, __double2float_##mode, double, d2f_##ptxMode)              \
  __HEDDLE_DEVICE float __fmaf_ieee_##mode(float __x, float __y, float __z) {     \
    return __fmaf_##mode(__x, __y, __z);                                          \
  }
__HEDDLE_ROUNDING_MODE(rn, rn)
__HEDDLE_ROUNDING_MODE(rz, rz)
__HEDDLE_ROUNDING_MODE(ru, rp)
__HEDDLE_ROUNDING_MODE(rd, rm)

__HEDDLE_WRAP(float, __saturatef, float, saturate_f)
__HEDDLE_DEVICE double __int2double_rn(int __x) { return __x; }
__HEDDLE_DEVICE double __uint2double_rn(unsigned __x) { return __x; }
__device__ float __frsqrt_rn(float) __HEDDLE_LIBRARY(frsqrt_rn);

#define __HEDDLE_BIT_CAST(To, name, From) \
  __HEDDLE_DEVICE To name(From __x) { return __builtin_bit_cast(To, __x); }
__HEDDLE_BIT_CAST(int, __float_as_int, float)
__HEDDLE_BIT_CAST(unsigned, __float_as_uint, float)
__HEDDLE_BIT_CAST(float, __int_as_float, int)
__HEDDLE_BIT_CAST(float, __uint_as_float, unsigned)
__HEDDLE_BIT_CAST(long long, __double_as_longlong, double)
__HEDDLE_BIT_CAST(double, __longlong_as_double, long long)

__HEDDLE_DEVICE int __double2hiint(double __x) { return int(__double_as_longlong(__x) >> 32); }
__HEDDLE_DEVICE int __double2loint(double __x) { return int(__double_as_longlong(__x)); }
__HEDDLE_DEVICE double __hiloint2double(int __high, int __low) {
  return __longlong_as_double(static_cast<unsigned long long>(__high) << 32 | unsigned(__low));
}

#undef __HEDDLE_BIT_CAST
#undef __HEDDLE_ROUNDING_MODE
#undef __HEDDLE_CONVERSIONS
#undef __HEDDLE_ARITHMETIC
#undef __HEDDLE_WRAP
