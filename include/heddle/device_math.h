// Declares the math library for device code: sinf(float), sin(float), sin(double), and sin(int).
//
// The definitions are in the device library (src/devicelib), which the compiler links in and
// inlines, so they cost no parsing. Classification (isnan, signbit...) needs nothing here: the
// standard library's versions are constexpr, which Clang lets device code call.
#pragma once
#pragma clang system_header

#include "attributes.h"

// --use_fast_math binds these functions to approximations that flush subnormal numbers to zero.
#ifdef __HEDDLE_FAST_MATH__
#define __heddle_cosf __heddle_fast_cosf
#define __heddle_expf __heddle_fast_expf
#define __heddle_exp10f __heddle_fast_exp10f
#define __heddle_exp2f __heddle_fast_exp2f
#define __heddle_logf __heddle_fast_logf
#define __heddle_log10f __heddle_fast_log10f
#define __heddle_log2f __heddle_fast_log2f
#define __heddle_powf __heddle_fast_powf
#define __heddle_rsqrtf __heddle_fast_rsqrtf
#define __heddle_sinf __heddle_fast_sinf
#define __heddle_sincosf __heddle_fast_sincosf
#define __heddle_tanf __heddle_fast_tanf
#define __heddle_tanhf __heddle_fast_tanhf
#define __HEDDLE_APPROXIMATION(Result, name, parameters, arguments) \
  __device__ Result __##name##f parameters __HEDDLE_LIBRARY(fast_##name##f);
#else
#define __HEDDLE_APPROXIMATION(Result, name, parameters, arguments) \
  __device__ Result __##name##f parameters __HEDDLE_LIBRARY(approximate_##name##f);
#endif
#include "math_approximations.def"

#define _Real float
#define __HEDDLE_OTHER(Result, name, parameters, arguments)       \
  __device__ Result name##f parameters __HEDDLE_LIBRARY(name##f); \
  __device__ Result name parameters __HEDDLE_LIBRARY(name##f);
#include "math_signatures.def"

#define _Real double
#define __HEDDLE_OTHER(Result, name, parameters, arguments) \
  __device__ Result name parameters __HEDDLE_LIBRARY(name);
#include "math_signatures.def"

// As in <cmath>, integer arguments and mixed types are computed in double.
namespace __heddle {

template <class _Tp, class _Result>
using IfInteger = typename EnableIf<__is_integral(_Tp) || __is_enum(_Tp), _Result>::type;

template <class _Tp>
struct IsNumber {
  static const bool value = __is_arithmetic(_Tp) || __is_enum(_Tp);
};

template <class _Tp, class _Up, class _Vp = double>
using DoubleIfNumbers =
    typename EnableIf<IsNumber<_Tp>::value && IsNumber<_Up>::value && IsNumber<_Vp>::value,
                      double>::type;

}  // namespace __heddle

#define _Real double
#define __HEDDLE_UNARY(Result, name)                               \
  template <class _Tp>                                             \
  __HEDDLE_DEVICE __heddle::IfInteger<_Tp, Result> name(_Tp __x) { \
    return ::name(static_cast<double>(__x));                       \
  }
#define __HEDDLE_BINARY(name)                                                  \
  template <class _Tp, class _Up>                                              \
  __HEDDLE_DEVICE __heddle::DoubleIfNumbers<_Tp, _Up> name(_Tp __x, _Up __y) { \
    return ::name(static_cast<double>(__x), static_cast<double>(__y));         \
  }
#define __HEDDLE_MIXED(name, Second)                                           \
  template <class _Tp>                                                         \
  __HEDDLE_DEVICE __heddle::IfInteger<_Tp, double> name(_Tp __x, Second __y) { \
    return ::name(static_cast<double>(__x), __y);                              \
  }
#define __HEDDLE_OTHER(Result, name, parameters, arguments)
#include "math_functions.def"

template <class _Tp, class _Up, class _Vp>
__HEDDLE_DEVICE __heddle::DoubleIfNumbers<_Tp, _Up, _Vp> fma(_Tp __x, _Up __y, _Vp __z) {
  return ::fma(static_cast<double>(__x), static_cast<double>(__y), static_cast<double>(__z));
}
template <class _Tp, class _Up>
__HEDDLE_DEVICE __heddle::DoubleIfNumbers<_Tp, _Up> remquo(_Tp __x, _Up __y, int* __quotient) {
  return ::remquo(static_cast<double>(__x), static_cast<double>(__y), __quotient);
}

// The standard library's is for the host only, which would make the call ambiguous in the device
// pass over a __host__ __device__ function.
__HEDDLE_DEVICE long double frexp(long double __x, int* __exponent) {
  return ::frexp(static_cast<double>(__x), __exponent);
}

__HEDDLE_DEVICE float nanf(const char*) { return __builtin_nanf(""); }
__HEDDLE_DEVICE double nan(const char*) { return __builtin_nan(""); }

// The C library's own names for classification, which older programs call.
#define __HEDDLE_CLASSIFY(name, builtin)                                          \
  __HEDDLE_DEVICE int __##name##f(float __x) { return __builtin_##builtin(__x); } \
  __HEDDLE_DEVICE int __##name(double __x) { return __builtin_##builtin(__x); }
__HEDDLE_CLASSIFY(finite, isfinite)
__HEDDLE_CLASSIFY(isinf, isinf)
__HEDDLE_CLASSIFY(isnan, isnan)
__HEDDLE_CLASSIFY(signbit, signbit)
#undef __HEDDLE_CLASSIFY

// The compiler makes the division approximate under --use_fast_math.
__HEDDLE_DEVICE float fdividef(float __x, float __y) { return __x / __y; }
__HEDDLE_DEVICE double fdivide(double __x, double __y) { return __x / __y; }
