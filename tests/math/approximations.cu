// The fast intrinsics meet the CUDA Programming Guide's bounds, on the ranges it gives them for.
#include "sweep.h"

template <class Real>
__host__ __device__ Real within(Real x, float low, float high) {
  return x >= low && x <= high && fabs(x) > 1e-30F ? x : high;
}

#define SWEEP_WITHIN(intrinsic, reference, low, high, ...)                               \
  SWEEP(intrinsic(within(x, low, high)), reference(within(x, low, high)), {__VA_ARGS__}, \
        {low, high})

void sweepFloat() {
  using Real = float;
  SWEEP_WITHIN(__expf, expl, -8, 8, 2 + 9);
  SWEEP_WITHIN(__exp10f, exp10l, -3, 3, 2 + 8);
  SWEEP_WITHIN(__logf, logl, 0, 8, 3, [](double) { return exp2(-21.41); });
  SWEEP_WITHIN(__log2f, log2l, 0, 8, 2, [](double) { return exp2(-22.0); });
  SWEEP_WITHIN(__log10f, log10l, 2, 800, 3);
  SWEEP_WITHIN(__sinf, sinl, -M_PI, M_PI, 0, [](double) { return exp2(-21.41); });
  SWEEP_WITHIN(__cosf, cosl, -M_PI, M_PI, 0, [](double) { return exp2(-21.19); });
  SWEEP_WITHIN(__tanhf, tanhl, -8, 8, 1 << 13);
  SWEEP(__frsqrt_rn(x), 1 / sqrtl(x), {0}, {0, 4});
}

template <class Real>
void sweepAll() {
  if (sizeof(Real) == sizeof(float)) sweepFloat();
}
