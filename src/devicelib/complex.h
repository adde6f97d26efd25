// Complex multiplication and division with the infinities of C's Annex G. Clang calls these for
// _Complex, which std::complex is built on.
#pragma once

#include "devicelib/exact.h"

namespace heddle::devicelib {

template <class Real>
struct Complex {
  Real real;
  Real imaginary;

  HEDDLE_INLINE bool isInfinite() const {
    return fabs(real) == kInfinity<Real> || fabs(imaginary) == kInfinity<Real>;
  }
  HEDDLE_INLINE bool isLost() const { return isNan(real) && isNan(imaginary); }

  // Keeps only the direction of an infinity, and clears NaNs.
  HEDDLE_INLINE Complex tamed() const {
    const auto tame = [infinite = isInfinite()](Real part) {
      if (infinite) return copysign(Real(fabs(part) == kInfinity<Real>), part);
      return isNan(part) ? 0 : part;
    };
    return {tame(real), tame(imaginary)};
  }

  HEDDLE_INLINE Complex operator*(Real factor) const { return {real * factor, imaginary * factor}; }
  HEDDLE_INLINE Complex operator*(Complex other) const {
    return {real * other.real - imaginary * other.imaginary,
            real * other.imaginary + imaginary * other.real};
  }
  HEDDLE_INLINE Complex conjugate() const { return {real, -imaginary}; }
};

template <class Real>
HEDDLE_INLINE Complex<Real> multiply(Complex<Real> a, Complex<Real> b) {
  const Complex<Real> product = a * b;
  if (!product.isLost() || !(a.isInfinite() || b.isInfinite())) return product;
  return a.tamed() * b.tamed() * kInfinity<Real>;
}

template <class Real>
HEDDLE_INLINE Complex<Real> divide(Complex<Real> a, Complex<Real> b) {
  // Scaling keeps the divisor's squares in range.
  const int exponent = storedExponent(fmax(fabs(b.real), fabs(b.imaginary)));
  const Real scale = powerOfTwo<Real>(-clampSize(exponent, kExponentBias<Real> - 1));
  const Complex<Real> divisor = b * scale;
  const Real size = divisor.real * divisor.real + divisor.imaginary * divisor.imaginary;
  const Complex<Real> above = a * divisor.conjugate();
  const Complex<Real> quotient = Complex{above.real / size, above.imaginary / size} * scale;
  if (!quotient.isLost()) [[likely]]
    return quotient;

  if (size == 0) return a * copysign(kInfinity<Real>, b.real);
  if (a.isInfinite() && isFinite(size)) return a.tamed() * b.conjugate() * kInfinity<Real>;
  if (b.isInfinite()) return a * b.tamed().conjugate() * Real(0);
  return quotient;
}

}  // namespace heddle::devicelib
