// Large copies and fills through the runtime, each beside the C library doing the same.
#include <cstring>

#include "bench.h"

int main() {
  const size_t bytes = 256 << 20;
  std::vector<char> from(bytes, 1), to(bytes, 2);
  void *first = bench::allocate(bytes), *second = bench::allocate(bytes);

  const auto rate = [&](auto work) { return bytes / bench::bestMilliseconds([] {}, work) / 1e6; };
  const double copy = rate([&] { std::memcpy(to.data(), from.data(), bytes); });
  const double fill = rate([&] { std::memset(to.data(), 3, bytes); });
  const auto report = [&](const char* name, const char* baseName, double base, auto work) {
    const double own = rate([&] { BENCH_CHECK(work()); });
    std::printf("%-27s %5.1f GB/s, %.2fx %s\n", name, own, own / base, baseName);
  };

  report("cudaMemset", "memset", fill, [&] { return cudaMemset(second, 4, bytes); });
  report("cudaMemcpy host to device", "memcpy", copy,
         [&] { return cudaMemcpy(first, from.data(), bytes, cudaMemcpyHostToDevice); });
  report("cudaMemcpy device to device", "memcpy", copy,
         [&] { return cudaMemcpy(second, first, bytes, cudaMemcpyDeviceToDevice); });
  report("cudaMemcpy device to host", "memcpy", copy,
         [&] { return cudaMemcpy(to.data(), second, bytes, cudaMemcpyDeviceToHost); });
  return to == from ? 0 : 1;
}
