// Query engines: each block packs the values that pass a filter, in order. A ballot ranks them
// within a warp, and a shuffle scan ranks the warps.
#include "bench.h"

enum { BLOCK = 256, WARPS = BLOCK / 32 };

#if BENCH_KERNELS
__global__ void compact(const int* in, int* out, int threshold, int n) {
  __shared__ int warpCounts[WARPS];
  int i = blockIdx.x * BLOCK + threadIdx.x, lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
  int value = i < n ? in[i] : threshold;
  bool keep = value > threshold;
  unsigned votes = __ballot_sync(0xffffffff, keep);
  if (lane == 0) warpCounts[warp] = __popc(votes);
  __syncthreads();

  int count = lane < WARPS ? warpCounts[lane] : 0, total = count;
  for (int offset = 1; offset < WARPS; offset *= 2) {
    int before = __shfl_up_sync(0xffffffff, total, offset);
    if (lane >= offset) total += before;
  }
  int start = __shfl_sync(0xffffffff, total - count, warp);
  if (keep) out[blockIdx.x * BLOCK + start + __popc(votes & ((1u << lane) - 1))] = value;
}
#endif

int main() {
  const int n = 5000003 * bench::scale(), blocks = bench::blocksFor(n, BLOCK), threshold = 600;
  bench::Array<int> in(bench::randomInts<int>(n, 1, 1000)), out(n);
  const bench::Workload workload{.name = "compaction", .bytes = (4.0 + 0.4 * 4.0) * n};
  return bench::run(
      workload, out, [&] { LAUNCH(compact, blocks, BLOCK, in, out, threshold, n); },
      [&] {
        bench::forEach(blocks, [&](int block) {
          const int first = block * BLOCK, last = std::min(first + BLOCK, n);
          std::copy_if(in.host() + first, in.host() + last, out.host() + first,
                       [&](int value) { return value > threshold; });
        });
      });
}
