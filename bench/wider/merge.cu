// Search engines: merges two sorted lists of document numbers. Each thread finds where its share of
// the output starts by binary search, then merges that share in sequence.
#include "bench.h"

// Writes `count` elements of the merged list, starting from its element `first`.
__host__ __device__ void mergeShare(const int* a, int m, const int* b, int n, int* out, int first,
                                    int count) {
  int low = max(0, first - n), high = min(first, m);
  while (low < high) {
    int middle = (low + high) / 2;
    if (a[middle] <= b[first - middle - 1])
      low = middle + 1;
    else
      high = middle;
  }
  int i = low, j = first - low, end = min(first + count, m + n);
  for (int k = first; k < end; ++k) {
    if (j >= n || (i < m && a[i] <= b[j]))
      out[k] = a[i++];
    else
      out[k] = b[j++];
  }
}

#if BENCH_KERNELS
__global__ void mergeLists(const int* a, int m, const int* b, int n, int* out, int share) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * share;
  if (first < m + n) mergeShare(a, m, b, n, out, first, share);
}
#endif

static std::vector<int> sortedList(int count, int widestGap) {
  std::vector<int> values = bench::randomInts<int>(count, 1, widestGap);
  for (int i = 1; i < count; ++i) values[i] += values[i - 1];
  return values;
}

int main() {
  const int m = 1800001 * bench::scale(), n = 1200007 * bench::scale(), share = 8, chunk = 1 << 14;
  bench::Array<int> a(sortedList(m, 9)), b(sortedList(n, 14)), out(m + n);
  const bench::Workload workload{.name = "merge", .bytes = 2.0 * out.bytes()};
  return bench::run(
      workload, out,
      [&] {
        LAUNCH(mergeLists, bench::blocksFor(m + n, 128 * share), 128, a, m, b, n, out, share);
      },
      [&] {
        bench::forEach(bench::blocksFor(m + n, chunk), [&](int i) {
          mergeShare(a.host(), m, b.host(), n, out.host(), i * chunk, chunk);
        });
      });
}
