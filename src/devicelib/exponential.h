// Exponentials. Each writes its argument as n log(2) + r with |r| <= log(2) / 2, takes exp(r) from
// a polynomial, and adds n to the exponent.
//
// exp(float) does not use ex2.approx, which alone may use up the documented 2 ULP, and which a CPU
// computes with a second reduction.
#pragma once

#include "devicelib/coefficients.h"
#include "devicelib/exact.h"

namespace heddle::devicelib {

// Up to this size of x, exp(x) is a normal number.
template <class Real>
constexpr Real kExpNormalLimit = forType<Real>(87.0F, 708.0);
// Past this size, exp(x) is out of range by a wide margin.
template <class Real>
constexpr Real kExpOverflowLimit = forType<Real>(160.0F, 1000.0);

// significand * 2^exponent, which is roughly exp(x). The first two may be nonsense if x is huge.
template <class Real>
HEDDLE_INLINE Real finishExp(Real significand, int exponent, Real x) {
  if (fabs(x) < kExpNormalLimit<Real>) [[likely]]
    return addToExponent(significand, exponent);
  if (fabs(x) > kExpOverflowLimit<Real>) return x < 0 ? 0 : kInfinity<Real>;
  return scaleInTwoSteps(significand, exponent);
}

template <class Real>
HEDDLE_INLINE Real expOfReduced(Real r) {
  return fma(fma(kExp<Real>(r), r, Real(1)), r, Real(1));
}

template <class Real>
HEDDLE_INLINE Real exp(Real x) {
  const Integer<Real> n = nearestInteger(x, kLog2E<Real>.high);
  const Real r = fma(n.value, -kLn2<Real>.low, fma(n.value, -kLn2<Real>.high, x));
  return finishExp(expOfReduced(r), n.bits, x);
}

HEDDLE_INLINE float exp2(float x) { return __nvvm_ex2_approx_f(x); }
HEDDLE_INLINE double exp2(double x) {
  const Integer<double> n = nearestInteger(x, 1);
  const double r = (kLn2<double> * roundedSum(x, -n.value)).rounded();
  return finishExp(expOfReduced(r), n.bits, x * kLn2<double>.high);
}

// exp(x) = (1 + first + rest) * 2^exponent, with about three more bits than a Real has.
template <class Real>
struct PreciseExp {
  Real first;
  Real rest;
  int exponent;

  HEDDLE_INLINE Wide<Real> significand() const {
    const Wide<Real> sum = exactOrderedSum(Real(1), first);
    return normalized(Wide{sum.high, sum.low + rest});
  }
};

template <class Real>
HEDDLE_INLINE PreciseExp<Real> preciseExp(Wide<Real> x) {
  const Integer<Real> n = nearestInteger(x.high, kLog2E<Real>.high);
  const Wide<Real> r =
      exactOrderedSum(fma(n.value, -kLn2<Real>.high, x.high), fma(n.value, -kLn2<Real>.low, x.low));
  return {r.high, fma(r.high * r.high, kExp<Real>(r.high), fma(r.low, r.high, r.low)), n.bits};
}

// Gives every result that a Real can hold, such as 10^3, exactly.
template <class Real>
HEDDLE_INLINE Real exp(Wide<Real> x) {
  const PreciseExp<Real> parts = preciseExp(x);
  return finishExp(parts.significand().high, parts.exponent, x.high);
}

template <class Real>
HEDDLE_INLINE Real exp10(Real x) {
  return exp(kLn10<Real> * x);
}

template <class Real>
HEDDLE_INLINE Real expm1(Real x) {
  constexpr Real kHighest = forType<Real>(89.0F, 710.0);
  const Real bounded = atLeast(atMost(x, kHighest), -40);
  const auto [first, rest, exponent] = preciseExp(Wide{bounded, Real(0)});
  // The 1 is subtracted before scaling, while that is still exact.
  const Real constant = 1 - powerOfTwo<Real>(-atMost(exponent, 100));
  const Wide<Real> sum = exactOrderedSum(constant, first);
  return copysign(scaleInTwoSteps(sum.high + (sum.low + rest), exponent), x);
}

}  // namespace heddle::devicelib
