// Roots, exponentials, logarithms and powers stay within the CUDA Programming Guide's bounds.
#include "sweep.h"

template <class Real>
void sweepAll() {
  const auto ulp = [](double single, double twice) { return Bound{byType<Real>(single, twice)}; };
  const Range some = {-10, 10};
  const double top = byType<Real>(105, 750);
  SWEEP(rsqrt(x), 1 / sqrtl(x), ulp(2, 1), {0, 100});
  SWEEP(cbrt(x), cbrtl(x), ulp(1, 1), some);
  SWEEP(rcbrt(x), 1 / cbrtl(x), ulp(1, 1), some);
  SWEEP(hypot(x, y), hypotl(x, y), ulp(3, 2), some, some);
  SWEEP(rhypot(x, y), 1 / hypotl(x, y), ulp(2, 1), some, some);
  SWEEP(norm3d(x, y, x / 2), hypotl(hypotl(x, y), Real(x / 2)), ulp(3, 2), some, some);
  SWEEP(rnorm4d(x, y, y, y), 1 / hypotl(x, y * sqrtl(3)), ulp(2, 1), some, some);

  SWEEP(exp(x), expl(x), ulp(2, 1), {-top, top});
  SWEEP(exp2(x), exp2l(x), ulp(2, 1), {-1.45 * top, 1.45 * top});
  SWEEP(exp10(x), powl(10, x), ulp(2, 1), {-top / 2.3, top / 2.3});
  SWEEP(expm1(x), expm1l(x), ulp(1, 1), {-50, top});
  SWEEP(log(x), logl(x), ulp(1, 1), {0, 4});
  SWEEP(log2(x), log2l(x), ulp(1, 1), {0, 4});
  SWEEP(log10(x), log10l(x), ulp(2, 1), {0, 4});
  SWEEP(log1p(x), log1pl(x), ulp(1, 1), {-1, 3});
  SWEEP(pow(x, y), powl(x, y), ulp(4, 2), {0, 2}, {-3 * top, 3 * top});
  SWEEP(pow(x, rint(y)), powl(x, rintl(y)), ulp(4, 2), some, some);

  SWEEP(sinh(x), sinhl(x), ulp(3, 2), {-top, top});
  SWEEP(cosh(x), coshl(x), ulp(2, 1), {-top, top});
  SWEEP(tanh(x), tanhl(x), ulp(2, 1), {-4, 4});
  SWEEP(asinh(x), asinhl(x), ulp(3, 3), some);
  SWEEP(acosh(x), acoshl(x), ulp(4, 3), {1, 3});
  SWEEP(atanh(x), atanhl(x), ulp(3, 2), {-1, 1});
}
