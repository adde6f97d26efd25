// 256-bin histogram of bytes: a grid-stride loop into shared bins, merged by global atomics.
#include "bench.h"

enum { BINS = 256 };

#if BENCH_KERNELS
__global__ void histogram(const unsigned char* data, unsigned int* counts, int n) {
  __shared__ unsigned int bins[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[data[i]], 1u);
  __syncthreads();
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
    if (bins[bin] > 0) atomicAdd(&counts[bin], bins[bin]);
}
#endif

static void histogramLoops(const unsigned char* data, unsigned int* counts, int n) {
#pragma omp parallel for reduction(+ : counts[ : BINS])
  for (int i = 0; i < n; ++i) ++counts[data[i]];
}

int main() {
  const int n = 16000003 * bench::scale(), blocks = 250 * bench::scale();
  bench::Array<unsigned char> data(bench::randomInts<unsigned char>(n, 0, BINS - 1));
  bench::Array<unsigned int> counts(BINS);
  const bench::Workload workload{.name = "histogram", .bytes = 1.0 * n};
  return bench::run(
      workload, counts, [&] { LAUNCH(histogram, blocks, 256, data, counts, n); },
      [&] { histogramLoops(data.host(), counts.host(), n); });
}
