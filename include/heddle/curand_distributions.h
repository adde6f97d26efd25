// cuRAND's distributions, each written once for all the generators.
//
// How many words each takes from its generator, and how they become a number, are as on an H100
// (tests/libraries/curand_streams.cu). No uniform value is 0, so that its logarithm exists.
#pragma once

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#include "curand_generators.h"

#ifndef __CUDACC__
// The C library lacks it. Only the normal distribution of a quasirandom generator needs it.
double erfcinv(double);
#endif

namespace __heddle {
namespace __random {

constexpr float kFloatStep = 1.0f / 4294967296.0f;
constexpr double kWordStep = 1.0 / 4294967296.0;
constexpr double kDoubleStep = 1.0 / 9007199254740992.0;
constexpr float kTurn = 6.2831855f;

__HEDDLE_HOST_DEVICE float toFloat(unsigned __bits) { return __bits * kFloatStep + kFloatStep / 2; }
__HEDDLE_HOST_DEVICE float toFloat(Wide __bits) { return toFloat(unsigned(__bits >> 32)); }
__HEDDLE_HOST_DEVICE double toDouble(unsigned __bits) { return __bits * kWordStep + kWordStep; }
__HEDDLE_HOST_DEVICE double toDouble(Wide __bits) {
  return double(__bits >> 11) * kDoubleStep + kDoubleStep / 2;
}

// 53 bits from two words.
__HEDDLE_HOST_DEVICE double toDouble(unsigned __low, unsigned __high) {
  return toDouble((__low ^ Wide(__high) << 21) << 11);
}

template <class __State>
__HEDDLE_HOST_DEVICE double drawTwoWordDouble(__State* __state) {
  const unsigned __low = curand(__state);
  return toDouble(__low, curand(__state));
}

// The Box-Muller transform.
__HEDDLE_HOST_DEVICE float2 toNormals(float __uniform, float __radians) {
  const float __radius = sqrtf(-2 * logf(__uniform));
#ifdef __CUDA_ARCH__
  return make_float2(__radius * __sinf(__radians), __radius * __cosf(__radians));
#else
  return make_float2(__radius * sinf(__radians), __radius * cosf(__radians));
#endif
}

__HEDDLE_HOST_DEVICE float2 toNormals(unsigned __first, unsigned __second) {
  return toNormals(toFloat(__first),
                   fmaf(float(__second), kTurn * kFloatStep, kTurn * kFloatStep / 2));
}

__HEDDLE_HOST_DEVICE double2 toNormals(double __uniform, double __turns) {
  const double __radius = sqrt(-2 * log(__uniform));
#ifdef __CUDA_ARCH__
  double __sine, __cosine;
  sincospi(2 * __turns, &__sine, &__cosine);
#else
  const double __sine = sin(6.283185307179586 * __turns),
               __cosine = cos(6.283185307179586 * __turns);
#endif
  return make_double2(__radius * __sine, __radius * __cosine);
}

// Box-Muller would spoil a quasirandom sequence's even spread, so those invert the distribution.
// The upper half mirrors the lower, where numbers are more precise.
template <class __Real, class __Word>
__HEDDLE_HOST_DEVICE __Real invertNormal(__Word __bits) {
  const bool __upper = __bits > __Word(1) << (8 * sizeof(__Word) - 1);
  const __Word __lower = __upper ? ~__bits : __bits;
  const __Real __tail = sizeof(__Real) == 4   ? toFloat(__lower)
                        : sizeof(__Word) == 8 ? toDouble(__lower)
                                              : toDouble(__lower) - kWordStep / 2;
  return __Real(__upper ? 1.4142135623730951 : -1.4142135623730951) * __Real(erfcinv(2 * __tail));
}

}  // namespace __random
}  // namespace __heddle

// Uniform, in (0, 1].

template <class __State>
__HEDDLE_HOST_DEVICE float curand_uniform(__State* __state) {
  return __heddle::__random::toFloat(curand(__state));
}

template <class __State>
__HEDDLE_HOST_DEVICE double curand_uniform_double(__State* __state) {
  return __heddle::__random::toDouble(curand(__state));
}

__HEDDLE_HOST_DEVICE double curand_uniform_double(curandStateXORWOW_t* __state) {
  return __heddle::__random::drawTwoWordDouble(__state);
}

__HEDDLE_HOST_DEVICE double curand_uniform_double(curandStateMRG32k3a_t* __state) {
  return __heddle::__random::stepMrg(__state) * 2.3283065498378288e-10;
}

__HEDDLE_HOST_DEVICE float curand_uniform(curandStateMRG32k3a_t* __state) {
  return float(curand_uniform_double(__state));
}

__HEDDLE_HOST_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10_t* __state) {
  using __heddle::__random::toFloat;
  const uint4 __b = curand4(__state);
  return make_float4(toFloat(__b.x), toFloat(__b.y), toFloat(__b.z), toFloat(__b.w));
}

__HEDDLE_HOST_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10_t* __state) {
  using __heddle::__random::toDouble;
  const uint4 __b = curand4(__state);
  return make_double2(toDouble(__b.x, __b.y), toDouble(__b.z, __b.w));
}

// Normal, with mean 0 and standard deviation 1.

template <class __State>
__HEDDLE_HOST_DEVICE float2 curand_normal2(__State* __state) {
  const unsigned __first = curand(__state);
  return __heddle::__random::toNormals(__first, curand(__state));
}

template <class __State>
__HEDDLE_HOST_DEVICE double2 curand_normal2_double(__State* __state) {
  const double __first = __heddle::__random::drawTwoWordDouble(__state);
  return __heddle::__random::toNormals(__first, __heddle::__random::drawTwoWordDouble(__state));
}

__HEDDLE_HOST_DEVICE float2 curand_normal2(curandStateMRG32k3a_t* __state) {
  const float __first = curand_uniform(__state);
  return __heddle::__random::toNormals(__first,
                                       curand_uniform(__state) * __heddle::__random::kTurn);
}

__HEDDLE_HOST_DEVICE double2 curand_normal2_double(curandStateMRG32k3a_t* __state) {
  const double __first = curand_uniform_double(__state);
  return __heddle::__random::toNormals(__first, curand_uniform_double(__state));
}

__HEDDLE_HOST_DEVICE float4 curand_normal4(curandStatePhilox4_32_10_t* __state) {
  const uint4 __bits = curand4(__state);
  const float2 __a = __heddle::__random::toNormals(__bits.x, __bits.y);
  const float2 __b = __heddle::__random::toNormals(__bits.z, __bits.w);
  return make_float4(__a.x, __a.y, __b.x, __b.y);
}

// A state's spare is of one kind or the other, and a call for the other kind discards it.
#define __HEDDLE_FROM_PAIRS(suffix, kind, pair) \
  if (__state->__spareKind##suffix == kind) {   \
    __state->__spareKind##suffix = 0;           \
    return __state->__spare##suffix;            \
  }                                             \
  const auto __values = pair;                   \
  __state->__spareKind##suffix = kind;          \
  __state->__spare##suffix = __values.y;        \
  return __values.x

#define __HEDDLE_PSEUDO_NORMALS(State, Real, suffix)                                          \
  __HEDDLE_HOST_DEVICE Real curand_normal##suffix(State* __state) {                           \
    __HEDDLE_FROM_PAIRS(suffix, 1, curand_normal2##suffix(__state));                          \
  }                                                                                           \
  __HEDDLE_HOST_DEVICE Real curand_log_normal##suffix(State* __state, Real __mean,            \
                                                      Real __deviation) {                     \
    __HEDDLE_FROM_PAIRS(suffix, 2, curand_log_normal2##suffix(__state, __mean, __deviation)); \
  }

// The rest come in both precisions.
#define __HEDDLE_DISTRIBUTIONS(Real, suffix, f)                                                   \
  template <class __State>                                                                        \
  __HEDDLE_HOST_DEVICE Real##2 curand_log_normal2##suffix(__State* __state, Real __mean,          \
                                                          Real __deviation) {                     \
    const Real##2 __pair = curand_normal2##suffix(__state);                                       \
    return make_##Real##2(exp##f(__mean + __deviation * __pair.x),                                \
                          exp##f(__mean + __deviation * __pair.y));                               \
  }                                                                                               \
  __HEDDLE_PSEUDO_NORMALS(curandStateXORWOW_t, Real, suffix)                                      \
  __HEDDLE_PSEUDO_NORMALS(curandStatePhilox4_32_10_t, Real, suffix)                               \
  __HEDDLE_PSEUDO_NORMALS(curandStateMRG32k3a_t, Real, suffix)                                    \
  template <class __Word>                                                                         \
  __HEDDLE_HOST_DEVICE Real curand_normal##suffix(__heddle::__random::Sobol<__Word>* __state) {   \
    return __heddle::__random::invertNormal<Real>(__state->__next());                             \
  }                                                                                               \
  template <class __Word>                                                                         \
  __HEDDLE_HOST_DEVICE Real curand_log_normal##suffix(__heddle::__random::Sobol<__Word>* __state, \
                                                      Real __mean, Real __deviation) {            \
    return exp##f(__mean + __deviation * curand_normal##suffix(__state));                         \
  }
__HEDDLE_DISTRIBUTIONS(float, , f)
__HEDDLE_DISTRIBUTIONS(double, _double, )
#undef __HEDDLE_DISTRIBUTIONS
#undef __HEDDLE_PSEUDO_NORMALS
#undef __HEDDLE_FROM_PAIRS

// Four values from Philox are two pairs.
#define __HEDDLE_TWO_PAIRS(Real, pair)  \
  const Real##2 __a = pair, __b = pair; \
  return make_##Real##4(__a.x, __a.y, __b.x, __b.y)

__HEDDLE_HOST_DEVICE double4 curand_uniform4_double(curandStatePhilox4_32_10_t* __state) {
  __HEDDLE_TWO_PAIRS(double, curand_uniform2_double(__state));
}

__HEDDLE_HOST_DEVICE double4 curand_normal4_double(curandStatePhilox4_32_10_t* __state) {
  __HEDDLE_TWO_PAIRS(double, curand_normal2_double(__state));
}

__HEDDLE_HOST_DEVICE float4 curand_log_normal4(curandStatePhilox4_32_10_t* __state, float __mean,
                                               float __deviation) {
  __HEDDLE_TWO_PAIRS(float, curand_log_normal2(__state, __mean, __deviation));
}

__HEDDLE_HOST_DEVICE double4 curand_log_normal4_double(curandStatePhilox4_32_10_t* __state,
                                                       double __mean, double __deviation) {
  __HEDDLE_TWO_PAIRS(double, curand_log_normal2_double(__state, __mean, __deviation));
}
#undef __HEDDLE_TWO_PAIRS

// Poisson.

namespace __heddle {
namespace __random {

// Above this, a rounded normal value is as good.
constexpr double kLargestInvertedLambda = 4000;

// The least count whose cumulative probability reaches `__uniform`. The search starts at the
// lowest count that is not vanishingly rare.
__HEDDLE_HOST_DEVICE unsigned invertPoisson(double __uniform, double __lambda) {
  double __count = floor(fmax(__lambda - 9 * sqrt(__lambda), 0.0));
  double __chance = exp(__count * log(__lambda) - __lambda - lgamma(__count + 1));
  while ((__uniform -= __chance) > 0 && (__count < __lambda || __chance > kDoubleStep)) {
    __chance *= __lambda / ++__count;
  }
  return unsigned(__count);
}

template <class __State>
__HEDDLE_HOST_DEVICE unsigned roundNormal(__State* __state, double __lambda) {
  return unsigned(sqrt(__lambda) * curand_normal_double(__state) + __lambda + 0.5);
}

// One uniform value gives one count, as a quasirandom sequence needs.
template <class __State>
__HEDDLE_HOST_DEVICE unsigned drawPoissonByInversion(__State* __state, double __lambda) {
  return __lambda > kLargestInvertedLambda
             ? roundNormal(__state, __lambda)
             : invertPoisson(curand_uniform_double(__state), __lambda);
}

template <class __Word>
__HEDDLE_HOST_DEVICE bool isQuasirandom(const Sobol<__Word>*) {
  return true;
}
__HEDDLE_HOST_DEVICE bool isQuasirandom(const void*) { return false; }

}  // namespace __random
}  // namespace __heddle

template <class __State>
__HEDDLE_HOST_DEVICE unsigned curand_poisson(__State* __state, double __lambda) {
  if (__lambda >= 64 || __heddle::__random::isQuasirandom(__state)) {
    return __heddle::__random::drawPoissonByInversion(__state, __lambda);
  }
  // Knuth's method: count the uniform values whose product stays above e^-lambda.
  unsigned __count = 0;
  for (float __product = expf(float(__lambda)); (__product *= curand_uniform(__state)) > 1;) {
    ++__count;
  }
  return __count;
}

__HEDDLE_HOST_DEVICE uint4 curand_poisson4(curandStatePhilox4_32_10_t* __state, double __lambda) {
  return uint4{curand_poisson(__state, __lambda), curand_poisson(__state, __lambda),
               curand_poisson(__state, __lambda), curand_poisson(__state, __lambda)};
}

// It lies in device memory. curandCreatePoissonDistribution makes one.
struct curandDiscreteDistribution_st {
  double __lambda;
};

template <class __State>
__HEDDLE_HOST_DEVICE unsigned curand_discrete(__State* __state,
                                              curandDiscreteDistribution_t __distribution) {
  return __heddle::__random::drawPoissonByInversion(__state, __distribution->__lambda);
}

__HEDDLE_HOST_DEVICE uint4 curand_discrete4(curandStatePhilox4_32_10_t* __state,
                                            curandDiscreteDistribution_t __distribution) {
  return uint4{curand_discrete(__state, __distribution), curand_discrete(__state, __distribution),
               curand_discrete(__state, __distribution), curand_discrete(__state, __distribution)};
}
