// Linear algebra: a matrix product in which each thread keeps an 8 x 8 tile of it in registers.
#include "bench.h"

enum { TILE = 128, DEPTH = 8, PATCH = 8, THREADS = (TILE / PATCH) * (TILE / PATCH) };

#if BENCH_KERNELS
__global__ void sgemm(const float* __restrict__ a, const float* __restrict__ b,
                      float* __restrict__ c, int n, int k) {
  __shared__ float tileA[DEPTH][TILE];
  __shared__ float tileB[DEPTH][TILE];
  int t = threadIdx.x;
  int patchRow = t / (TILE / PATCH) * PATCH, patchColumn = t % (TILE / PATCH) * PATCH;
  int rowA = t / (DEPTH / 4), columnA = t % (DEPTH / 4) * 4;
  int rowB = t / (TILE / 4), columnB = t % (TILE / 4) * 4;
  a += blockIdx.y * TILE * k;
  b += blockIdx.x * TILE;
  c += blockIdx.y * TILE * n + blockIdx.x * TILE;

  float sums[PATCH][PATCH] = {{0.0f}};
  for (int base = 0; base < k; base += DEPTH) {
    float4 fromA = *(const float4*)&a[rowA * k + base + columnA];
    tileA[columnA][rowA] = fromA.x;
    tileA[columnA + 1][rowA] = fromA.y;
    tileA[columnA + 2][rowA] = fromA.z;
    tileA[columnA + 3][rowA] = fromA.w;
    float4 fromB = *(const float4*)&b[(base + rowB) * n + columnB];
    tileB[rowB][columnB] = fromB.x;
    tileB[rowB][columnB + 1] = fromB.y;
    tileB[rowB][columnB + 2] = fromB.z;
    tileB[rowB][columnB + 3] = fromB.w;
    __syncthreads();
    for (int step = 0; step < DEPTH; ++step) {
      float left[PATCH], right[PATCH];
      for (int i = 0; i < PATCH; ++i) left[i] = tileA[step][patchRow + i];
      for (int j = 0; j < PATCH; ++j) right[j] = tileB[step][patchColumn + j];
      for (int i = 0; i < PATCH; ++i)
        for (int j = 0; j < PATCH; ++j) sums[i][j] += left[i] * right[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < PATCH; ++i)
    for (int j = 0; j < PATCH; ++j) c[(patchRow + i) * n + patchColumn + j] = sums[i][j];
}
#endif

int main() {
  const int m = 768 * bench::scale(), n = 768, k = 520;
  bench::Array<float> a(bench::randomFloats(m * k, -1, 1)), b(bench::randomFloats(k * n, -1, 1));
  bench::Array<float> c(m * n);
  const dim3 grid(n / TILE, m / TILE);
  const bench::Workload workload{
      .name = "sgemm_registers", .bytes = 4.0 * (m * k + k * n + m * n), .flops = 2.0 * m * n * k};
  return bench::run(
      workload, c, [&] { LAUNCH(sgemm, grid, THREADS, a, b, c, n, k); },
      [&] { bench::matmulLoops(a.host(), b.host(), c.host(), m, n, k); }, {1e-4});
}
