// Numbers of nearly twice the precision, held as a sum of two (Dekker's double-word arithmetic).
//
// The operators do not renormalise: `low` stays small beside the operands, which is all that the
// short calculations here need. Infinities turn into NaNs, so callers deal with them apart.
#pragma once

#include "devicelib/primitives.h"

namespace heddle::devicelib {

template <class Real>
struct Wide {
  Real high;
  Real low;

  HEDDLE_INLINE Real rounded() const { return high + low; }
};

// Needs a to be zero or to have an exponent no smaller than b's.
template <class Real>
HEDDLE_INLINE Wide<Real> exactOrderedSum(Real a, Real b) {
  const Real sum = roundedSum(a, b);
  return {sum, roundedSum(roundedSum(a, -sum), b)};
}

template <class Real>
HEDDLE_INLINE Wide<Real> exactSum(Real a, Real b) {
  const Real sum = roundedSum(a, b);
  const Real fromB = roundedSum(sum, -a);
  return {sum, roundedSum(a, fromB - sum) + roundedSum(b, -fromB)};
}

template <class Real>
HEDDLE_INLINE Wide<Real> exactProduct(Real a, Real b) {
  const Real product = roundedProduct(a, b);
  return {product, fma(a, b, -product)};
}

// Unlike ?: between two variables, this never puts them in memory.
template <class Real>
HEDDLE_INLINE Wide<Real> select(bool condition, Wide<Real> a, Wide<Real> b) {
  return {condition ? a.high : b.high, condition ? a.low : b.low};
}

template <class Real>
HEDDLE_INLINE Wide<Real> normalized(Wide<Real> a) {
  return exactOrderedSum(a.high, a.low);
}

template <class Real>
HEDDLE_INLINE Wide<Real> operator-(Wide<Real> a) {
  return {-a.high, -a.low};
}

template <class Real>
HEDDLE_INLINE Wide<Real> operator+(Wide<Real> a, Real b) {
  const Wide<Real> sum = exactSum(a.high, b);
  return {sum.high, sum.low + a.low};
}

template <class Real>
HEDDLE_INLINE Wide<Real> operator+(Wide<Real> a, Wide<Real> b) {
  return Wide{a.high, a.low + b.low} + b.high;
}

// Cheaper than operator+, on exactOrderedSum's condition.
template <class Real>
HEDDLE_INLINE Wide<Real> orderedSum(Wide<Real> a, Wide<Real> b) {
  const Wide<Real> sum = exactOrderedSum(a.high, b.high);
  return {sum.high, sum.low + (a.low + b.low)};
}

template <class Real>
HEDDLE_INLINE Wide<Real> operator*(Wide<Real> a, Real b) {
  const Wide<Real> product = exactProduct(a.high, b);
  return {product.high, fma(a.low, b, product.low)};
}

template <class Real>
HEDDLE_INLINE Wide<Real> operator*(Wide<Real> a, Wide<Real> b) {
  const Wide<Real> product = a * b.high;
  return {product.high, fma(a.high, b.low, product.low)};
}

template <class Real>
HEDDLE_INLINE Wide<Real> operator/(Wide<Real> a, Wide<Real> b) {
  const Real inverse = reciprocal(b.high);
  const Real quotient = roundedProduct(a.high, inverse);
  const Real rest = fma(-quotient, b.low, fma(-quotient, b.high, a.high) + a.low);
  return {quotient, rest * inverse};
}

}  // namespace heddle::devicelib
