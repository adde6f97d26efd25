// Logarithms and powers. Each writes its argument as (1 + f) * 2^e, with 1 + f between sqrt(1/2)
// and sqrt(2), so that log(x) = e log(2) + f + a small tail.
#pragma once

#include "devicelib/exponential.h"

namespace heddle::devicelib {

template <class Real>
struct LogParts {
  Real fraction;
  Real exponent;
};

// For positive normal numbers.
template <class Real>
HEDDLE_INLINE LogParts<Real> splitForLog(Real x) {
  constexpr Bits<Real> kOffset = toBits(Real(1)) - toBits(kSqrt2<Real>.high / 2);
  const int exponent = int((toBits(x) + kOffset) >> kFractionBits<Real>) - kExponentBias<Real>;
  return {addToExponent(x, -exponent) - 1, Real(exponent)};
}

// For any number. Zero, infinity and negative numbers put their logarithm in the exponent.
template <class Real>
HEDDLE_INLINE LogParts<Real> splitAnyForLog(Real x) {
  if (isPositiveNormal(x)) [[likely]]
    return splitForLog(x);
  if (x > 0 && isFinite(x)) {
    const LogParts<Real> parts = splitForLog(x / kEpsilon<Real>);
    return {parts.fraction, parts.exponent - kFractionBits<Real>};
  }
  return {0, x == 0 ? -kInfinity<Real> : x > 0 ? x : kNan<Real>};
}

// log(1 + f) - f. In double, a division pays for itself by halving the polynomial.
HEDDLE_INLINE float logTail(float f) { return f * f * kLog1p(f); }
HEDDLE_INLINE double logTail(double f) {
  const double s = f / (2 + f);
  const double square = s * s;
  const double halfSquare = 0.5 * f * f;
  const double series = fma(kLog<double>(square), square, kTwoThirds<double>.high);
  return fma(s, fma(series, square, halfSquare), -halfSquare);
}

// exponent * constant.low, kept from being an infinity of the opposite sign to the exponent, which
// would turn the sum of both products into a NaN.
template <class Real>
HEDDLE_INLINE Real lowProduct(Real exponent, Wide<Real> constant) {
  return (constant.low < 0 ? clampSize(exponent, kExponentSpan) : exponent) * constant.low;
}

HEDDLE_INLINE float log(float x) {
  const auto [f, exponent] = splitAnyForLog(x);
  return fma(exponent, kLn2<float>.high, fma(f * f, kLog1p(f), f));
}
HEDDLE_INLINE double log(double x) {
  const auto [f, exponent] = splitAnyForLog(x);
  return fma(exponent, kLn2<double>.high, f + (logTail(f) + lowProduct(exponent, kLn2<double>)));
}

// log(1 + f) * factor + addend
template <class Real>
HEDDLE_INLINE Real scaledLog1p(Real f, Wide<Real> factor, Real addend) {
  return fma(f, factor.high, fma(logTail(f), factor.high, fma(f, factor.low, addend)));
}

template <class Real>
HEDDLE_INLINE Real log2(Real x) {
  const auto [f, exponent] = splitAnyForLog(x);
  return exponent + scaledLog1p(f, kLog2E<Real>, Real(0));
}

template <class Real>
HEDDLE_INLINE Real log10(Real x) {
  const auto [f, exponent] = splitAnyForLog(x);
  const Real small = scaledLog1p(f, kLog10E<Real>, lowProduct(exponent, kLog10Of2<Real>));
  return fma(exponent, kLog10Of2<Real>.high, small);
}

template <class Real>
HEDDLE_INLINE Real log1p(Real x) {
  const Wide<Real> sum = exactOrderedSum(Real(1), x);
  const auto [fraction, exponent] = splitForLog(sum.high);
  const Real f = exponent == 0 ? x : fraction;
  const Real lost =
      exponent == 0 ? 0 : fma(exponent, kLn2<Real>.low, sum.low * reciprocal(sum.high));
  const Real result = fma(exponent, kLn2<Real>.high, f + (logTail(f) + lost));
  if (sum.high > 0 && sum.high < kInfinity<Real>) return copysign(result, x);
  return x == -1 ? -kInfinity<Real> : x > 0 ? x : kNan<Real>;
}

// For positive finite x, with enough extra bits to be multiplied by any exponent that pow can use.
// It is 2 atanh(s), where s = f / (2 + f).
template <class Real>
HEDDLE_INLINE Wide<Real> preciseLog(Real x) {
  const auto [f, exponent] = splitAnyForLog(x);
  const Wide<Real> s = Wide{f, Real(0)} / exactOrderedSum(Real(2), f);
  const Wide<Real> square = s * s;
  const Wide<Real> factor = orderedSum(
      kTwoThirds<Real>, Wide{roundedProduct(square.high, kLog<Real>(square.high)), Real(0)});
  const Wide<Real> series = orderedSum(Wide{2 * s.high, 2 * s.low}, square * s * factor);
  return orderedSum(kLn2<Real> * exponent, series);
}

// pow(x, y) unless x is positive and both are finite. `power` is |x|^y if that has a logarithm.
template <class Real>
HEDDLE_INLINE Real unusualPow(Real x, Real y, Real power) {
  const Real size = fabs(x);
  const bool whole = trunc(y) == y;
  const bool odd = whole && trunc(y / 2) != y / 2;
  if (!hasExponent(x) || !isFinite(y)) {
    power = size == 1 ? 1 : (size > 1) == (y > 0) ? kInfinity<Real> : 0;
  } else if (!whole) {
    power = kNan<Real>;
  }
  if (isNan(x) || isNan(y)) power = kNan<Real>;
  return y == 0 || x == 1 ? 1 : odd ? flipSign(power, x) : power;
}

template <class Real>
HEDDLE_INLINE Real pow(Real x, Real y) {
  // Programs write squares and cubes this way, and then the rest folds away.
  if (y == 2 || y == 3) return roundedProduct(y == 3 ? x * x : x, x);
  const Real power = exp(preciseLog(fabs(x)) * y);
  if (x > 0 && isFinite(x) && isFinite(y)) [[likely]]
    return power;
  return unusualPow(x, y, power);
}

}  // namespace heddle::devicelib
