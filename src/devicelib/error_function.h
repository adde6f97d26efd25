// The error function, its relatives and their inverses.
//
// The complements all come from erfcx(x) = exp(x^2) erfc(x), which varies slowly enough for one
// polynomial. The inverses are polynomials in w = -log(1 - x^2), which is nearly their square.
#pragma once

#include "devicelib/logarithm.h"

namespace heddle::devicelib {

template <class Real>
HEDDLE_INLINE Real erf(Real x) {
  const Real size = fabs(x);
  const Real near = fma(kErf<Real>(size * size), size, size);
  const Real far = 1 - exp2(kErfTail<Real>(atMost(size, forType<Real>(4, 6))));
  return copysign(size < 1 ? near : far, x);
}

template <class Real>
HEDDLE_INLINE Real erfcxOfPositive(Real x) {
  const Real bounded = atMost(x, Real(0x1p60));
  const Real u = bounded * reciprocal(bounded + 3);
  return fma(u / 2, kErfcx<Real>(fma(u, Real(2), Real(-1))), Real(0.5)) / (x + Real(0.5));
}

template <class Real>
HEDDLE_INLINE Real erfcx(Real x) {
  const Real mirrored = erfcxOfPositive(fabs(x));
  return x < 0 ? fma(exp(exactProduct(x, x)), Real(2), -mirrored) : mirrored;
}

template <class Real>
HEDDLE_INLINE Real erfc(Real x) {
  const Real tail = erfcxOfPositive(fabs(x)) * exp(exactProduct(x, -x));
  return x < 0 ? 2 - tail : tail;
}

template <class Real>
HEDDLE_INLINE Real normcdf(Real x) {
  const Real scaled = erfcxOfPositive(fabs(x) * (kSqrt2<Real>.high / 2));
  const Real tail = scaled / 2 * exp(exactProduct(x, -x / 2));
  return x < 0 ? tail : 1 - tail;
}

template <class Real>
HEDDLE_SLOW_PATH Real erfinvTail(Real w) {
  const Real s = sqrt(w);
  if (s < 4) return s + kErfinvTail<Real>(s);
  if (s < 8) return s + kErfinvFarTail<Real>(s);
  return isFinite(s) ? s + kErfinvFarthestTail<Real>(s) : s;
}

// The caller supplies 1 - x^2, which it may know better than x does.
template <class Real>
HEDDLE_INLINE Real erfinvGiven(Real x, Real oneLessSquare) {
  const Real w = -log(oneLessSquare);
  if (w > 5) [[unlikely]]
    return copysign(erfinvTail(w), x);
  return copysign(fma(kErfinv<Real>(w), x, x), x);
}

template <class Real>
HEDDLE_INLINE Real erfinv(Real x) {
  return erfinvGiven(x, fma(-x, x, Real(1)));
}

template <class Real>
HEDDLE_INLINE Real erfcinv(Real x) {
  return erfinvGiven(1 - x, x * (2 - x));
}

template <class Real>
HEDDLE_INLINE Real normcdfinv(Real x) {
  return fma(erfcinv(2 * x), -kSqrt2<Real>.high, Real(0));
}

}  // namespace heddle::devicelib
