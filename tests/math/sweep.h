// Compares a device function with a long double reference on seeded and special arguments.
//
// The error is counted as CUDA documents it: in ULP from the correctly rounded result. Where that
// result is a NaN the function must give one too, and zeros must agree in sign. The program's
// argument, if any, is the number of samples; each function's worst error goes to stdout.
#pragma once

#include <cstdint>
#include <vector>

template <class Real>
struct Point {
  Real x;
  Real y;
  Real result;
};

struct Range {
  double low = 0;
  double high = 0;
};

struct Bound {
  double ulp = 0;
  // An error this small passes whatever the result's size.
  double (*absolute)(double x) = [](double) { return 0.0; };
};

template <class Real, class Function>
__global__ void evaluate(Function function, Point<Real>* points, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) points[i].result = function(points[i].x, points[i].y);
}

inline int samples = 1500;
inline int failures = 0;

inline uint64_t randomBits() {
  static uint64_t state = 0x2545f4914f6cdd1d;
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return state;
}

inline double randomIn(Range range) {
  return range.low + (range.high - range.low) * std::ldexp(double(randomBits() >> 11), -53);
}

template <class Real>
Real randomPattern() {
  const uint64_t bits = randomBits();
  Real value;
  memcpy(&value, &bits, sizeof value);
  return value == value ? value : NAN;  // A signalling NaN has rules of its own.
}

template <class Real>
std::vector<Real> specialValues() {
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> values = {Limits::quiet_NaN()};
  for (Real size : {Real(0), Limits::denorm_min(), Limits::min(), Limits::epsilon(), Real(0.5),
                    1 - Limits::epsilon() / 2, Real(1), 1 + Limits::epsilon(), Real(1.5), Real(2),
                    Real(2.5), Real(3), Real(M_PI / 2), Real(M_PI), Real(8),
                    1 / Limits::epsilon() + 1, Limits::max(), Limits::infinity()}) {
    values.insert(values.end(), {size, -size});
  }
  return values;
}

template <class Real>
std::vector<Point<Real>> arguments(Range xs, Range ys) {
  std::vector<Point<Real>> points;
  const std::vector<Real> specials = specialValues<Real>();
  const bool binary = ys.low < ys.high;
  for (Real x : specials) {
    for (Real y : binary ? specials : std::vector<Real>{0}) points.push_back({x, y});
  }
  for (int i = 0; i < samples; ++i) {
    const double shrink = std::exp2(randomIn({-12, 0}));
    points.push_back({Real(randomIn(xs)), Real(randomIn(ys))});
    points.push_back({Real(randomIn(xs) * shrink), Real(randomIn(ys))});
    points.push_back({randomPattern<Real>(), randomPattern<Real>()});
  }
  return points;
}

template <class Real>
double ulpError(Real got, Real want) {
  using Limits = std::numeric_limits<Real>;
  if (std::isnan(got) || std::isnan(want))
    return std::isnan(got) == std::isnan(want) ? 0 : INFINITY;
  if (got == want) return std::signbit(got) == std::signbit(want) ? 0 : INFINITY;
  if (std::isinf(want)) return INFINITY;
  const int exponent = std::ilogb(std::fmax(std::fabs(want), Limits::min()));
  return std::ldexp(std::fabs(static_cast<long double>(got) - want), Limits::digits - 1 - exponent);
}

template <class Real, class Function>
void runOnDevice(Function function, std::vector<Point<Real>>& points) {
  const int count = points.size();
  const size_t bytes = count * sizeof(Point<Real>);
  Point<Real>* device = nullptr;
  cudaMalloc(&device, bytes);
  cudaMemcpy(device, points.data(), bytes, cudaMemcpyHostToDevice);
  evaluate<<<(count + 127) / 128, 128>>>(function, device, count);
  cudaMemcpy(points.data(), device, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device);
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
    printf("%s\n", cudaGetErrorName(error));
    exit(1);
  }
}

using Reference = long double (*)(long double, long double);

template <class Real>
void judge(const char* name, const std::vector<Point<Real>>& points, Reference reference,
           Bound bound) {
  Point<Real> worst = points[0];
  double worstError = 0;
  for (const Point<Real>& point : points) {
    const long double want = reference(point.x, point.y);
    const bool excused = std::fabs(point.result - want) < bound.absolute(point.x);
    const double error = excused ? 0 : ulpError(point.result, Real(want));
    if (error > worstError) {
      worstError = error;
      worst = point;
    }
  }
  printf("%s %s: %g of %g ULP", sizeof(Real) == 4 ? "float" : "double", name, worstError,
         bound.ulp);
  if (worstError > bound.ulp) {
    ++failures;
    printf(" FAILED at x = %.17g, y = %.17g: got %.17g, want %.17Lg", worst.x, worst.y,
           worst.result, reference(worst.x, worst.y));
  }
  printf("\n");
}

template <class Real, class Function>
void sweep(const char* name, Function function, Reference reference, Bound bound, Range xs,
           Range ys = {}) {
  std::vector<Point<Real>> points = arguments<Real>(xs, ys);
  runOnDevice(function, points);
  judge(name, points, reference, bound);
}

// SWEEP(device expression, reference expression, bound, range of x[, range of y]), in a function
// with a type named Real.
#define SWEEP(expression, reference, ...)                                        \
  sweep<Real>(                                                                   \
      #expression, [] __device__(Real x, Real y) -> Real { return expression; }, \
      [](long double x, long double y) -> long double { return reference; }, __VA_ARGS__)

template <class Real>
constexpr double byType(double forFloat, double forDouble) {
  return sizeof(Real) == sizeof(float) ? forFloat : forDouble;
}

// Each program defines this with its rows.
template <class Real>
void sweepAll();

int main(int argc, char** argv) {
  if (argc > 1) samples = atoi(argv[1]);
  sweepAll<float>();
  sweepAll<double>();
  return failures == 0 ? 0 : 1;
}
