// Astronomy: where each of many bodies is on its orbit. Newton's method solves Kepler's equation in
// double precision, taking more steps on more eccentric orbits.
#include "bench.h"

typedef struct {
  double axis, eccentricity, phase;
} Orbit;

typedef struct {
  double x, y;
} Point;

__host__ __device__ Point positionAt(Orbit orbit, double time) {
  double e = orbit.eccentricity;
  double mean = fmod(orbit.phase + time / sqrt(orbit.axis * orbit.axis * orbit.axis), 2 * M_PI);
  double anomaly = e < 0.8 ? mean : M_PI;
  for (int i = 0; i < 30; ++i) {
    double change = (anomaly - e * sin(anomaly) - mean) / (1.0 - e * cos(anomaly));
    anomaly -= change;
    if (fabs(change) < 1e-10) break;
  }
  Point point = {orbit.axis * (cos(anomaly) - e), orbit.axis * sqrt(1.0 - e * e) * sin(anomaly)};
  return point;
}

#if BENCH_KERNELS
__global__ void kepler(const Orbit* orbits, Point* points, double time, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) points[i] = positionAt(orbits[i], time);
}
#endif

int main() {
  const int n = 400009 * bench::scale();
  const double time = 100;
  std::vector<Orbit> elements(n);
  for (Orbit& orbit : elements)
    orbit = {bench::randomFloat(1, 5), bench::randomFloat(0, 0.95f), bench::randomFloat(0, 6)};
  bench::Array<Orbit> orbits(std::move(elements));
  bench::Array<Point> points(n);
  const bench::Workload workload{.name = "kepler", .bytes = 40.0 * n};
  return bench::run<double>(
      workload, points,
      [&] { LAUNCH(kepler, bench::blocksFor(n, 256), 256, orbits, points, time, n); },
      [&] {
        bench::forEach(n, [&](int i) { points.host()[i] = positionAt(orbits.host()[i], time); });
      },
      {1e-9});
}
