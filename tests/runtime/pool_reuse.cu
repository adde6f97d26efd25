// A block freed in stream order goes back to its own stream at once, and to another only when the
// work before the free is over. So a loop that allocates and frees needs little memory.
#include "probe.h"

int main() {
  cudaStream_t held, other;
  MUST(cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking));
  MUST(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  char *first, *second, *third;
  MUST(cudaMallocAsync(&first, 1000, held));
  {
    Gate gate(held);
    MUST(cudaFreeAsync(first, held));
    FAILS(cudaErrorInvalidValue, cudaFreeAsync(first, held));
    MUST(cudaMallocAsync(&second, 1000, other));
    MUST(cudaMallocAsync(&third, 1000, held));
    CHECK(second != first && third == first);
  }
  MUST(cudaFreeAsync(third, held));
  MUST(cudaStreamSynchronize(held));
  MUST(cudaMallocAsync(&third, 1000, other));
  CHECK(third == first);

  constexpr size_t kLargest = 1 << 20;
  for (size_t bytes = 100; bytes < kLargest; bytes += 100) {
    MUST(cudaMallocAsync(&first, bytes, held));
    MUST(cudaFreeAsync(first, held));
  }
  cudaMemPool_t pool;
  unsigned long long reserved = 0;
  MUST(cudaDeviceGetDefaultMemPool(&pool, 0));
  MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemHigh, &reserved));
  CHECK(reserved < 16 * kLargest);
}
