// The gamma function and its logarithm: Stirling's series from 3 up, in wide arithmetic so that
// factorials come out exact, and the reflection formula for negative arguments.
#pragma once

#include "devicelib/circular.h"
#include "devicelib/logarithm.h"

namespace heddle::devicelib {

constexpr int kStirlingStart = 3;

template <class Real>
HEDDLE_INLINE Wide<Real> stirlingLgamma(Wide<Real> x) {
  const Real inverse = reciprocal(x.high);
  const Wide<Real> logarithm = preciseLog(x.high);
  const Wide<Real> slope = Wide{logarithm.high - 1, fma(x.low, inverse, logarithm.low)};
  const Real series = inverse * kStirling<Real>(inverse * inverse);
  return (x + Real(-0.5)) * normalized(slope) + (kLnSqrtTwoPiOverE<Real> + series);
}

template <class Real>
HEDDLE_INLINE Real tgamma(Real x) {
  // Past this size the result is out of range, even beside a pole.
  const Real size = atMost(fabs(x), forType<Real>(50, 200));
  // Below Stirling's range, gamma(x) = gamma(x + 3) / (x (x + 1) (x + 2)).
  const bool shifted = size < kStirlingStart;
  const Wide<Real> one = {1, 0};
  const Wide<Real> product = exactSum(size, Real(1)) * exactSum(size, Real(2)) * size;
  const PreciseExp<Real> parts =
      preciseExp(stirlingLgamma(exactSum(size, Real(shifted ? kStirlingStart : 0))));
  Wide<Real> significand = parts.significand() / select(shifted, product, one);
  int exponent = parts.exponent;

  if (x < 0) {
    // gamma(-x) = -pi / (x sin(pi x) gamma(x))
    const Real sine = sinpi(x);
    if (sine == 0) return kNan<Real>;
    significand = kPi<Real> / (significand * size * sine);
    exponent = -exponent;
  }
  return size < kEpsilon<Real> / 4 ? 1 / x : ldexp(significand.rounded(), exponent);
}

template <class Real>
HEDDLE_INLINE Real lgammaOfPositive(Real x) {
  if (x >= kStirlingStart) {
    const Wide<Real> result = stirlingLgamma(Wide{x, Real(0)});
    return isFinite(result.high) ? result.rounded() : kInfinity<Real>;
  }
  if (x >= Real(1.5)) return kLgammaNearTwo<Real>(x - 2);
  const bool small = x < Real(0.7);
  return kLgammaNearOne<Real>(small ? x : x - 1) - log(small ? x : 1);
}

template <class Real>
HEDDLE_INLINE Real lgamma(Real x) {
  const Real mirrored = lgammaOfPositive(fabs(x));
  if (!(x < -kEpsilon<Real>)) return mirrored;
  if (x == trunc(x)) return kInfinity<Real>;
  return log(kPi<Real>.high / fabs(x * sinpi(x))) - mirrored;
}

}  // namespace heddle::devicelib
