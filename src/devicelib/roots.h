// Reciprocal square roots, cube roots and Euclidean lengths: an estimate from the hardware, refined
// by Newton's method with an exact residual.
#pragma once

#include "devicelib/exact.h"
#include "devicelib/wide.h"

namespace heddle::devicelib {

// Good to 20 bits. LLVM has the instruction, but Clang has no builtin for it.
double estimateRsqrt(double x) __asm__("llvm.nvvm.rsqrt.approx.ftz.d");

HEDDLE_INLINE double rsqrtOfNormal(double x) {
  const double estimate = estimateRsqrt(x);
  const double error = fma(-x * estimate, estimate, 1);
  return fma(fma(error, 0.375, 0.5), error * estimate, estimate);
}

HEDDLE_INLINE float rsqrt(float x) { return __nvvm_rsqrt_approx_f(x); }
HEDDLE_INLINE double rsqrt(double x) {
  if (isPositiveNormal(x)) [[likely]]
    return rsqrtOfNormal(x);
  const double scaled = x * 0x1p54;  // The estimate would take a negative subnormal for zero.
  return x > 0 && isFinite(x) ? rsqrtOfNormal(scaled) * 0x1p27 : estimateRsqrt(scaled);
}

// The size of a number as reduced * 8^exponent, with half the bits of 1 / cbrt(reduced).
template <class Real>
struct CubeRootStart {
  Real reduced;
  int exponent;
  Real inverseRoot;
};

template <class Real>
HEDDLE_INLINE CubeRootStart<Real> startCubeRoot(Real x) {
  const Scaled<Real> parts = decompose(fabs(x));
  const int exponent = nearestInteger(float(parts.exponent), 1.0F / 3).bits;
  const Real reduced = addToExponent(parts.significand, parts.exponent - 3 * exponent);
  Real root = __nvvm_ex2_approx_ftz_f(__nvvm_lg2_approx_ftz_f(float(reduced)) * (-1.0F / 3));
  if constexpr (!kIsFloat<Real>) {
    root = fma(fma(-reduced * root, root * root, 1), root * (1.0 / 3), root);
  }
  return {reduced, exponent, root};
}

template <class Real>
HEDDLE_INLINE Real cbrt(Real x) {
  const auto [reduced, exponent, inverseRoot] = startCubeRoot(x);
  const Real slope = inverseRoot * inverseRoot;
  const Real root = reduced * slope;
  const Wide<Real> square = exactProduct(root, root);
  const Real excess = fma(square.low, root, fma(square.high, root, -reduced));
  const Real refined = fma(excess, slope * Real(-1.0 / 3), root);
  return hasExponent(x) ? copysign(addToExponent(refined, exponent), x) : x;
}

template <class Real>
HEDDLE_INLINE Real rcbrt(Real x) {
  const auto [reduced, exponent, root] = startCubeRoot(x);
  const Wide<Real> one = exactProduct(root, root) * root * reduced;
  const Real refined = fma(one.high - 1 + one.low, root * Real(-1.0 / 3), root);
  return hasExponent(x) ? copysign(addToExponent(refined, -exponent), x) : reciprocal(x);
}

// The squared length of a vector that was first divided by 2^exponent, to keep the squares in
// range.
template <class Real>
struct SquaredLength {
  Wide<Real> sum;
  int exponent;
  bool infinite;  // Even if another element is a NaN.
};

template <class Real>
HEDDLE_INLINE SquaredLength<Real> squaredLength(int count, const Real* values) {
  Real largest = 0;
  for (int i = 0; i < count; ++i) largest = fmax(largest, fabs(values[i]));
  const int exponent = clampSize(storedExponent(largest), kExponentBias<Real> - 1);
  Wide<Real> sum = {};
  for (int i = 0; i < count; ++i) {
    const Real scaled = values[i] * powerOfTwo<Real>(-exponent);
    sum = i == 0 ? exactProduct(scaled, scaled) : sum + exactProduct(scaled, scaled);
  }
  return {sum, exponent, largest == kInfinity<Real>};
}

template <class Real>
HEDDLE_INLINE Real norm(int count, const Real* values) {
  const auto [sum, exponent, infinite] = squaredLength(count, values);
  return infinite ? kInfinity<Real> : sqrt(sum.rounded()) * powerOfTwo<Real>(exponent);
}

template <class Real>
HEDDLE_INLINE Real rnorm(int count, const Real* values) {
  const auto [sum, exponent, infinite] = squaredLength(count, values);
  const Real root = rsqrt(sum.high);
  const Wide<Real> one = sum * exactProduct(root, root);
  const Real refined = sum.high == 0 ? root : fma(one.high - 1 + one.low, root * Real(-0.5), root);
  return infinite ? 0 : refined * powerOfTwo<Real>(-exponent);
}

#define HEDDLE_FIXED_LENGTH(name, general)            \
  template <class Real, class... Rest>                \
  HEDDLE_INLINE Real name(Real first, Rest... rest) { \
    const Real values[] = {first, rest...};           \
    return general(1 + sizeof...(rest), values);      \
  }
HEDDLE_FIXED_LENGTH(hypot, norm)
HEDDLE_FIXED_LENGTH(norm3d, norm)
HEDDLE_FIXED_LENGTH(norm4d, norm)
HEDDLE_FIXED_LENGTH(rhypot, rnorm)
HEDDLE_FIXED_LENGTH(rnorm3d, rnorm)
HEDDLE_FIXED_LENGTH(rnorm4d, rnorm)
#undef HEDDLE_FIXED_LENGTH

}  // namespace heddle::devicelib
