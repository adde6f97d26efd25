// Iterative solvers: a dot product of doubles by a grid-stride loop and two levels of shuffles.
#include "bench.h"

enum { BLOCK = 256 };

#if BENCH_KERNELS
__device__ double warpSum(double value) {
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}

__global__ void dotProduct(const double* x, const double* y, double* sums, uint64_t n) {
  __shared__ double warpSums[BLOCK / 32];
  double sum = 0.0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += x[i] * y[i];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) warpSums[threadIdx.x / 32] = sum;
  __syncthreads();
  sum = warpSum(threadIdx.x < BLOCK / 32 ? warpSums[threadIdx.x] : 0.0);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}
#endif

static double dotLoops(const double* x, const double* y, size_t n) {
  double sum = 0.0;
#pragma omp parallel for simd reduction(+ : sum)
  for (size_t i = 0; i < n; ++i) sum += x[i] * y[i];
  return sum;
}

int main() {
  const uint64_t n = 8000003 * bench::scale(), blocks = 528;
  bench::Array<double> x(bench::randomFloats<double>(n, -1, 1)),
      y(bench::randomFloats<double>(n, -1, 1));
  bench::Array<double> sums(blocks), ones(std::vector<double>(blocks, 1.0)), total(1);
  const bench::Workload workload{.name = "dot_double", .bytes = 16.0 * n, .doubleFlops = 2.0 * n};
  return bench::run(
      workload, total,
      [&] {
        LAUNCH(dotProduct, blocks, BLOCK, x, y, sums, n);
        LAUNCH(dotProduct, 1, BLOCK, sums, ones, total, blocks);
      },
      [&] { *total.host() = dotLoops(x.host(), y.host(), n); }, {1e-9});
}
