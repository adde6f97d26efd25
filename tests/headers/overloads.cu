// Math functions give the types and values that C++ says, with and without std::, on both sides.
#include <cuComplex.h>
#include <math_constants.h>
#include <algorithm>
#include <complex>
#include <type_traits>

#include "expect.h"

template <class Want, class Got>
__host__ __device__ bool is(Got got, double value) {
  return std::is_same<Want, Got>::value && fabs(got - value) <= 1e-6 * fabs(value);
}

__host__ __device__ void functions(int two) {
  const float half = 1.0F / two;
  EXPECT(is<float>(std::exp(half), 1.6487213) && is<float>(sin(half), 0.47942554));
  EXPECT(is<double>(std::log(two), 0.69314718) && is<double>(sqrt(8U * two), 4));
  EXPECT(is<float>(std::pow(half, half), 0.70710678) && is<double>(pow(two, 10), 1024));
  EXPECT(is<double>(std::atan2(half, 1.0), 0.46364761) && is<double>(fmod(7, 2.0F * two), 3));
  EXPECT(is<float>(std::fmax(half, 1.0F), 1) && is<double>(fmin(half, 0), 0));
  EXPECT(is<double>(std::ldexp(two, 3), 16) && is<long>(std::lround(5 * half), 3));
  EXPECT(is<float>(std::abs(-half), 0.5) && is<long>(std::abs(-3L * two), 6));
  EXPECT(is<float>(std::erf(half), 0.52049988) && is<double>(std::tgamma(two + 3), 24));
  EXPECT(is<float>(rsqrt(half), 1.41421356) && is<double>(normcdf(1.0 * two), 0.97724987));
  EXPECT(std::isnan(half * NAN) && isinf(half / (two - 2)) && std::signbit(-half));
  EXPECT(is<float>(CUDART_PI_F * half, 1.57079633) && half < CUDART_INF_F);
}

// The built-in min and max are a better match than the standard library's templates.
__host__ __device__ void withNamespaceStd(int two) {
  using namespace std;
  EXPECT(is<int>(min(two, 3), 2) && is<unsigned>(max(two, 3U), 3));
  EXPECT(is<long>(min<long>(two, 3.0), 2));
  EXPECT(is<double>(max(1.0F, 0.5 * two), 1) && is<float>(floor(two + 0.5F), 2));
}

__host__ __device__ void cuComplexNumbers(int two) {
  const cuComplex a = make_cuComplex(3, 2 * two);
  const cuComplex product = cuCmulf(a, cuConjf(make_cuComplex(1, two)));
  EXPECT(cuCabsf(a) == 5 && cuCrealf(product) == 11 && cuCimagf(product) == -2);
  const cuDoubleComplex huge = make_cuDoubleComplex(1e300, two * 1e300);
  const cuDoubleComplex quotient = cuCdiv(cuCmul(cuComplexFloatToDouble(a), huge), huge);
  EXPECT(is<double>(cuCreal(quotient), 3) && is<double>(cuCimag(quotient), 4));
}

template <class Real>
__host__ __device__ void stdComplexNumbers(int two) {
  const std::complex<Real> a(3, 2 * two), b(1, -two);
  EXPECT(a * b == std::complex<Real>(11, -2) && std::abs(a) == 5 && std::norm(b) == 5);
  EXPECT(is<Real>((a / b).real(), -1) && is<Real>((a / b).imag(), 2));
  EXPECT(is<Real>(std::exp(b).imag(), -2.4717267) && is<Real>(std::sqrt(a).real(), 2));
  EXPECT(std::isinf((a / (b - b)).real()));
  EXPECT(std::isinf((std::complex<Real>(INFINITY, NAN) * a).real()));
}

__host__ __device__ void everything(int two) {
  functions(two);
  withNamespaceStd(two);
  cuComplexNumbers(two);
  stdComplexNumbers<float>(two);
  stdComplexNumbers<double>(two);
}

__device__ float (*chosen)(float) = sqrtf;

__global__ void onDevice(int two) {
  everything(two);
  EXPECT(chosen(8.0F * two) == 4);
}

int main() {
  everything(2);
  onDevice<<<1, 1>>>(2);
  return exitStatus();
}
