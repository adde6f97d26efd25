// C (m x n) = A (m x k) * B (k x n) through 16x16 tiles in shared memory.
#include "bench.h"

enum { TILE = 16 };

#if BENCH_KERNELS
__global__ void matmulTiled(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float aTile[TILE][TILE];
  __shared__ float bTile[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;
  float sum = 0.0f;
  for (int base = 0; base < k; base += TILE) {
    aTile[ty][tx] = row < m && base + tx < k ? a[row * k + base + tx] : 0.0f;
    bTile[ty][tx] = base + ty < k && col < n ? b[(base + ty) * n + col] : 0.0f;
    __syncthreads();
    for (int i = 0; i < TILE; ++i) sum += aTile[ty][i] * bTile[i][tx];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
#endif

int main() {
  const int m = 600 * bench::scale(), n = 600, k = 600;
  bench::Array<float> a(bench::randomFloats(m * k, -1, 1)), b(bench::randomFloats(k * n, -1, 1));
  bench::Array<float> c(m * n);
  const dim3 grid(bench::blocksFor(n, TILE), bench::blocksFor(m, TILE)), block(TILE, TILE);
  const bench::Workload workload{
      .name = "matmul_tiled", .bytes = 4.0 * (m * k + k * n + m * n), .flops = 2.0 * m * n * k};
  return bench::run(
      workload, c, [&] { LAUNCH(matmulTiled, grid, block, a, b, c, m, n, k); },
      [&] { bench::matmulLoops(a.host(), b.host(), c.host(), m, n, k); }, {1e-4});
}
