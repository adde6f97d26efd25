// Measures, on a real GPU, the latencies and rates that a model in src/profile/gpus/ holds.
// Each probe keeps one part of the GPU busy and leaves the rest idle.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

__global__ void empty() {}

// One thread follows a chain of loads, each `step` words after the last.
__global__ void chase(const unsigned* zeros, unsigned* out, unsigned step, unsigned mask, int n) {
  unsigned at = 0;
  for (int k = 0; k < n; ++k) at = (at + step + zeros[at]) & mask;
  *out = at;
}

__global__ void chaseShared(unsigned* out, int n) {
  __shared__ unsigned next[32];
  next[threadIdx.x] = threadIdx.x;
  unsigned at = threadIdx.x;
  for (int k = 0; k < n; ++k) at = static_cast<volatile unsigned*>(next)[at];
  *out = at;
}

__global__ void barriers(int n) {
  for (int k = 0; k < n; ++k) __syncthreads();
}

// The lanes of a warp are `stride` words apart, and the array has mask + 1 words.
template <bool kBypassL1>
__global__ void loads(const unsigned* zeros, unsigned* out, unsigned stride, unsigned mask, int n) {
  unsigned at = (blockIdx.x * blockDim.x + threadIdx.x) * stride, sum = 0;
  const unsigned step = gridDim.x * blockDim.x * stride + 32;
#pragma unroll 8
  for (int k = 0; k < n; ++k, at += step) {
    sum += kBypassL1 ? __ldcg(zeros + (at & mask)) : zeros[at & mask];
  }
  if (sum != 0) *out = sum;
}

template <bool kAtomic>
__global__ void stores(unsigned* zeros, unsigned stride, unsigned mask, int n, unsigned zero) {
  unsigned at = (blockIdx.x * blockDim.x + threadIdx.x) * stride;
  const unsigned step = gridDim.x * blockDim.x * stride + 32;
  for (int k = 0; k < n; ++k, at += step) {
    if (kAtomic) {
      atomicAdd(reinterpret_cast<float*>(zeros) + (at & mask), float(zero));
    } else {
      zeros[at & mask] = zero;
    }
  }
}

template <class T>
__global__ void sharedAtomics(T* out, unsigned stride, int n) {
  __shared__ T bins[1024];
  for (int k = 0; k < n; ++k) atomicAdd(bins + (threadIdx.x * stride + k) % 1024, T(k));
  if (n == 0) *out = bins[stride];
}

// The median time of work() and a synchronise, in microseconds.
template <class Work>
double microseconds(Work work) {
  std::vector<double> times(7);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    cudaDeviceSynchronize();
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() * 1e6;
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

int main() {
  int sms = 0, kilohertz = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0);
  constexpr unsigned kL1 = (1 << 12) - 1, kL2 = (1 << 20) - 1, kDram = (1 << 28) - 1;
  unsigned *zeros, *out;
  cudaMalloc(&zeros, (kDram + size_t(1)) * 4);
  cudaMalloc(&out, 4);
  cudaMemset(zeros, 0, (kDram + size_t(1)) * 4);

  const double idle = microseconds([] { empty<<<1, 1>>>(); });
  const auto cycles = [&](auto work) { return (microseconds(work) - idle) * kilohertz / 1e3; };
  printf("launch and synchronise: %.2f us\n", idle);
  printf("launch in a row: %.2f us\n", microseconds([] {
                                         for (int k = 0; k < 1000; ++k) empty<<<1, 1>>>();
                                       }) / 1000);
  for (const int threads : {32, 128, 256, 1024}) {
    printf("block of %d: %.1f cycles of an SM\n", threads,
           cycles([&] { empty<<<sms * 2000, threads>>>(); }) / 2000);
    printf("barrier of %d: %.1f cycles\n", threads,
           cycles([&] { barriers<<<1, threads>>>(20000); }) / 20000);
  }
  printf("shared latency: %.1f cycles\n",
         cycles([&] { chaseShared<<<1, 32>>>(out, 20000); }) / 2e4);

  for (const unsigned mask : {kL1, kL2, kL2 * 4 + 3, kL2 * 8 + 7, kDram}) {
    printf("%u KiB:\n", (mask + 1) / 256);
    unsigned shift = 0;  // Keeps a round from finding the last one's lines in L2.
    printf("  latency: %.1f cycles\n",
           cycles([&] {
             chase<<<1, 1>>>(zeros, out, 1056 + (mask == kDram ? shift += 64 : 0), mask, 8000);
           }) / 8000);
    for (const unsigned stride : {1, 2, 8, 16, 32, 33}) {
      const int n = 256, blocks = sms * 8, requests = n * 64;
      printf(
          "  stride %2u, cycles of an SM per request: load %.2f, past L1 %.2f, store %.2f, "
          "atomic %.2f\n",
          stride,
          cycles([&] { loads<false><<<blocks, 256>>>(zeros, out, stride, mask, n); }) / requests,
          cycles([&] { loads<true><<<blocks, 256>>>(zeros, out, stride, mask, n); }) / requests,
          cycles([&] { stores<false><<<blocks, 256>>>(zeros, stride, mask, n, 0); }) / requests,
          cycles([&] { stores<true><<<blocks, 256>>>(zeros, stride, mask, n, 0); }) / requests);
    }
  }
  for (const unsigned mask : {0, 7, 31, 255}) {
    printf("atomics on %u words: %.2f cycles per request\n", mask + 1,
           cycles([&] { stores<true><<<sms, 256>>>(zeros, 1, mask, 16, 0); }) / (sms * 8 * 16));
  }
  for (const unsigned stride : {0, 1, 2, 32}) {
    printf("shared atomics, stride %u: int %.2f, float %.2f cycles per request\n", stride,
           cycles([&] { sharedAtomics<<<sms, 256>>>(out, stride, 1000); }) / 8000,
           cycles([&] { sharedAtomics<<<sms, 256>>>((float*)out, stride, 100); }) / 800);
  }

  std::vector<char> pageable(64 << 20, 1);
  void* pinned;
  cudaMallocHost(&pinned, pageable.size());
  for (size_t bytes = 4096; bytes <= pageable.size(); bytes *= 4) {
    const auto copy = [&](void* to, const void* from) {
      return microseconds([&] { cudaMemcpy(to, from, bytes, cudaMemcpyDefault); });
    };
    printf("%zu bytes, us: pageable in %.1f, out %.1f; pinned in %.1f, out %.1f\n", bytes,
           copy(zeros, pageable.data()), copy(pageable.data(), zeros), copy(zeros, pinned),
           copy(pinned, zeros));
  }
  return cudaDeviceSynchronize();
}
