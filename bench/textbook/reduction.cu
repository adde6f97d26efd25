// Sum of an array by a tree in shared memory, launched three times to get down to one value.
#include "bench.h"

enum { BLOCK = 256 };

#if BENCH_KERNELS
__global__ void reduction(const float* in, float* sums, int n) {
  __shared__ float partial[BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * 2 * BLOCK + t;
  partial[t] = (i < n ? in[i] : 0.0f) + (i + BLOCK < n ? in[i + BLOCK] : 0.0f);
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}
#endif

static float reductionLoops(const float* in, int n) {
  float sum = 0.0f;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < n; ++i) sum += in[i];
  return sum;
}

int main() {
  const int n = 8000003 * bench::scale();
  const int n1 = bench::blocksFor(n, 2 * BLOCK), n2 = bench::blocksFor(n1, 2 * BLOCK);
  // Small whole numbers, so that every order of addition gives exactly the same sum.
  bench::Array<float> in(bench::randomInts<float>(n, -100, 100));
  bench::Array<float> sums1(n1), sums2(n2), total(1);
  const bench::Workload workload{.name = "reduction", .bytes = 4.0 * n, .flops = 1.0 * n};
  return bench::run(
      workload, total,
      [&] {
        LAUNCH(reduction, n1, BLOCK, in, sums1, n);
        LAUNCH(reduction, n2, BLOCK, sums1, sums2, n1);
        LAUNCH(reduction, 1, BLOCK, sums2, total, n2);
      },
      [&] { *total.host() = reductionLoops(in.host(), n); });
}
