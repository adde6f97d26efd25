// The functions whose results are exact: rounding to integers, exponents, and remainders.
#pragma once

#include "devicelib/primitives.h"

namespace heddle::devicelib {

template <class Real>
HEDDLE_INLINE Real round(Real x) {
  // Adding a whole half would carry the largest number below 1/2 up to 1.
  constexpr Real kAlmostHalf = fromBits<Real>(toBits(Real(0.5)) - 1);
  return trunc(roundedSum(x, copysign(kAlmostHalf, x)));
}

HEDDLE_INLINE long long llrint(float x) { return __nvvm_f2ll_rn(x); }
HEDDLE_INLINE long long llrint(double x) { return __nvvm_d2ll_rn(x); }
HEDDLE_INLINE long lrint(auto x) { return llrint(x); }
HEDDLE_INLINE long long llround(auto x) { return llrint(round(x)); }
HEDDLE_INLINE long lround(auto x) { return llround(x); }

template <class Real>
HEDDLE_INLINE Real modf(Real x, Real* whole) {
  *whole = trunc(x);
  return copysign(x == *whole ? 0 : roundedSum(x, -*whole), x);
}

template <class Real>
HEDDLE_INLINE Real fdim(Real x, Real y) {
  return x <= y ? 0 : roundedSum(x, -y);
}

template <class Real>
HEDDLE_INLINE Real nextafter(Real x, Real y) {
  if (isNan(x) || isNan(y)) return x + y;
  if (x == y) return y;
  if (x == 0) return copysign(fromBits<Real>(1), y);
  return fromBits<Real>((x < y) == (x > 0) ? toBits(x) + 1 : toBits(x) - 1);
}

// The number significand * 2^exponent.
template <class Real>
struct Scaled {
  Real significand;
  int exponent;
};

template <class Real>
HEDDLE_INLINE int storedExponent(Real x) {
  return int(toBits(fabs(x)) >> kFractionBits<Real>) - kExponentBias<Real>;
}

// x * 2^exponent, if both x and the result are normal.
template <class Real>
HEDDLE_INLINE Real addToExponent(Real x, int exponent) {
  return fromBits<Real>(toBits(x) + (Bits<Real>(exponent) << kFractionBits<Real>));
}

// x * 2^exponent, for x near 1 and up to twice the range of exponents. Only the last step rounds.
template <class Real>
HEDDLE_INLINE Real scaleInTwoSteps(Real x, int exponent) {
  const int half = exponent >> 1;
  return x * powerOfTwo<Real>(half) * powerOfTwo<Real>(exponent - half);
}

template <class Real>
HEDDLE_INLINE bool hasExponent(Real x) {
  return x != 0 && isFinite(x);
}

// Splits a number that hasExponent, so that the significand's size is from 1 up to 2.
template <class Real>
HEDDLE_INLINE Scaled<Real> decompose(Real x) {
  const bool subnormal = fabs(x) < kSmallestNormal<Real>;
  const Real normal = subnormal ? x / kEpsilon<Real> : x;
  const int exponent = storedExponent(normal);
  return {addToExponent(normal, -exponent), exponent - (subnormal ? kFractionBits<Real> : 0)};
}

template <class Real>
HEDDLE_INLINE Real frexp(Real x, int* exponent) {
  const Scaled<Real> parts = decompose(x);
  *exponent = hasExponent(x) ? parts.exponent + 1 : 0;
  return hasExponent(x) ? parts.significand / 2 : x;
}

template <class Real>
HEDDLE_INLINE int ilogb(Real x) {
  if (hasExponent(x)) return decompose(x).exponent;
  return fabs(x) == kInfinity<Real> ? __INT_MAX__ : -__INT_MAX__ - 1;
}

template <class Real>
HEDDLE_INLINE Real logb(Real x) {
  if (hasExponent(x)) return Real(decompose(x).exponent);
  return x == 0 ? -kInfinity<Real> : fabs(x);
}

template <class Number>
HEDDLE_INLINE Number clampSize(Number x, decltype(x) limit) {
  return atLeast(atMost(x, limit), -limit);
}

// More than the distance between any two exponents.
constexpr int kExponentSpan = 4096;

template <class Real>
HEDDLE_INLINE Real ldexp(Real x, int exponent) {
  const Scaled<Real> parts = decompose(x);
  const int total = parts.exponent + clampSize(exponent, kExponentSpan);
  const int reachable = clampSize(total, 2 * kExponentBias<Real> - 2);
  return hasExponent(x) ? scaleInTwoSteps(parts.significand, reachable) : x;
}
HEDDLE_INLINE auto scalbn(auto x, int exponent) { return ldexp(x, exponent); }
HEDDLE_INLINE auto scalbln(auto x, long exponent) {
  return ldexp(x, int(clampSize(exponent, kExponentSpan)));
}

template <class Real>
struct Division {
  Real quotient;
  Real rest;
};

// For positive numbers whose quotient is below 1 / kEpsilon. The rounded quotient is then at most
// one too large, and the multiply-add is exact.
template <class Real>
HEDDLE_INLINE Division<Real> divideExactly(Real x, Real y) {
  const Real quotient = trunc(roundedQuotient(x, y));
  const Real rest = quotient == 0 ? x : fma(-quotient, y, x);
  return rest < 0 ? Division{quotient - 1, roundedSum(rest, y)} : Division{quotient, rest};
}

// Long division, in digits of nearly a whole significand, until divideExactly can finish it.
template <class Real>
HEDDLE_SLOW_PATH Real shortenQuotient(Real x, Real y) {
  if (!hasExponent(x) || !hasExponent(y)) return kNan<Real>;
  while (x > y) {
    const int gap = decompose(x).exponent - decompose(y).exponent;
    x = divideExactly(x, ldexp(y, atLeast(gap - kFractionBits<Real> + 2, 0))).rest;
  }
  return x;
}

template <class Real>
HEDDLE_INLINE Real fmod(Real x, Real y) {
  Real size = fabs(x);
  if (!(size * kEpsilon<Real> < fabs(y))) [[unlikely]] {
    size = shortenQuotient(size, fabs(y));
  }
  return copysign(divideExactly(size, fabs(y)).rest, x);
}

// Gives three bits of the quotient, as CUDA documents.
template <class Real>
HEDDLE_INLINE Real remquo(Real x, Real y, int* quotient) {
  const Real divisor = fabs(y);
  const Division<Real> division = divideExactly(fmod(fabs(x), 8 * divisor), divisor);
  const int below = isNan(division.rest) ? 0 : int(division.quotient);
  const Real other = roundedSum(divisor, -division.rest);
  const bool up = other < division.rest || (other == division.rest && (below & 1) != 0);
  const int nearest = (below + up) & 7;
  *quotient = signBit(x) == signBit(y) ? nearest : -nearest;
  return flipSign(up ? -other : division.rest, x);
}

template <class Real>
HEDDLE_INLINE Real remainder(Real x, Real y) {
  int quotient = 0;
  return remquo(x, y, &quotient);
}

}  // namespace heddle::devicelib
