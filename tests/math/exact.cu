// The functions that CUDA documents as having no error agree with the C library bit for bit.
#include "sweep.h"

template <class Real>
__host__ __device__ int frexpExponent(Real x) {
  int exponent = 0;
  frexp(x, &exponent);
  return isfinite(x) ? exponent : 0;
}

template <class Real>
__host__ __device__ Real frexpFraction(Real x) {
  int exponent = 0;
  return frexp(x, &exponent);
}

template <class Real>
__host__ __device__ Real modfFraction(Real x) {
  Real whole = 0;
  return modf(x, &whole);
}

template <class Real>
__host__ __device__ int remquoBits(Real x, Real y) {
  int quotient = 0;
  return isnan(remquo(x, y, &quotient)) ? 0 : quotient % 8;
}

// An argument for which C defines the conversions to integers.
template <class Real>
__host__ __device__ Real inRange(Real x) {
  return fabs(x) < 0x1p30F ? x : 0;
}

template <class Real>
void sweepAll() {
  const Range some = {-100, 100};
  const Range exponents = {-2200, 2200};
  SWEEP(round(x), roundl(x), {0}, some);
  SWEEP(rint(x), rintl(x), {0}, some);
  SWEEP(llrint(inRange(x)), llrintl(inRange(x)), {0}, some);
  SWEEP(lround(inRange(x)), lroundl(inRange(x)), {0}, some);
  SWEEP(modfFraction(x), modfFraction(x), {0}, some);
  SWEEP(frexpFraction(x), frexpFraction(x), {0}, some);
  SWEEP(frexpExponent(x), frexpExponent(x), {0}, some);
  SWEEP(ilogb(x), ilogbl(x), {0}, some);
  SWEEP(logb(x), logbl(x), {0}, some);
  SWEEP(ldexp(x, int(inRange(y))), ldexpl(x, int(inRange(y))), {0}, some, exponents);
  SWEEP(scalbln(x, long(inRange(y)) * 8), scalblnl(x, long(inRange(y)) * 8), {0}, some, some);
  SWEEP(fdim(x, y), fdim(Real(x), Real(y)), {0}, some, some);
  SWEEP(nextafter(x, y), nextafter(Real(x), Real(y)), {0}, some, some);
  SWEEP(fmod(x, y), fmodl(x, y), {0}, {-1e8, 1e8}, some);
  SWEEP(remainder(x, y), remainderl(x, y), {0}, some, {-4, 4});
  SWEEP(remquoBits(x, y), remquoBits(x, y), {0}, some, {-4, 4});
  SWEEP(sqrt(x), sqrt(Real(x)), {0}, {0, 100});
}
