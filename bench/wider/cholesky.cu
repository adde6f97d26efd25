// Control and estimation: factors a batch of small covariance matrices, a block to each. The matrix
// sits in padded shared memory with a thread per row, and fewer rows are active at each step.
#include "bench.h"

enum { ORDER = 32, CELLS = ORDER * ORDER };

#if BENCH_KERNELS
__global__ void cholesky(float* matrices) {
  __shared__ float a[ORDER][ORDER + 1];
  float* matrix = matrices + blockIdx.x * CELLS;
  int t = threadIdx.x;
  for (int row = 0; row < ORDER; ++row) a[row][t] = matrix[row * ORDER + t];
  __syncthreads();
  for (int k = 0; k < ORDER; ++k) {
    if (t == k) a[k][k] = sqrtf(a[k][k]);
    __syncthreads();
    if (t > k) a[t][k] /= a[k][k];
    __syncthreads();
    for (int col = k + 1; col <= t; ++col) a[t][col] -= a[t][k] * a[col][k];
    __syncthreads();
  }
  for (int row = 0; row < ORDER; ++row) matrix[row * ORDER + t] = t <= row ? a[row][t] : 0.0f;
}
#endif

static void factorLoops(float* a) {
  for (int row = 0; row < ORDER; ++row) {
    for (int col = 0; col <= row; ++col) {
      float rest = a[row * ORDER + col];
      for (int k = 0; k < col; ++k) rest -= a[row * ORDER + k] * a[col * ORDER + k];
      a[row * ORDER + col] = col == row ? sqrtf(rest) : rest / a[col * ORDER + col];
    }
    std::fill(a + row * ORDER + row + 1, a + (row + 1) * ORDER, 0.0f);
  }
}

int main() {
  const int batch = 2000 * bench::scale();
  // Only the lower triangles count. Dominant diagonals make them positive definite.
  std::vector<float> cells = bench::randomFloats(batch * CELLS, -1, 1);
  for (int row = 0; row < batch * ORDER; ++row) cells[row * ORDER + row % ORDER] += ORDER + 1;
  bench::Array<float> matrices(std::move(cells));
  const bench::Workload workload{
      .name = "cholesky", .bytes = 1.5 * matrices.bytes(), .flops = matrices.size() * ORDER / 3.0};
  return bench::run(
      workload, matrices, [&] { LAUNCH(cholesky, batch, ORDER, matrices); },
      [&] { bench::forEach(batch, [&](int i) { factorLoops(matrices.host() + i * CELLS); }); },
      {1e-4});
}
