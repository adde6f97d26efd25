// Recommenders: the error of a factor model on each known rating. A warp multiplies the user's
// factors by the item's and sums them by shuffles.
#include "bench.h"

enum { THREADS = 128, WARPS = THREADS / 32 };

#if BENCH_KERNELS
__global__ void ratingErrors(const int* users, const int* items, const float* ratings,
                             const float* userFactors, const float* itemFactors, float* errors,
                             int factors) {
  int rating = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
  const float* p = userFactors + users[rating] * factors;
  const float* q = itemFactors + items[rating] * factors;
  float sum = 0.0f;
  for (int f = lane; f < factors; f += 32) sum += p[f] * q[f];
  for (int offset = 16; offset > 0; offset >>= 1) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (lane == 0) errors[rating] = ratings[rating] - sum;
}
#endif

int main() {
  const int n = 160000 * bench::scale(), people = 8000, titles = 2000, factors = 128;
  std::vector<int> raters = bench::randomInts<int>(n, 0, people - 1);
  std::sort(raters.begin(), raters.end());
  bench::Array<int> users(std::move(raters)), items(bench::randomInts<int>(n, 0, titles - 1));
  bench::Array<float> ratings(bench::randomInts<float>(n, 1, 5)), errors(n);
  bench::Array<float> p(bench::randomFloats(people * factors, 0, 0.3f)),
      q(bench::randomFloats(titles * factors, 0, 0.3f));
  const bench::Workload workload{.name = "rating_errors",
                                 .bytes = 16.0 * n + p.bytes() + q.bytes(),
                                 .flops = 2.0 * n * factors};
  return bench::run(
      workload, errors,
      [&] {
        LAUNCH(ratingErrors, n / WARPS, THREADS, users, items, ratings, p, q, errors, factors);
      },
      [&] {
        bench::forEach(n, [&](int i) {
          const float* user = p.host() + users.host()[i] * factors;
          const float* item = q.host() + items.host()[i] * factors;
          float sum = 0;
          for (int f = 0; f < factors; ++f) sum += user[f] * item[f];
          errors.host()[i] = ratings.host()[i] - sum;
        });
      },
      {1e-4});
}
