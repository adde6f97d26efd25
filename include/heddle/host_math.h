// Host versions of the math functions that CUDA adds to the C library.
//
// They compute in long double with the C library, so that they serve as references for kernels.
#pragma once
#pragma clang system_header

#include "attributes.h"

namespace __heddle {
namespace __host_math {

constexpr long double kPi = 3.14159265358979323846264338327950288L;
constexpr long double kSqrt2 = 1.41421356237309504880168872420969808L;
constexpr long double kSqrtPi = 1.77245385090551602729816748334114518L;

inline long double rcbrt(long double __x) { return 1 / __builtin_cbrtl(__x); }

// The argument is reduced exactly, so that multiples of a half give exact results.
inline long double sinpi(long double __x) {
  const long double __turn = __builtin_remainderl(__x, 2);
  const long double __size = __builtin_fabsl(__turn);
  const long double __sine = __builtin_sinl(kPi * (__size > 0.5L ? 1 - __size : __size));
  return __builtin_copysignl(__sine, __sine == 0 ? __x : __turn);
}
inline long double cospi(long double __x) {
  return __builtin_sinl(kPi * (0.5L - __builtin_fabsl(__builtin_remainderl(__x, 2))));
}

inline long double erfcx(long double __x) {
  if (__x < 20) {
    const long double __square = __x * __x;
    const long double __tail = __x > -100 ? __builtin_fmal(__x, __x, -__square) : 0;
    return __builtin_expl(__square) * (1 + __tail) * __builtin_erfcl(__x);
  }
  long double __fraction = __x;  // Laplace's continued fraction.
  for (int __k = 12; __k > 0; --__k) __fraction = __x + 0.5L * __k / __fraction;
  return 1 / (kSqrtPi * __fraction);
}

// Newton's method on erf, for |__y| <= 1/2.
inline long double erfinvNearZero(long double __y) {
  long double __x = __y * kSqrtPi / 2;
  for (int __step = 0; __step < 6 && __y != 0; ++__step) {
    __x -= (__builtin_erfl(__x) - __y) * __builtin_expl(__x * __x) * kSqrtPi / 2;
  }
  return __x;
}

// Newton's method on the logarithm of erfc, which is nearly a parabola, for __y <= 1/2.
inline long double erfcinvTail(long double __y) {
  long double __x = __builtin_sqrtl(-__builtin_logl(__y));
  for (int __step = 0; __step < 7 && __y > 0; ++__step) {
    __x += __builtin_logl(__builtin_erfcl(__x) / __y) * erfcx(__x) * kSqrtPi / 2;
  }
  return __x;
}

inline long double erfinv(long double __y) {
  const long double __size = __builtin_fabsl(__y);
  return __size <= 0.5L ? erfinvNearZero(__y) : __builtin_copysignl(erfcinvTail(1 - __size), __y);
}
inline long double erfcinv(long double __y) {
  return __y < 0.5L ? erfcinvTail(__y) : erfinv(1 - __y);
}
inline long double normcdf(long double __x) {
  if (__x > -1 || __x < -100) return __builtin_erfcl(-__x / kSqrt2) / 2;
  // Far out, erfc would magnify the rounding error of its argument.
  const long double __square = __x * __x;
  const long double __tail = __builtin_fmal(__x, __x, -__square);
  return erfcx(-__x / kSqrt2) * __builtin_expl(-__square / 2) * (1 - __tail / 2) / 2;
}
inline long double normcdfinv(long double __p) { return 0 - kSqrt2 * erfcinv(2 * __p); }

}  // namespace __host_math
}  // namespace __heddle

// They are replaceable because newer C libraries have some of them too.
#define __HEDDLE_HOST(name, expression)                                       \
  __HEDDLE_REPLACEABLE inline float name##f(float __x) { return expression; } \
  __HEDDLE_REPLACEABLE inline float name(float __x) { return expression; }    \
  __HEDDLE_REPLACEABLE inline double name(double __x) { return expression; }  \
  template <class _Tp, class = void>                                          \
  inline __heddle::IfInteger<_Tp, double> name(_Tp __x) {                     \
    return ::name(static_cast<double>(__x));                                  \
  }
#define __HEDDLE_HOST_IN_LONG_DOUBLE(name) __HEDDLE_HOST(name, __heddle::__host_math::name(__x))

// Host loops call this one, so it stays in hardware arithmetic.
__HEDDLE_HOST(rsqrt, 1 / __builtin_sqrt(__x))
__HEDDLE_HOST_IN_LONG_DOUBLE(rcbrt)
__HEDDLE_HOST_IN_LONG_DOUBLE(sinpi)
__HEDDLE_HOST_IN_LONG_DOUBLE(cospi)
__HEDDLE_HOST_IN_LONG_DOUBLE(erfcx)
__HEDDLE_HOST_IN_LONG_DOUBLE(erfinv)
__HEDDLE_HOST_IN_LONG_DOUBLE(erfcinv)
__HEDDLE_HOST_IN_LONG_DOUBLE(normcdf)
__HEDDLE_HOST_IN_LONG_DOUBLE(normcdfinv)

#define __HEDDLE_HOST_SINCOS(name, Real, sine, cosine)                            \
  __HEDDLE_REPLACEABLE inline void name(Real __x, Real* __sine, Real* __cosine) { \
    *__sine = sine(__x);                                                          \
    *__cosine = cosine(__x);                                                      \
  }
__HEDDLE_HOST_SINCOS(sincos, float, __builtin_sinf, __builtin_cosf)
__HEDDLE_HOST_SINCOS(sincospif, float, sinpif, cospif)
__HEDDLE_HOST_SINCOS(sincospi, float, sinpif, cospif)
__HEDDLE_HOST_SINCOS(sincospi, double, sinpi, cospi)

#undef __HEDDLE_HOST_SINCOS
#undef __HEDDLE_HOST_IN_LONG_DOUBLE
#undef __HEDDLE_HOST
