// Sparse matrix (CSR) times vector, one row per thread. Rows hold 1 to 31 entries in a wide band.
#include "bench.h"

#if BENCH_KERNELS
__global__ void spmv(const int* starts, const int* columns, const float* values, const float* x,
                     float* y, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    float sum = 0.0f;
    for (int j = starts[row]; j < starts[row + 1]; ++j) sum += values[j] * x[columns[j]];
    y[row] = sum;
  }
}
#endif

static void spmvLoops(const int* starts, const int* columns, const float* values, const float* x,
                      float* y, int rows) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    float sum = 0.0f;
    for (int j = starts[row]; j < starts[row + 1]; ++j) sum += values[j] * x[columns[j]];
    y[row] = sum;
  }
}

int main() {
  const int rows = 1200003 * bench::scale(), band = 20000;
  std::vector<int> rowStarts{0}, entries;
  for (int row = 0; row < rows; ++row) {
    for (int left = bench::randomInt(1, 31); left > 0; --left)
      entries.push_back(bench::randomInt(std::max(row - band, 0), std::min(row + band, rows - 1)));
    rowStarts.push_back(static_cast<int>(entries.size()));
  }
  bench::Array<int> starts(std::move(rowStarts)), columns(std::move(entries));
  bench::Array<float> values(bench::randomFloats(columns.size(), -1, 1));
  bench::Array<float> x(bench::randomFloats(rows, -1, 1)), y(rows);
  const bench::Workload workload{
      .name = "spmv", .bytes = 8.0 * columns.size() + 12.0 * rows, .flops = 2.0 * columns.size()};
  return bench::run(
      workload, y,
      [&] { LAUNCH(spmv, bench::blocksFor(rows, 256), 256, starts, columns, values, x, y, rows); },
      [&] { spmvLoops(starts.host(), columns.host(), values.host(), x.host(), y.host(), rows); },
      {1e-5});
}
