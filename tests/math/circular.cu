// Circular functions stay within the CUDA Programming Guide's bounds, for huge angles too.
#include "sweep.h"

template <class Real>
void sweepAll() {
  const auto ulp = [](double single, double twice) { return Bound{byType<Real>(single, twice)}; };
  const Range some = {-10, 10};
  const Range large = {0, byType<Real>(1e5, 2e9)};
  SWEEP(sin(x), sinl(x), ulp(2, 2), some);
  SWEEP(cos(x), cosl(x), ulp(2, 2), large);
  SWEEP(tan(x), tanl(x), ulp(4, 2), large);
  // Beside a zero, every error of the reduction shows.
  SWEEP(sin(rint(x) * Real(M_PI)), sinl(Real(rintl(x)) * Real(M_PI)), ulp(2, 2), large);
  SWEEP(tan(rint(x) * Real(M_PI_2)), tanl(Real(rintl(x)) * Real(M_PI_2)), ulp(4, 2), large);
  SWEEP(sinpi(x), __heddle::__host_math::sinpi(x), ulp(1, 2), some);
  SWEEP(cospi(x), __heddle::__host_math::cospi(x), ulp(1, 2), some);
  SWEEP(asin(x), asinl(x), ulp(2, 2), {-1, 1});
  SWEEP(acos(x), acosl(x), ulp(2, 2), {-1, 1});
  SWEEP(atan(x), atanl(x), ulp(2, 2), {-3, 3});
  SWEEP(atan2(y, x), atan2l(y, x), ulp(3, 2), some, some);
}
