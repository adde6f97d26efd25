// Error, gamma and Bessel functions stay within the CUDA Programming Guide's bounds.
#include "sweep.h"

// The functions that the C library lacks, found from those it has by other methods than the
// device's.
namespace host = __heddle::__host_math;

long double besselI(int order, long double x) {
  if (fabsl(x) > 800) return order == 0 ? INFINITY : x * INFINITY;
  long double term = order == 0 ? 1 : x / 2;
  long double sum = term;
  for (int k = 1; fabsl(term) > fabsl(sum) * 1e-22L; ++k) {
    term *= x * x / (4.0L * k * (k + order));
    sum += term;
  }
  return sum;
}

template <class Real>
void sweepAll() {
  const auto ulp = [](double single, double twice) { return Bound{byType<Real>(single, twice)}; };
  const double tail = byType<Real>(10.5, 27.5);
  SWEEP(erf(x), erfl(x), ulp(2, 2), {-6, 6});
  SWEEP(erfc(x), erfcl(x), ulp(4, 5), {-3, tail});
  SWEEP(erfcx(x), host::erfcx(x), ulp(4, 4), {-tail, tail});
  SWEEP(normcdf(x), host::normcdf(x), ulp(5, 5), {-1.4 * tail, 5});
  SWEEP(erfinv(x), host::erfinv(x), ulp(2, 5), {-1, 1});
  SWEEP(erfcinv(x), host::erfcinv(x), ulp(4, 6), {0, 2});
  SWEEP(normcdfinv(x), host::normcdfinv(x), ulp(5, 8), {0, 1});

  const double top = byType<Real>(42, 185);
  SWEEP(tgamma(x), tgammal(x), ulp(5, 10), {-top, top});
  // Among its negative zeros, lgamma's relative error has no documented bound.
  const auto amongZeros = [](double x) {
    return x < -2.2637 && x > -23.0001 ? byType<Real>(1e-5, 2e-14) : 0;
  };
  SWEEP(lgamma(x), lgammal(x), {byType<Real>(6, 4), amongZeros}, {-30, 30});

  // From 8 the bound is absolute. Below, the reference itself is only good to 1e-18.
  const auto farOut = [](double x) { return fabs(x) < 8 ? 1e-18 : byType<Real>(2.2e-6, 5e-12); };
  const auto anywhere = [](double) { return byType<Real>(2.2e-6, 5e-12); };
  const Bound bessel = {byType<Real>(9, 7), farOut};
  SWEEP(j0(x), j0l(x), bessel, {-12, 12});
  SWEEP(j1(x), j1l(x), bessel, {-12, 12});
  SWEEP(y0(x), y0l(x), bessel, {0, 12});
  SWEEP(y1(x), y1l(x), bessel, {0, 12});
  SWEEP(jn(5, x), jnl(5, x), {0, anywhere}, {-20, 20});
  SWEEP(jn(128, x), jnl(128, x), {0, anywhere}, {0, 300});
  SWEEP(yn(5, x), ynl(5, x), {15, anywhere}, {0, 20});
  SWEEP(cyl_bessel_i0(x), besselI(0, x), ulp(6, 6), {-16, 16});
  SWEEP(cyl_bessel_i1(x), besselI(1, x), ulp(6, 6), {-720, 720});
}
