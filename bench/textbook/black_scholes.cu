// European call and put prices: one logf, one sqrtf and three expf per option.
#include "bench.h"

// Standard normal distribution function (Abramowitz and Stegun, formula 26.2.17).
__host__ __device__ float normalCdf(float x) {
  float t = 1.0f / (1.0f + 0.2316419f * fabsf(x));
  float series =
      t * (0.31938153f + t * (-0.35656378f + t * (1.7814779f + t * (-1.821256f + t * 1.3302744f))));
  float tail = 0.39894228f * expf(-0.5f * x * x) * series;
  return x > 0.0f ? 1.0f - tail : tail;
}

#if BENCH_KERNELS
__global__ void blackScholes(const float* spot, const float* strike, const float* years,
                             float* prices, float rate, float volatility, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float s = spot[i], k = strike[i], t = years[i];
  float spread = volatility * sqrtf(t);
  float d1 = (logf(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
  float n1 = normalCdf(d1), n2 = normalCdf(d1 - spread);
  float discounted = k * expf(-rate * t);
  prices[i] = s * n1 - discounted * n2;
  prices[n + i] = discounted * (1.0f - n2) - s * (1.0f - n1);
}
#endif

static void blackScholesLoops(const float* spot, const float* strike, const float* years,
                              float* prices, float rate, float volatility, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    const float s = spot[i], k = strike[i], t = years[i];
    const float spread = volatility * sqrtf(t);
    const float d1 = (logf(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
    const float n1 = normalCdf(d1), n2 = normalCdf(d1 - spread);
    const float discounted = k * expf(-rate * t);
    prices[i] = s * n1 - discounted * n2;
    prices[n + i] = discounted * (1.0f - n2) - s * (1.0f - n1);
  }
}

int main() {
  const int n = 6000003 * bench::scale();
  const float rate = 0.03f, volatility = 0.35f;
  bench::Array<float> spot(bench::randomFloats(n, 10, 40)), strike(bench::randomFloats(n, 10, 40));
  bench::Array<float> years(bench::randomFloats(n, 0.5f, 5)), prices(2 * n);
  const dim3 grid(bench::blocksFor(n, 128));
  const bench::Workload workload{.name = "black_scholes", .bytes = 20.0 * n, .flops = 60.0 * n};
  return bench::run(
      workload, prices,
      [&] { LAUNCH(blackScholes, grid, 128, spot, strike, years, prices, rate, volatility, n); },
      [&] {
        blackScholesLoops(spot.host(), strike.host(), years.host(), prices.host(), rate, volatility,
                          n);
      },
      {5e-5});
}
