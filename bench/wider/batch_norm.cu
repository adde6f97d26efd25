// Training networks: batch normalisation. A block gathers one channel from every image, reduces its
// moments by shuffles, then reads it again to normalise it.
#include "bench.h"

enum { THREADS = 256, WARPS = THREADS / 32 };

#if BENCH_KERNELS
__global__ void batchNorm(const float* in, const float* gains, const float* biases, float* out,
                          int images, int pixels) {
  __shared__ float sums[WARPS], squares[WARPS];
  int channel = blockIdx.x, t = threadIdx.x;
  float sum = 0.0f, square = 0.0f;
  for (int image = 0; image < images; ++image) {
    int first = (image * gridDim.x + channel) * pixels;
    for (int p = t; p < pixels; p += blockDim.x) {
      float value = in[first + p];
      sum += value;
      square += value * value;
    }
  }
  for (int offset = 16; offset > 0; offset /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, offset);
    square += __shfl_down_sync(0xffffffff, square, offset);
  }
  if (t % 32 == 0) {
    sums[t / 32] = sum;
    squares[t / 32] = square;
  }
  __syncthreads();
  float mean = 0.0f, meanSquare = 0.0f;
  for (int warp = 0; warp < WARPS; ++warp) {
    mean += sums[warp];
    meanSquare += squares[warp];
  }
  mean /= images * pixels;
  meanSquare /= images * pixels;
  float gain = gains[channel] * rsqrtf(meanSquare - mean * mean + 1e-5f);
  for (int image = 0; image < images; ++image) {
    int first = (image * gridDim.x + channel) * pixels;
    for (int p = t; p < pixels; p += blockDim.x)
      out[first + p] = (in[first + p] - mean) * gain + biases[channel];
  }
}
#endif

static void batchNormLoops(const float* in, const float* gains, const float* biases, float* out,
                           int images, int channels, int pixels) {
  bench::forEach(channels, [&](int channel) {
    float sum = 0, square = 0;
    for (int image = 0; image < images; ++image) {
      const float* plane = in + (image * channels + channel) * pixels;
      for (int p = 0; p < pixels; ++p) {
        sum += plane[p];
        square += plane[p] * plane[p];
      }
    }
    const float mean = sum / (images * pixels), variance = square / (images * pixels) - mean * mean;
    const float gain = gains[channel] / sqrtf(variance + 1e-5f), bias = biases[channel];
    for (int image = 0; image < images; ++image) {
      const int first = (image * channels + channel) * pixels;
      for (int p = first; p < first + pixels; ++p) out[p] = (in[p] - mean) * gain + bias;
    }
  });
}

int main() {
  const int images = 32, channels = 256 * bench::scale(), pixels = 28 * 28,
            n = images * channels * pixels;
  bench::Array<float> in(bench::randomFloats(n, -1, 2)), out(n);
  bench::Array<float> gains(bench::randomFloats(channels, 0.5f, 2)),
      biases(bench::randomFloats(channels, -1, 1));
  const bench::Workload workload{.name = "batch_norm", .bytes = 8.0 * n, .flops = 5.0 * n};
  return bench::run(
      workload, out,
      [&] { LAUNCH(batchNorm, channels, THREADS, in, gains, biases, out, images, pixels); },
      [&] {
        batchNormLoops(in.host(), gains.host(), biases.host(), out.host(), images, channels,
                       pixels);
      },
      {1e-3});
}
