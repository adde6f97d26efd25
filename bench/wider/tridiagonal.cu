// Ocean models: implicit vertical mixing. Each thread solves the tridiagonal system of one water
// column in double precision, sweeping down and back up through arrays stored level by level.
#include "bench.h"

__host__ __device__ void mixColumn(const double* mixing, double* heat, double* upper, int column,
                                   int columns, int levels) {
  double above = 0.0, lastUpper = 0.0, lastHeat = 0.0;
  for (int level = 0; level < levels; ++level) {
    int i = level * columns + column;
    double below = level < levels - 1 ? mixing[i] : 0.0;
    double inverse = 1.0 / (1.0 + above + below + above * lastUpper);
    upper[i] = lastUpper = -below * inverse;
    heat[i] = lastHeat = (heat[i] + above * lastHeat) * inverse;
    above = below;
  }
  for (int level = levels - 2; level >= 0; --level) {
    int i = level * columns + column;
    heat[i] -= upper[i] * heat[i + columns];
  }
}

#if BENCH_KERNELS
__global__ void mixColumns(const double* mixing, double* heat, double* upper, int columns,
                           int levels) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < columns) mixColumn(mixing, heat, upper, column, columns, levels);
}
#endif

int main() {
  const int columns = 240 * 125 * bench::scale(), levels = 50, n = columns * levels;
  bench::Array<double> mixing(bench::randomFloats<double>(n, 0.1f, 3));
  bench::Array<double> heat(bench::randomFloats<double>(n, 2, 25)), upper(n);
  const bench::Workload workload{.name = "tridiagonal", .bytes = 24.0 * n, .doubleFlops = 11.0 * n};
  return bench::run(
      workload, heat,
      [&] {
        LAUNCH(mixColumns, bench::blocksFor(columns, 128), 128, mixing, heat, upper, columns,
               levels);
      },
      [&] {
        bench::forEach(columns, [&](int column) {
          mixColumn(mixing.host(), heat.host(), upper.host(), column, columns, levels);
        });
      },
      {1e-10});
}
