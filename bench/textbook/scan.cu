// Inclusive prefix sum of each 256-element section (Kogge-Stone in shared memory).
#include "bench.h"

enum { BLOCK = 256 };

#if BENCH_KERNELS
__global__ void scan(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  sums[t] = i < n ? in[i] : 0.0f;
  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    float earlier = 0.0f;
    if (t >= stride) earlier = sums[t - stride];
    __syncthreads();
    sums[t] += earlier;
  }
  if (i < n) out[i] = sums[t];
}
#endif

static void scanLoops(const float* in, float* out, int n) {
#pragma omp parallel for
  for (int first = 0; first < n; first += BLOCK) {
    const int last = std::min(first + BLOCK, n);
    float sum = 0.0f;
    for (int i = first; i < last; ++i) out[i] = sum += in[i];
  }
}

int main() {
  const int n = 8000003 * bench::scale();
  // Small whole numbers, so that every order of addition gives exactly the same sums.
  bench::Array<float> in(bench::randomInts<float>(n, -100, 100)), out(n);
  const bench::Workload workload{.name = "scan", .bytes = 8.0 * n, .flops = 1.0 * n};
  return bench::run(
      workload, out, [&] { LAUNCH(scan, bench::blocksFor(n, BLOCK), BLOCK, in, out, n); },
      [&] { scanLoops(in.host(), out.host(), n); });
}
