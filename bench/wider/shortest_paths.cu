// Routing: squares a matrix of integer distances in the (min, +) semiring. Each thread holds a
// 4 x 4 tile in registers, spread at intervals of 16.
#include "bench.h"

enum { SIDE = 16, PATCH = 4, TILE = SIDE * PATCH, FAR = 1 << 29 };

#if BENCH_KERNELS
__global__ void minPlus(const int* in, int* out, int n) {
  __shared__ int toVia[TILE][SIDE + 1];
  __shared__ int fromVia[SIDE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int top = blockIdx.y * TILE + ty, left = blockIdx.x * TILE + tx;
  in += blockIdx.z * n * n;
  out += blockIdx.z * n * n;
  int best[PATCH][PATCH];
  for (int i = 0; i < PATCH; ++i)
    for (int j = 0; j < PATCH; ++j) best[i][j] = FAR;

  for (int base = 0; base < n; base += SIDE) {
    for (int i = 0; i < PATCH; ++i) {
      toVia[ty + i * SIDE][tx] = in[(top + i * SIDE) * n + base + tx];
      fromVia[ty][tx + i * SIDE] = in[(base + ty) * n + left + i * SIDE];
    }
    __syncthreads();
    for (int via = 0; via < SIDE; ++via)
      for (int i = 0; i < PATCH; ++i)
        for (int j = 0; j < PATCH; ++j)
          best[i][j] = min(best[i][j], toVia[ty + i * SIDE][via] + fromVia[via][tx + j * SIDE]);
    __syncthreads();
  }
  for (int i = 0; i < PATCH; ++i)
    for (int j = 0; j < PATCH; ++j) out[(top + i * SIDE) * n + left + j * SIDE] = best[i][j];
}
#endif

static void minPlusLoops(const int* in, int* out, int graphs, int n) {
#pragma omp parallel for
  for (int row = 0; row < graphs * n; ++row) {
    const int* graph = in + row / n * n * n;
    int* best = out + row * n;
    std::fill_n(best, n, FAR);
    for (int via = 0; via < n; ++via) {
      const int first = in[row * n + via];
      const int* second = graph + via * n;
#pragma omp simd
      for (long to = 0; to < n; ++to) best[to] = std::min(int{best[to]}, first + second[to]);
    }
  }
}

int main() {
  const int n = 640, graphs = bench::scale();
  bench::Array<int> in(bench::randomInts<int>(graphs * n * n, 1, 100000)), out(in.size());
  const dim3 block(SIDE, SIDE), grid(n / TILE, n / TILE, graphs);
  const bench::Workload workload{.name = "shortest_paths", .bytes = 2.0 * in.bytes()};
  return bench::run(
      workload, out, [&] { LAUNCH(minPlus, grid, block, in, out, n); },
      [&] { minPlusLoops(in.host(), out.host(), graphs, n); });
}
