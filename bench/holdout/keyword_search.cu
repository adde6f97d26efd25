// Log analysis: counts the occurrences of some keywords in a text. Each thread tries them all at
// one position, and gives up on each at its first wrong character.
#include "bench.h"

enum { KEYWORDS = 8, LONGEST = 8 };

__host__ __device__ bool matches(const unsigned char* text, const unsigned char* keyword,
                                 int size) {
  for (int i = 0; i < size; ++i)
    if (text[i] != keyword[i]) return false;
  return true;
}

#if BENCH_KERNELS
__global__ void keywordSearch(const unsigned char* text, const unsigned char* keywords,
                              const int* sizes, int* counts, int n) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= n) return;
  for (int k = 0; k < KEYWORDS; ++k)
    if (at + sizes[k] <= n && matches(text + at, keywords + k * LONGEST, sizes[k]))
      atomicAdd(&counts[k], 1);
}
#endif

int main() {
  const int n = 1500000 * bench::scale();
  std::vector<unsigned char> letters = bench::randomInts<unsigned char>(n, 'a', 'z');
  bench::Array<unsigned char> keywords(
      bench::randomInts<unsigned char>(KEYWORDS * LONGEST, 'a', 'z'));
  bench::Array<int> sizes(bench::randomInts<int>(KEYWORDS, 4, LONGEST)), counts(KEYWORDS);
  for (int at = 0; at + LONGEST <= n; at += bench::randomInt(LONGEST, 1000)) {
    const int k = bench::randomInt(0, KEYWORDS - 1);
    std::copy_n(keywords.host() + k * LONGEST, sizes.host()[k], letters.begin() + at);
  }
  bench::Array<unsigned char> text(std::move(letters));
  const bench::Workload workload{.name = "keyword_search", .bytes = 1.0 * n};
  return bench::run(
      workload, counts,
      [&] {
        LAUNCH(keywordSearch, bench::blocksFor(n, 256), 256, text, keywords, sizes, counts, n);
      },
      [&] {
        bench::forEach(KEYWORDS, [&](int k) {
          const int size = sizes.host()[k];
          int count = 0;
          for (int at = 0; at + size <= n; ++at)
            count += matches(text.host() + at, keywords.host() + k * LONGEST, size);
          counts.host()[k] = count;
        });
      });
}
