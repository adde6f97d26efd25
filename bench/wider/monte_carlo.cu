// Finance: the payoffs of an Asian option along random price paths. Each thread has its own 64-bit
// generator (PCG) and makes normal deviates with logf, sqrtf, sinf and cosf.
#include "bench.h"

__host__ __device__ uint64_t nextState(uint64_t state) {
  return state * 6364136223846793005ul + 1442695040888963407ul;
}

// In (0, 1].
__host__ __device__ float uniformFrom(uint64_t state) {
  uint32_t bits = ((state >> 18) ^ state) >> 27, turn = state >> 59;
  bits = bits >> turn | bits << (-turn & 31);
  return ((bits >> 8) + 1) * (1.0f / 16777216.0f);
}

__host__ __device__ float payoff(int path, int steps, float strike, float drift, float volatility) {
  uint64_t state = (path + 1) * 0x9e3779b97f4a7c15ul;
  float price = 1.0f, sum = 0.0f;
  for (int i = 0; i < steps; i += 2) {
    state = nextState(state);
    float radius = volatility * sqrtf(-2.0f * logf(uniformFrom(state)));
    state = nextState(state);
    float angle = 6.2831853f * uniformFrom(state);
    price *= expf(drift + radius * cosf(angle));
    sum += price;
    price *= expf(drift + radius * sinf(angle));
    sum += price;
  }
  return fmaxf(sum / steps - strike, 0.0f);
}

#if BENCH_KERNELS
__global__ void monteCarlo(float* payoffs, int steps, float strike, float drift, float volatility,
                           int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    payoffs[i] = payoff(i, steps, strike, drift, volatility);
}
#endif

int main() {
  const int n = 100003 * bench::scale(), steps = 52, blocks = 120 * bench::scale();
  const float strike = 0.95f, drift = 0.0002f, volatility = 0.04f;
  bench::Array<float> payoffs(n);
  const bench::Workload workload{
      .name = "monte_carlo", .bytes = 4.0 * n, .flops = 10.0 * steps * n};
  return bench::run(
      workload, payoffs,
      [&] { LAUNCH(monteCarlo, blocks, 128, payoffs, steps, strike, drift, volatility, n); },
      [&] {
        bench::forEach(
            n, [&](int i) { payoffs.host()[i] = payoff(i, steps, strike, drift, volatility); });
      },
      {2e-5});
}
