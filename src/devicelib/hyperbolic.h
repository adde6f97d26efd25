// Hyperbolic functions from the exponential, and their inverses from log1p. Near zero, where the
// exponentials would cancel, polynomials take over.
#pragma once

#include "devicelib/logarithm.h"

namespace heddle::devicelib {

// (exp(size) + sign * exp(-size)) / 2, halved before scaling so that it overflows no earlier.
template <class Real>
HEDDLE_INLINE Real meanOfExponentials(Real size, Real sign) {
  const PreciseExp<Real> parts = preciseExp(Wide{size, Real(0)});
  const Wide<Real> rising = parts.significand();
  const Real weight = sign * powerOfTwo<Real>(-2 * int(atMost(unsigned(parts.exponent), 40)));
  const Real sum = rising.high + fma(weight, reciprocal(rising.high), rising.low);
  return finishExp(sum, parts.exponent - 1, size);
}

template <class Real>
HEDDLE_INLINE Real cosh(Real x) {
  return meanOfExponentials(fabs(x), Real(1));
}

template <class Real>
HEDDLE_INLINE Real sinh(Real x) {
  const Real size = fabs(x);
  const Real far = meanOfExponentials(size, Real(-1));
  return copysign(size < 1 ? oddSeries(kSinh<Real>, size) : far, x);
}

// exp(2 size), which tanh damps enough for the hardware's approximation to do.
HEDDLE_INLINE float expOfDouble(float size) {
  return __nvvm_ex2_approx_ftz_f(size * (2 * kLog2E<float>.high));
}
HEDDLE_INLINE double expOfDouble(double size) { return exp(2 * atMost(size, 20)); }

template <class Real>
HEDDLE_INLINE Real tanh(Real x) {
  const Real size = fabs(x);
  const Real far = fma(reciprocal(expOfDouble(size) + 1), Real(-2), Real(1));
  return copysign(size < 1 ? oddSeries(kTanh<Real>, size) : far, x);
}

// log(1 + excess), where 1 + excess = size + sqrt(size^2 +- 1). For a size whose square may
// overflow, that is log(2 size).
template <class Real>
HEDDLE_INLINE Real hyperbolicAngle(Real size, Real excess) {
  const bool huge = size > 1 / kEpsilon<Real>;
  return log1p(huge ? size : excess) + (huge ? kLn2<Real>.high : 0);
}

template <class Real>
HEDDLE_INLINE Real asinh(Real x) {
  const Real size = fabs(x);
  const Real ratio = size / (1 + sqrt(fma(size, size, Real(1))));
  return copysign(hyperbolicAngle(size, fma(ratio, size, size)), x);
}

template <class Real>
HEDDLE_INLINE Real acosh(Real x) {
  const Real angle = hyperbolicAngle(x, x - 1 + sqrt(fma(x, x, Real(-1))));
  return x < 1 ? kNan<Real> : angle;
}

template <class Real>
HEDDLE_INLINE Real atanh(Real x) {
  const Real size = fabs(x);
  const Real ratio = 2 * size / (1 - size);
  const Real angle = log1p(fma(ratio, size, 2 * size)) / 2;
  return size > 1 ? kNan<Real> : copysign(angle, x);
}

}  // namespace heddle::devicelib
