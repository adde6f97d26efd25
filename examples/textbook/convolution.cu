// Convolves a signal with a short filter. Every thread reads the same weight at the same time,
// which suits constant memory. Neighbouring outputs need nearly the same inputs, so the tiled
// kernel fetches a block's inputs once, with a halo on each side.
#include "arrays.h"

constexpr int kRadius = 5;
constexpr int kWeights = 2 * kRadius + 1;
constexpr int kThreads = 128;

__constant__ float filter[kWeights];

// The signal is 0 beyond its ends.
__host__ __device__ float sample(const float* signal, int i, int count) {
  return i >= 0 && i < count ? signal[i] : 0;
}

__global__ void convolvePlain(const float* signal, const float* weights, float* out, int count) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= count) return;
  float sum = 0;
  for (int k = 0; k < kWeights; ++k) sum += weights[k] * sample(signal, i - kRadius + k, count);
  out[i] = sum;
}

__global__ void convolveTiled(const float* signal, float* out, int count) {
  __shared__ float tile[kThreads + 2 * kRadius];
  int first = blockIdx.x * kThreads;
  for (int k = threadIdx.x; k < kThreads + 2 * kRadius; k += kThreads) {
    tile[k] = sample(signal, first - kRadius + k, count);
  }
  __syncthreads();

  if (first + threadIdx.x >= count) return;
  float sum = 0;
  for (int k = 0; k < kWeights; ++k) sum += filter[k] * tile[threadIdx.x + k];
  out[first + threadIdx.x] = sum;
}

int main() {
  const int count = 50000;
  const auto hostSignal = randomValues<float>(count, -1, 1);
  const auto hostWeights = randomValues<float>(kWeights, 0, 1);
  DeviceArray<float> signal(hostSignal), weights(hostWeights), plain(count), tiled(count);
  CHECK(cudaMemcpyToSymbol(filter, hostWeights.data(), sizeof filter));

  convolvePlain<<<blocksFor(count, kThreads), kThreads>>>(signal, weights, plain, count);
  convolveTiled<<<blocksFor(count, kThreads), kThreads>>>(signal, tiled, count);

  std::vector<double> wanted(count);
  for (int i = 0; i < count; ++i)
    for (int k = 0; k < kWeights; ++k)
      wanted[i] += double(hostWeights[k]) * sample(hostSignal.data(), i - kRadius + k, count);
  compare("convolvePlain", plain.toHost(), wanted, 1e-5);
  compare("convolveTiled", tiled.toHost(), wanted, 1e-5);
}
