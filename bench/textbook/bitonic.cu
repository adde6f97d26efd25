// Sorts each 512-key section with a bitonic network in shared memory, one key per thread.
#include "bench.h"

enum { BLOCK = 512 };

#if BENCH_KERNELS
__global__ void bitonic(int* keys) {
  __shared__ int section[BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  section[t] = keys[i];
  __syncthreads();
  for (int size = 2; size <= BLOCK; size *= 2) {
    for (int stride = size / 2; stride > 0; stride /= 2) {
      int partner = t ^ stride;
      if (partner > t) {
        int low = section[t], high = section[partner];
        bool ascending = (t & size) == 0;
        if ((low > high) == ascending) {
          section[t] = high;
          section[partner] = low;
        }
      }
      __syncthreads();
    }
  }
  keys[i] = section[t];
}
#endif

static void bitonicLoops(int* keys, int n) {
#pragma omp parallel for
  for (int first = 0; first < n; first += BLOCK) std::sort(keys + first, keys + first + BLOCK);
}

int main() {
  const int blocks = 1500 * bench::scale(), n = blocks * BLOCK;
  bench::Array<int> keys(bench::randomInts<int>(n, -1000000000, 1000000000));
  const bench::Workload workload{.name = "bitonic", .bytes = 8.0 * n};
  return bench::run(
      workload, keys, [&] { LAUNCH(bitonic, blocks, BLOCK, keys); },
      [&] { bitonicLoops(keys.host(), n); });
}
