// Counts the letters of a text. Many threads add to the same counter, so the additions must be
// atomic, and atomics on one address take turns. The better kernel gives each block private
// counters in shared memory, and adds them to the global ones once.
#include "arrays.h"

constexpr int kLetters = 26;

__global__ void countPlain(const char* text, int length, unsigned* counts) {
  // The grid strides through the text, so neighbouring threads read neighbouring letters.
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += gridDim.x * blockDim.x) {
    atomicAdd(&counts[text[i] - 'a'], 1);
  }
}

__global__ void countPrivately(const char* text, int length, unsigned* counts) {
  __shared__ unsigned own[kLetters];
  if (threadIdx.x < kLetters) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += gridDim.x * blockDim.x) {
    atomicAdd(&own[text[i] - 'a'], 1);
  }
  __syncthreads();
  if (threadIdx.x < kLetters) atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

int main() {
  const int length = 200000;
  const auto letters = randomValues<char>(length, 'a', 'a' + kLetters);
  DeviceArray<char> text(letters);
  DeviceArray<unsigned> plain(kLetters), privatised(kLetters);

  countPlain<<<32, 256>>>(text, length, plain);
  countPrivately<<<32, 256>>>(text, length, privatised);

  std::vector<unsigned> wanted(kLetters);
  for (const char letter : letters) ++wanted[letter - 'a'];
  compare("countPlain", plain.toHost(), wanted);
  compare("countPrivately", privatised.toHost(), wanted);
}
