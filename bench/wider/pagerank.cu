// Graphs: one round of PageRank, in which each page adds a share to its links' targets with global
// atomics. A few pages have many links.
#include "bench.h"

#if BENCH_KERNELS
__global__ void pushRanks(const int* starts, const int* targets, const float* ranks, float* next,
                          int n) {
  for (int page = blockIdx.x * blockDim.x + threadIdx.x; page < n; page += gridDim.x * blockDim.x) {
    int first = starts[page], last = starts[page + 1];
    if (first == last) continue;
    float share = 0.85f * ranks[page] / (last - first);
    for (int link = first; link < last; ++link) atomicAdd(&next[targets[link]], share);
  }
}
#endif

static void pushLoops(const int* starts, const int* targets, const float* ranks, float* next,
                      int n) {
#pragma omp parallel for
  for (int page = 0; page < n; ++page) {
    const int first = starts[page], last = starts[page + 1];
    for (int link = first; link < last; ++link) {
#pragma omp atomic
      next[targets[link]] += 0.85f * ranks[page] / (last - first);
    }
  }
}

int main() {
  const int n = 300007 * bench::scale();
  std::vector<int> offsets{0}, links;
  for (int page = 0; page < n; ++page) {
    const int most = bench::randomInt(0, 49) == 0 ? 200 : 10;
    for (int left = bench::randomInt(0, most); left > 0; --left)
      links.push_back(bench::randomInt(0, n - 1));
    offsets.push_back(static_cast<int>(links.size()));
  }
  bench::Array<int> starts(std::move(offsets)), targets(std::move(links));
  bench::Array<float> ranks(bench::randomFloats(n, 0.2f, 2)), next(std::vector<float>(n, 0.15f));
  const bench::Workload workload{
      .name = "pagerank", .bytes = 16.0 * n + targets.bytes(), .flops = 1.0 * targets.size()};
  return bench::run(
      workload, next, [&] { LAUNCH(pushRanks, 512, 256, starts, targets, ranks, next, n); },
      [&] { pushLoops(starts.host(), targets.host(), ranks.host(), next.host(), n); }, {1e-5});
}
