// Bessel functions, computed in double for both types.
//
// Below 8, orders 0 and 1 are polynomials centered on their zeros, which keeps the relative error
// small there. From 8 they are Hankel's expansions. Higher orders come from the recurrence.
#pragma once

#include "devicelib/bessel_coefficients.h"
#include "devicelib/circular.h"
#include "devicelib/logarithm.h"

namespace heddle::devicelib {

constexpr double kHankelStart = 8;

struct BesselPair {
  double j;
  double y;
};

HEDDLE_SLOW_PATH BesselPair hankel(int order, double x) {
  if (x == kInfinity<double>) return {0, 0};
  const double inverse = 1 / x;
  const double square = inverse * inverse;
  const double p = order == 0 ? kHankel0P(square) : kHankel1P(square);
  const double q = inverse * (order == 0 ? kHankel0Q(square) : kHankel1Q(square));
  // The phase is x - (2 order + 1) pi / 4. These are its sine and cosine, times sqrt(2).
  const auto [sine, cosine] = sineAndCosine(x);
  const double phaseSine = order == 0 ? sine - cosine : -sine - cosine;
  const double phaseCosine = order == 0 ? sine + cosine : sine - cosine;
  const double amplitude = sqrt(kTwoOverPi<double>.high / 2) / sqrt(x);
  return {amplitude * fma(p, phaseCosine, -q * phaseSine),
          amplitude * fma(p, phaseSine, q * phaseCosine)};
}

HEDDLE_SLOW_PATH double j0(double x) {
  x = fabs(x);
  if (x >= kHankelStart) return hankel(0, x).j;
  if (x < 4) return x < 1.5 ? kJ0Piece0(x) : kJ0Piece1(x);
  return x < 7 ? kJ0Piece2(x) : kJ0Piece3(x);
}

HEDDLE_SLOW_PATH double j1(double x) {
  const double size = fabs(x);
  if (size >= kHankelStart) return flipSign(hankel(1, size).j, x);
  return flipSign(size < 2.4 ? kJ1Piece0(size) : size < 5.4 ? kJ1Piece1(size) : kJ1Piece2(size), x);
}

HEDDLE_SLOW_PATH double y0(double x) {
  if (x >= kHankelStart) return hankel(0, x).y;
  if (x < 0.5) return fma(kTwoOverPi<double>.high * log(x), kJ0Piece0(x), kY0Regular(x * x));
  if (x < 2.6) return x < 1.3 ? kY0Piece0(x) : kY0Piece1(x);
  return x < 5.4 ? kY0Piece2(x) : kY0Piece3(x);
}

HEDDLE_SLOW_PATH double y1(double x) {
  if (x >= kHankelStart) return hankel(1, x).y;
  if (x == 0) return -kInfinity<double>;
  if (x < 1.3) {
    constexpr double kFactor = kTwoOverPi<double>.high;
    return fma(kFactor * log(x), kJ1Piece0(x), x * kY1Regular(x * x)) - kFactor / x;
  }
  return x < 3.3 ? kY1Piece0(x) : x < 6.8 ? kY1Piece1(x) : kY1Piece2(x);
}

// Steps from orders 0 and 1 up to `order`, stopping at an overflow.
HEDDLE_INLINE double recurUpward(int order, double x, double current, double next) {
  for (int k = 0; k < order && isFinite(current); ++k) {
    const double after = fma(2 * (k + 1.0) / x, next, -current);
    current = next;
    next = after;
  }
  return current;
}

// The upward recurrence is stable for J only while the order is below x. Beyond that, the ratios of
// successive orders come from running it downward, from an order so high that its start is
// forgotten.
HEDDLE_SLOW_PATH double jn(int order, double x) {
  if (order < 0 || isNan(x)) return kNan<double>;
  const double size = fabs(x);
  const int stable = int(atMost(size, order));
  double result = recurUpward(stable, size, j0(size), j1(size));
  if (stable < order) {
    double ratio = 0;
    for (long long k = order + 20LL + 2LL * int(sqrt(size)); k > stable && result != 0; --k) {
      ratio = size / fma(-size, ratio, 2 * double(k));
      if (k <= order) result *= ratio;
    }
  }
  return order % 2 == 0 ? result : flipSign(result, x);
}

HEDDLE_SLOW_PATH double yn(int order, double x) {
  return order < 0 ? kNan<double> : recurUpward(order, x, y0(x), y1(x));
}

// exp(size) * factor / sqrt(size), scaled last so that it overflows no earlier than it must.
HEDDLE_INLINE double growingBessel(double size, double factor) {
  if (size > kExpOverflowLimit<double>) return kInfinity<double>;
  const PreciseExp<double> parts = preciseExp(Wide{size, 0.0});
  return scaleInTwoSteps((parts.significand() * factor).rounded() / sqrt(size), parts.exponent);
}

// NOLINTBEGIN(readability-identifier-naming): these are CUDA's names.
HEDDLE_SLOW_PATH double cyl_bessel_i0(double x) {
  const double size = fabs(x);
  return size < 8 ? kI0Near(x * x) : growingBessel(size, kI0Far(1 / size));
}

HEDDLE_SLOW_PATH double cyl_bessel_i1(double x) {
  const double size = fabs(x);
  return size < 8 ? x * kI1Near(x * x) : copysign(growingBessel(size, kI1Far(1 / size)), x);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace heddle::devicelib
