// Neuroscience: counts the spikes of adaptive exponential integrate-and-fire neurons. Each thread
// takes one neuron through many time steps.
#include "bench.h"

__host__ __device__ int spikesOf(float current, int steps) {
  const float dt = 0.25f, rest = -70.0f;
  float v = rest, w = 0.0f;
  int spikes = 0;
  for (int t = 0; t < steps; ++t) {
    float inflow = 60.0f * expf((v + 50.0f) * 0.5f) - 30.0f * (v - rest) - w + current;
    w += dt / 140.0f * (4.0f * (v - rest) - w);
    v += dt / 280.0f * inflow;
    if (v > -40.0f) {
      v = rest;
      w += 80.0f;
      ++spikes;
    }
  }
  return spikes;
}

#if BENCH_KERNELS
__global__ void neurons(const float* currents, int* spikes, int n, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) spikes[i] = spikesOf(currents[i], steps);
}
#endif

int main() {
  const int n = 6000 * bench::scale(), steps = 200;
  bench::Array<float> currents(bench::randomFloats(n, 400, 2500));
  bench::Array<int> spikes(n);
  const bench::Workload workload{.name = "neurons", .bytes = 8.0 * n, .flops = 15.0 * n * steps};
  // Rounding can move a spike past the last step.
  return bench::run(
      workload, spikes,
      [&] { LAUNCH(neurons, bench::blocksFor(n, 128), 128, currents, spikes, n, steps); },
      [&] {
        bench::forEach(n, [&](int i) { spikes.host()[i] = spikesOf(currents.host()[i], steps); });
      },
      {0, 2e-3});
}
