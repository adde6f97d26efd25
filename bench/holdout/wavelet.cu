// Image compression: one level of the reversible 5/3 wavelet along rows. A block lifts a section in
// shared memory, predicting the odd samples and then updating the even ones.
#include "bench.h"

enum { THREADS = 128, SECTION = 2 * THREADS };

#if BENCH_KERNELS
__global__ void wavelet(const short* in, short* out, int width) {
  __shared__ int line[SECTION];
  int t = threadIdx.x, first = blockIdx.y * width + blockIdx.x * SECTION;
  line[t] = in[first + t];
  line[t + THREADS] = in[first + t + THREADS];
  __syncthreads();
  int right = t == THREADS - 1 ? 2 * t : 2 * t + 2;
  line[2 * t + 1] -= (line[2 * t] + line[right]) >> 1;
  __syncthreads();
  int left = t == 0 ? 1 : 2 * t - 1;
  out[first + t] = line[2 * t] + ((line[left] + line[2 * t + 1] + 2) >> 2);
  out[first + THREADS + t] = line[2 * t + 1];
}
#endif

static void liftLoops(const short* in, short* low) {
  short* high = low + THREADS;
  for (int i = 0; i < THREADS - 1; ++i)
    high[i] = in[2 * i + 1] - ((in[2 * i] + in[2 * i + 2]) >> 1);
  high[THREADS - 1] = in[SECTION - 1] - in[SECTION - 2];
  low[0] = in[0] + ((2 * high[0] + 2) >> 2);
  for (int i = 1; i < THREADS; ++i) low[i] = in[2 * i] + ((high[i - 1] + high[i] + 2) >> 2);
}

int main() {
  const int width = 16384, height = 2048 * bench::scale(), n = width * height;
  bench::Array<short> in(bench::randomInts<short>(n, -2048, 2047)), out(n);
  const bench::Workload workload{.name = "wavelet", .bytes = 4.0 * n};
  const dim3 grid(width / SECTION, height);
  return bench::run(
      workload, out, [&] { LAUNCH(wavelet, grid, THREADS, in, out, width); },
      [&] {
        bench::forEach(n / SECTION, [&](int i) {
          liftLoops(in.host() + i * SECTION, out.host() + i * SECTION);
        });
      });
}
