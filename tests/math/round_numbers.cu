// Results that people print and expect to be round are exact, although the ULP bounds don't say so.
#include "../headers/expect.h"

template <class Real>
__global__ void powers() {
  const int n = threadIdx.x;
  Real tenToN = 1, factorial = 1;
  for (int i = 1; i <= n; ++i) {
    tenToN *= 10;
    factorial *= i;
  }
  const Real x = n, twoToN = 1 << n;
  EXPECT(pow(Real(2), x) == twoToN && pow(Real(-2), -x) == (n % 2 ? -1 : 1) / twoToN);
  EXPECT(pow(Real(10), x) == tenToN && exp10(x) == tenToN && log10(tenToN) == x);
  EXPECT(exp2(x) == twoToN && log2(twoToN) == x && rsqrt(twoToN * twoToN) == 1 / twoToN);
  EXPECT(pow(x, Real(4)) == x * x * x * x && pow(x * x, Real(0.5)) == x);
  EXPECT(cbrt(-x * x * x) == -x && hypot(3 * x, 4 * x) == 5 * x && tgamma(x + 1) == factorial);
  EXPECT(sinpi(x) == 0 && cospi(x) == (n % 2 ? -1 : 1));
}

template <class Real>
__global__ void landmarks(Real zero) {
  const Real one = zero + 1, pi = M_PI;
  EXPECT(exp(zero) == 1 && cos(zero) == 1 && cosh(zero) == 1 && erfc(zero) == 1);
  EXPECT(exp(one) == Real(M_E) && log(2 * one) == Real(M_LN2) && normcdf(zero) == Real(0.5));
  EXPECT(acos(-one) == pi && 2 * asin(one) == pi && 4 * atan(one) == pi && atan2(zero, -one) == pi);
  EXPECT(sin(one * pi / 2) == 1 && cos(one * pi) == -1 && tanh(40 * one) == 1);
}

int main() {
  powers<float><<<1, 11>>>();
  powers<double><<<1, 23>>>();
  landmarks<<<1, 1>>>(0.0F);
  landmarks<<<1, 1>>>(0.0);
  return exitStatus();
}
