// Geophysics: an eighth-order time step of the acoustic wave equation. Each thread marches along z
// with a queue of values in registers, while the current plane's tile is in shared memory.
#include "bench.h"

enum { RADIUS = 4, TILE = 16 };

#if BENCH_KERNELS
__constant__ float weights[RADIUS + 1];

__global__ void propagate(const float* now, const float* speeds, float* other, int side,
                          int depth) {
  __shared__ float tile[TILE + 2 * RADIUS][TILE + 2 * RADIUS];
  int tx = threadIdx.x + RADIUS, ty = threadIdx.y + RADIUS, plane = side * side;
  int i = (blockIdx.y * TILE + ty) * side + blockIdx.x * TILE + tx;
  float queue[2 * RADIUS + 1];
  for (int k = 0; k < 2 * RADIUS; ++k) queue[k + 1] = now[i + k * plane];
  i += RADIUS * plane;
  for (int z = RADIUS; z < depth - RADIUS; ++z, i += plane) {
#pragma unroll
    for (int k = 0; k < 2 * RADIUS; ++k) queue[k] = queue[k + 1];
    queue[2 * RADIUS] = now[i + RADIUS * plane];
    __syncthreads();
    if (threadIdx.y < RADIUS) {
      tile[ty - RADIUS][tx] = now[i - RADIUS * side];
      tile[ty + TILE][tx] = now[i + TILE * side];
    }
    if (threadIdx.x < RADIUS) {
      tile[ty][tx - RADIUS] = now[i - RADIUS];
      tile[ty][tx + TILE] = now[i + TILE];
    }
    tile[ty][tx] = queue[RADIUS];
    __syncthreads();
    float sum = weights[0] * queue[RADIUS];
#pragma unroll
    for (int r = 1; r <= RADIUS; ++r)
      sum += weights[r] * (tile[ty][tx - r] + tile[ty][tx + r] + tile[ty - r][tx] +
                           tile[ty + r][tx] + queue[RADIUS - r] + queue[RADIUS + r]);
    other[i] = 2.0f * queue[RADIUS] - other[i] + speeds[i] * sum;
  }
}
#endif

static void propagateLoops(const float* now, const float* speeds, float* other,
                           const float* factors, int side, int depth) {
  const int plane = side * side;
#pragma omp parallel for
  for (int z = RADIUS; z < depth - RADIUS; ++z)
    for (int y = RADIUS; y < side - RADIUS; ++y) {
#pragma omp simd
      for (int x = RADIUS; x < side - RADIUS; ++x) {
        const int i = z * plane + y * side + x;
        float sum = factors[0] * now[i];
        for (int r = 1; r <= RADIUS; ++r)
          sum += factors[r] * (now[i - r] + now[i + r] + now[i - r * side] + now[i + r * side] +
                               now[i - r * plane] + now[i + r * plane]);
        other[i] = 2.0f * now[i] - other[i] + speeds[i] * sum;
      }
    }
}

int main() {
  const int inner = 192, layers = 128 * bench::scale();
  const int side = inner + 2 * RADIUS, depth = layers + 2 * RADIUS, n = side * side * depth;
  const std::vector<float> factors = {-3 * 205.0f / 72, 8.0f / 5, -1.0f / 5, 8.0f / 315,
                                      -1.0f / 560};
  SET_CONSTANT(weights, factors);
  // `other` holds the step before `now`, and is overwritten with the step after.
  bench::Array<float> now(bench::randomFloats(n, -1, 1)), other(bench::randomFloats(n, -1, 1));
  bench::Array<float> speeds(bench::randomFloats(n, 0.02f, 0.1f));
  const dim3 block(TILE, TILE), grid(inner / TILE, inner / TILE);
  const double points = 1.0 * inner * inner * layers;
  const bench::Workload workload{
      .name = "seismic_wave", .bytes = 16 * points, .flops = 33 * points};
  return bench::run(
      workload, other, [&] { LAUNCH(propagate, grid, block, now, speeds, other, side, depth); },
      [&] { propagateLoops(now.host(), speeds.host(), other.host(), factors.data(), side, depth); },
      {1e-5});
}
