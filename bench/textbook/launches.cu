// Launch overhead: thousands of dependent launches of four small blocks, then one synchronize.
#include "bench.h"

#if BENCH_KERNELS
__global__ void advance(unsigned int* values, int step, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = values[i] * 3u + step;
}
#endif

static void advanceLoops(unsigned int* values, int step, int n) {
  // With an int index, Clang fears that the stores change the loop bound and does not vectorize.
#pragma omp parallel for simd
  for (long i = 0; i < n; ++i) values[i] = values[i] * 3u + step;
}

int main() {
  const int n = 1000, steps = 5000 * bench::scale();
  bench::Array<unsigned int> values(bench::randomInts<unsigned int>(n, 0, 1000000));
  const bench::Workload workload{.name = "launches"};
  return bench::run(
      workload, values,
      [&] {
        for (int step = 0; step < steps; ++step)
          LAUNCH(advance, bench::blocksFor(n, 256), 256, values, step, n);
      },
      [&] {
        for (int step = 0; step < steps; ++step) advanceLoops(values.host(), step, n);
      });
}
