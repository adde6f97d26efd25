// Signal processing: a batch of 512-point Fourier transforms (Stockham, radix 2) in shared memory.
#include "bench.h"

enum { POINTS = 512, HALF = POINTS / 2, STAGES = 9 };

typedef struct {
  float re, im;
} Complex;

__host__ __device__ Complex rootOfUnity(int k, int span) {
  float angle = -3.14159265f * k / span;
  Complex root = {cosf(angle), sinf(angle)};
  return root;
}

// a + sign * b * root
__host__ __device__ Complex butterfly(Complex a, Complex b, Complex root, float sign) {
  Complex sum = {a.re + sign * (b.re * root.re - b.im * root.im),
                 a.im + sign * (b.re * root.im + b.im * root.re)};
  return sum;
}

#if BENCH_KERNELS
__global__ void fft(Complex* signals) {
  __shared__ Complex points[POINTS];
  Complex* signal = signals + blockIdx.x * POINTS;
  int t = threadIdx.x;
  Complex a = signal[t], b = signal[t + HALF];
  for (int span = 1; span < POINTS; span <<= 1) {
    int k = t & (span - 1), first = ((t - k) << 1) + k;
    Complex root = rootOfUnity(k, span);
    points[first] = butterfly(a, b, root, 1.0f);
    points[first + span] = butterfly(a, b, root, -1.0f);
    __syncthreads();
    a = points[t];
    b = points[t + HALF];
    __syncthreads();
  }
  signal[t] = a;
  signal[t + HALF] = b;
}
#endif

static void fftLoops(Complex* signals, int batch) {
  Complex roots[HALF];
  for (int k = 0; k < HALF; ++k) roots[k] = rootOfUnity(k, HALF);
  bench::forEach(batch, [&](int i) {
    Complex *signal = signals + i * POINTS, old[POINTS];
    for (int span = 1; span < POINTS; span <<= 1) {
      std::copy_n(signal, POINTS, old);
      for (int t = 0; t < HALF; ++t) {
        const int k = t & (span - 1), first = 2 * (t - k) + k;
        const Complex root = roots[k * (HALF / span)];
        signal[first] = butterfly(old[t], old[t + HALF], root, 1.0f);
        signal[first + span] = butterfly(old[t], old[t + HALF], root, -1.0f);
      }
    }
  });
}

int main() {
  const int batch = 2000 * bench::scale(), n = batch * POINTS;
  std::vector<Complex> samples(n);
  for (Complex& sample : samples) sample = {bench::randomFloat(-1, 1), bench::randomFloat(-1, 1)};
  bench::Array<Complex> signals(std::move(samples));
  const bench::Workload workload{.name = "fft", .bytes = 16.0 * n, .flops = 5.0 * STAGES * n};
  return bench::run<float>(
      workload, signals, [&] { LAUNCH(fft, batch, HALF, signals); },
      [&] { fftLoops(signals.host(), batch); }, {1e-4});
}
