// C (m x n) = A (m x k) * B (k x n), one element per thread, straight from global memory.
#include "bench.h"

#if BENCH_KERNELS
__global__ void matmulNaive(const float* a, const float* b, float* c, int m, int n, int k) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < m && col < n) {
    float sum = 0.0f;
    for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
  }
}
#endif

int main() {
  const int m = 600 * bench::scale(), n = 600, k = 600;
  bench::Array<float> a(bench::randomFloats(m * k, -1, 1)), b(bench::randomFloats(k * n, -1, 1));
  bench::Array<float> c(m * n);
  const dim3 grid(bench::blocksFor(n, 16), bench::blocksFor(m, 16)), block(16, 16);
  const bench::Workload workload{
      .name = "matmul_naive", .bytes = 4.0 * (m * k + k * n + m * n), .flops = 2.0 * m * n * k};
  return bench::run(
      workload, c, [&] { LAUNCH(matmulNaive, grid, block, a, b, c, m, n, k); },
      [&] { bench::matmulLoops(a.host(), b.host(), c.host(), m, n, k); }, {1e-4});
}
