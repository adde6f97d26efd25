// Training networks: one update of the Adam optimiser with weight decay, in a grid-stride loop.
#include "bench.h"

// The state holds the weights, then their first moments, then their second moments.
__host__ __device__ void update(float* state, const float* gradients, int i, int n, float rate,
                                float bias1, float bias2) {
  float g = gradients[i];
  float m = 0.9f * state[n + i] + 0.1f * g;
  float v = 0.999f * state[2 * n + i] + 0.001f * g * g;
  state[n + i] = m;
  state[2 * n + i] = v;
  state[i] -= rate * (m / bias1 / (sqrtf(v / bias2) + 1e-8f) + 0.01f * state[i]);
}

#if BENCH_KERNELS
__global__ void adam(float* state, const float* gradients, int n, float rate, float bias1,
                     float bias2) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    update(state, gradients, i, n, rate, bias1, bias2);
}
#endif

int main() {
  const int n = 4000000 * bench::scale();
  const float rate = 0.01f, bias1 = 1 - powf(0.9f, 20), bias2 = 1 - powf(0.999f, 20);
  bench::Array<float> state(bench::randomFloats(3 * n, 0.01f, 1)),
      gradients(bench::randomFloats(n, -1, 1));
  const bench::Workload workload{.name = "adam", .bytes = 28.0 * n, .flops = 16.0 * n};
  return bench::run(
      workload, state, [&] { LAUNCH(adam, 1024, 256, state, gradients, n, rate, bias1, bias2); },
      [&] {
        bench::forEach(n, [=, s = state.host(), g = gradients.host()](int i) {
          update(s, g, i, n, rate, bias1, bias2);
        });
      },
      {1e-5});
}
