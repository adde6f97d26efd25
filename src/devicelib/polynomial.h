// A fitted polynomial, evaluated by Horner's rule with its coefficients as immediates.
#pragma once

#include "devicelib/primitives.h"

namespace heddle::devicelib {

template <class Real, int kCount>
struct Polynomial {
  Real center;
  Real terms[kCount];  // For powers of (x - center), lowest first.

  HEDDLE_INLINE Real operator()(Real x) const {
    const Real offset = x - center;
    Real sum = terms[kCount - 1];
#pragma unroll
    for (int i = kCount - 2; i >= 0; --i) sum = fma(sum, offset, terms[i]);
    return sum;
  }
};

// x + x^3 P(x^2), the form of an odd function near zero.
template <class Real, int kCount>
HEDDLE_INLINE Real oddSeries(const Polynomial<Real, kCount>& polynomial, Real x) {
  const Real square = x * x;
  return fma(polynomial(square) * square, x, x);
}

}  // namespace heddle::devicelib
