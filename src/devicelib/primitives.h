// The floating-point formats and the single instructions that the math library is built from.
//
// The library runs on GPUs and, 32 lanes at a time, on CPUs. So its common paths are straight lines
// of multiply-adds and selects, with no tables, and only rare arguments take a branch.
#pragma once

#define HEDDLE_INLINE __attribute__((always_inline)) inline
#define HEDDLE_SLOW_PATH [[gnu::noinline]] static

namespace heddle::devicelib {

template <class Real>
constexpr bool kIsFloat = sizeof(Real) == sizeof(float);

template <class Real>
constexpr auto forType(auto forFloat, auto forDouble) {
  if constexpr (kIsFloat<Real>) {
    return forFloat;
  } else {
    return forDouble;
  }
}

template <class Real>
using Bits = decltype(forType<Real>(0U, 0ULL));
template <class Real>
constexpr int kFractionBits = forType<Real>(23, 52);
template <class Real>
constexpr int kExponentBias = forType<Real>(127, 1023);
template <class Real>
constexpr int kSignShift = 8 * sizeof(Real) - 1;
template <class Real>
constexpr Real kInfinity = __builtin_inff();
template <class Real>
constexpr Real kNan = __builtin_nanf("");

template <class Real>
HEDDLE_INLINE constexpr Bits<Real> toBits(Real x) {
  return __builtin_bit_cast(Bits<Real>, x);
}
template <class Real>
HEDDLE_INLINE constexpr Real fromBits(Bits<Real> bits) {
  return __builtin_bit_cast(Real, bits);
}

// For exponents of normal numbers only.
template <class Real>
HEDDLE_INLINE constexpr Real powerOfTwo(int exponent) {
  return fromBits<Real>(Bits<Real>(exponent + kExponentBias<Real>) << kFractionBits<Real>);
}

template <class Real>
constexpr Real kSmallestNormal = powerOfTwo<Real>(1 - kExponentBias<Real>);
// The spacing of numbers just above 1.
template <class Real>
constexpr Real kEpsilon = powerOfTwo<Real>(-kFractionBits<Real>);

#define HEDDLE_PRIMITIVE(name, floatBuiltin, doubleBuiltin)                 \
  template <class... Rest>                                                  \
  HEDDLE_INLINE float name(float x, Rest... rest) {                         \
    static_assert(((kIsFloat<Rest>) && ...), "float and double are mixed"); \
    return floatBuiltin(x, rest...);                                        \
  }                                                                         \
  template <class... Rest>                                                  \
  HEDDLE_INLINE double name(double x, Rest... rest) {                       \
    return doubleBuiltin(x, rest...);                                       \
  }
HEDDLE_PRIMITIVE(ceil, __builtin_ceilf, __builtin_ceil)
HEDDLE_PRIMITIVE(copysign, __builtin_copysignf, __builtin_copysign)
HEDDLE_PRIMITIVE(fabs, __builtin_fabsf, __builtin_fabs)
HEDDLE_PRIMITIVE(floor, __builtin_floorf, __builtin_floor)
HEDDLE_PRIMITIVE(fma, __builtin_fmaf, __builtin_fma)
HEDDLE_PRIMITIVE(fmax, __builtin_fmaxf, __builtin_fmax)
HEDDLE_PRIMITIVE(fmin, __builtin_fminf, __builtin_fmin)
HEDDLE_PRIMITIVE(nearbyint, __builtin_rintf, __builtin_rint)
HEDDLE_PRIMITIVE(rint, __builtin_rintf, __builtin_rint)
HEDDLE_PRIMITIVE(sqrt, __builtin_sqrtf, __builtin_sqrt)
HEDDLE_PRIMITIVE(trunc, __builtin_truncf, __builtin_trunc)
// The library is inlined into programs, whose options may fuse or approximate the plain operators.
// These are always rounded once, to nearest.
HEDDLE_PRIMITIVE(roundedSum, __nvvm_add_rn_f, __nvvm_add_rn_d)
HEDDLE_PRIMITIVE(roundedProduct, __nvvm_mul_rn_f, __nvvm_mul_rn_d)
HEDDLE_PRIMITIVE(roundedQuotient, __nvvm_div_rn_f, __nvvm_div_rn_d)
#undef HEDDLE_PRIMITIVE

// Within 1 ULP, if x and the result are normal.
HEDDLE_INLINE float reciprocal(float x) { return __nvvm_rcp_approx_ftz_f(x); }
HEDDLE_INLINE double reciprocal(double x) { return 1 / x; }

template <class Real>
HEDDLE_INLINE bool isNan(Real x) {
  return __builtin_isnan(x);
}
template <class Real>
HEDDLE_INLINE bool isFinite(Real x) {
  return fabs(x) < kInfinity<Real>;
}
template <class Real>
HEDDLE_INLINE bool isPositiveNormal(Real x) {
  constexpr Bits<Real> kFirst = toBits(kSmallestNormal<Real>);
  return toBits(x) - kFirst < toBits(kInfinity<Real>) - kFirst;
}
template <class Real>
HEDDLE_INLINE bool signBit(Real x) {
  return toBits(x) >> kSignShift<Real>;
}

// Unlike fmin and fmax, these pass on a NaN in x.
template <class Number>
HEDDLE_INLINE Number atMost(Number x, decltype(x) limit) {
  return x > limit ? limit : x;
}
template <class Number>
HEDDLE_INLINE Number atLeast(Number x, decltype(x) limit) {
  return x < limit ? limit : x;
}

// Negates x if the sign bit of `sign` is set.
template <class Real>
HEDDLE_INLINE Real flipSign(Real x, Real sign) {
  return fromBits<Real>(toBits(x) ^ (toBits(sign) & toBits(-Real(0))));
}

template <class Real>
struct Integer {
  Real value;
  int bits;  // The same number, as an int.
};

// The integer nearest to x * factor, if that is below 2^22 (2^31 for double). Adding a large
// constant pushes the fraction out and leaves the integer in the low bits, with no conversion.
template <class Real>
HEDDLE_INLINE Integer<Real> nearestInteger(Real x, decltype(x) factor) {
  constexpr Real kShifter = Real(1.5) / kEpsilon<Real>;
  const Real shifted = fma(x, factor, kShifter);
  return {shifted - kShifter, int(toBits(shifted) - toBits(kShifter))};
}

}  // namespace heddle::devicelib
