// Declares the math library for device code: sinf(float), sin(float), sin(double), and sin(int).
//
// The definitions are in the device library (src/devicelib), which the compiler links in and
// inlines, so they cost no parsing. Classification (isnan, signbit...) needs nothing here: the
// standard library's versions are constexpr, which Clang lets device code call.
#pragma once
#pragma clang system_header

#include "attributes.h"

// The fast approximations.
#define __HEDDLE_FAST(Result, name, parameters) \
  __device__ Result __##name parameters __HEDDLE_LIBRARY(fast_##name);
__HEDDLE_FAST(float, cosf, (float))
__HEDDLE_FAST(float, exp10f, (float))
__HEDDLE_FAST(float, expf, (float))
__HEDDLE_FAST(float, log10f, (float))
__HEDDLE_FAST(float, log2f, (float))
__HEDDLE_FAST(float, logf, (float))
__HEDDLE_FAST(float, powf, (float, float))
__HEDDLE_FAST(void, sincosf, (float, float*, float*))
__HEDDLE_FAST(float, sinf, (float))
__HEDDLE_FAST(float, tanf, (float))
__HEDDLE_FAST(float, tanhf, (float))
__HEDDLE_FAST(float, fdividef, (float, float))
#undef __HEDDLE_FAST

// The library has a fast_ entry for every float function: its approximation, or else itself.
#ifdef __HEDDLE_FAST_MATH__
#define __HEDDLE_FLOAT_SYMBOL(name) __HEDDLE_LIBRARY(fast_##name##f)
#else
#define __HEDDLE_FLOAT_SYMBOL(name) __HEDDLE_LIBRARY(name##f)
#endif

#define _Real float
#define __HEDDLE_OTHER(Result, name, parameters, arguments)          \
  __device__ Result name##f parameters __HEDDLE_FLOAT_SYMBOL(name); \
  __device__ Result name parameters __HEDDLE_FLOAT_SYMBOL(name);
#include "math_signatures.def"

#define _Real double
#define __HEDDLE_OTHER(Result, name, parameters, arguments) \
  __device__ Result name parameters __HEDDLE_LIBRARY(name);
#include "math_signatures.def"

#undef __HEDDLE_FLOAT_SYMBOL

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
#define __HEDDLE_UNARY(Result, name)                                 \
  template <class _Tp>                                               \
  __HEDDLE_DEVICE __heddle::IfInteger<_Tp, Result> name(_Tp __x) {   \
    return ::name(static_cast<double>(__x));                         \
  }
#define __HEDDLE_BINARY(name)                                                    \
  template <class _Tp, class _Up>                                                \
  __HEDDLE_DEVICE __heddle::DoubleIfNumbers<_Tp, _Up> name(_Tp __x, _Up __y) {   \
    return ::name(static_cast<double>(__x), static_cast<double>(__y));           \
  }
#define __HEDDLE_MIXED(name, Second)                                             \
  template <class _Tp>                                                           \
  __HEDDLE_DEVICE __heddle::IfInteger<_Tp, double> name(_Tp __x, Second __y) {   \
    return ::name(static_cast<double>(__x), __y);                                \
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

__HEDDLE_DEVICE float nanf(const char*) { return __builtin_nanf(""); }
__HEDDLE_DEVICE double nan(const char*) { return __builtin_nan(""); }

// The compiler makes the division approximate under --use_fast_math.
__HEDDLE_DEVICE float fdividef(float __x, float __y) { return __x / __y; }
__HEDDLE_DEVICE double fdivide(double __x, double __y) { return __x / __y; }
