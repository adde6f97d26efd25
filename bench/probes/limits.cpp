// Prints the most that all cores together can do, as bytes per second to and from memory, and as
// single-precision operations per second in multiply-adds.
#include <omp.h>

#include "bench.h"

namespace {

template <class Work>
double perSecond(double amount, Work work) {
  return amount / bench::bestMilliseconds([] {}, work) * 1e3;
}

// Updating in place is the fastest pattern, since no line is fetched only to be overwritten.
double bandwidth() {
  const int n = 64 << 20;
  std::vector<float> x(n, 1.0f), y(n, 2.0f);
  return perSecond(12.0 * n, [&] {
    bench::forEach(n, [from = x.data(), to = y.data()](long i) { to[i] += from[i]; });
  });
}

#if defined(__AVX512F__)
constexpr int kLanes = 16;
#elif defined(__AVX__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif

// Twelve independent chains hide the latency of a multiply-add and still fit in registers.
double flops() {
  using Vector = float __attribute__((ext_vector_type(kLanes)));
  constexpr int kChains = 12, kSteps = 10'000'000;
  return perSecond(2.0 * kLanes * kChains * kSteps * omp_get_max_threads(), [] {
#pragma omp parallel
    {
      Vector chains[kChains];
      for (int i = 0; i < kChains; ++i) chains[i] = static_cast<float>(i);
      for (int step = 0; step < kSteps; ++step)
        for (Vector& chain : chains) chain = chain * 0.999f + 0.5f;
      for (const Vector& chain : chains) {
        [[maybe_unused]] volatile Vector kept = chain;
      }
    }
  });
}

}  // namespace

int main() { std::printf("%.0f %.0f\n", bandwidth(), flops()); }
