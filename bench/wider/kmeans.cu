// Data mining: one round of k-means. Each point finds its nearest centre, then adds itself to that
// centre's sums and count with global atomics.
#include "bench.h"

enum { DIMENSIONS = 4, CENTRES = 48, SUMS = CENTRES * (DIMENSIONS + 1) };

__host__ __device__ int nearestCentre(const float* point, const float* centres, int count) {
  int nearest = 0;
  float shortest = INFINITY;
  for (int centre = 0; centre < count; ++centre) {
    float squared = 0.0f;
    for (int d = 0; d < DIMENSIONS; ++d) {
      float difference = point[d] - centres[centre * DIMENSIONS + d];
      squared += difference * difference;
    }
    if (squared < shortest) {
      shortest = squared;
      nearest = centre;
    }
  }
  return nearest;
}

#if BENCH_KERNELS
__global__ void kmeans(const float* points, const float* centres, float* sums, int count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float* point = points + i * DIMENSIONS;
  float* sum = sums + nearestCentre(point, centres, count) * (DIMENSIONS + 1);
  for (int d = 0; d < DIMENSIONS; ++d) atomicAdd(&sum[d], point[d]);
  atomicAdd(&sum[DIMENSIONS], 1.0f);
}
#endif

static void kmeansLoops(const float* points, const float* centres, float* sums, int n) {
#pragma omp parallel for reduction(+ : sums[ : SUMS])
  for (int i = 0; i < n; ++i) {
    const float* point = points + i * DIMENSIONS;
    float* sum = sums + nearestCentre(point, centres, CENTRES) * (DIMENSIONS + 1);
    for (int d = 0; d < DIMENSIONS; ++d) sum[d] += point[d];
    sum[DIMENSIONS] += 1.0f;
  }
}

int main() {
  const int n = 250003 * bench::scale(), count = CENTRES;
  // Small whole numbers, so that every order of addition gives exactly the same sums.
  bench::Array<float> points(bench::randomInts<float>(n * DIMENSIONS, -15, 15));
  bench::Array<float> centres(bench::randomInts<float>(CENTRES * DIMENSIONS, -15, 15)), sums(SUMS);
  const bench::Workload workload{
      .name = "kmeans", .bytes = 1.0 * points.bytes(), .flops = 3.0 * DIMENSIONS * CENTRES * n};
  return bench::run(
      workload, sums,
      [&] { LAUNCH(kmeans, bench::blocksFor(n, 128), 128, points, centres, sums, count, n); },
      [&] { kmeansLoops(points.host(), centres.host(), sums.host(), n); });
}
