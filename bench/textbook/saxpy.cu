// y = a * x + y, one element per thread. Bound by memory bandwidth.
#include "bench.h"

#if BENCH_KERNELS
__global__ void saxpy(int n, float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
#endif

static void saxpyLoops(int n, float a, const float* x, float* y) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) y[i] = a * x[i] + y[i];
}

int main() {
  const int n = 44000003 * bench::scale();
  bench::Array<float> x(bench::randomFloats(n, -1, 1)), y(bench::randomFloats(n, -1, 1));
  const bench::Workload workload{.name = "saxpy", .bytes = 12.0 * n, .flops = 2.0 * n};
  return bench::run(
      workload, y, [&] { LAUNCH(saxpy, bench::blocksFor(n, 256), 256, n, 2.5f, x, y); },
      [&] { saxpyLoops(n, 2.5f, x.host(), y.host()); }, {1e-6});
}
