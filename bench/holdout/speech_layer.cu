// Speech synthesis: a dilated layer over many channels of audio, with a ReLU. Each thread keeps a
// tile of 8 output channels by 4 samples in registers.
#include "bench.h"

enum { THREADS = 64, TAPS = 3, OUTPUTS = 8, SAMPLES = 4 };

#if BENCH_KERNELS
__global__ void speechLayer(const float* in, const float* weights, float* out, int channels,
                            int frames, int dilation) {
  int first = blockIdx.x * THREADS * SAMPLES + threadIdx.x, output = blockIdx.y * OUTPUTS;
  int pitch = frames + (TAPS - 1) * dilation;
  float sums[OUTPUTS][SAMPLES] = {{0.0f}};
  for (int c = 0; c < channels; ++c) {
    for (int tap = 0; tap < TAPS; ++tap) {
      float x[SAMPLES];
#pragma unroll
      for (int s = 0; s < SAMPLES; ++s) x[s] = in[c * pitch + first + s * THREADS + tap * dilation];
#pragma unroll
      for (int o = 0; o < OUTPUTS; ++o) {
        float w = weights[((output + o) * channels + c) * TAPS + tap];
#pragma unroll
        for (int s = 0; s < SAMPLES; ++s) sums[o][s] += w * x[s];
      }
    }
  }
  for (int o = 0; o < OUTPUTS; ++o)
    for (int s = 0; s < SAMPLES; ++s)
      out[(output + o) * frames + first + s * THREADS] = fmaxf(sums[o][s], 0.0f);
}
#endif

static void layerLoops(const float* in, const float* weights, float* out, int channels, int frames,
                       int dilation) {
  bench::forEach(channels, [=](int o) {
    float* row = out + o * frames;
    std::fill(row, row + frames, 0.0f);
    for (int c = 0; c < channels; ++c)
      for (int tap = 0; tap < TAPS; ++tap) {
        const float w = weights[(o * channels + c) * TAPS + tap];
        const float* x = in + c * (frames + (TAPS - 1) * dilation) + tap * dilation;
        for (int t = 0; t < frames; ++t) row[t] += w * x[t];
      }
    for (int t = 0; t < frames; ++t) row[t] = max(row[t], 0.0f);
  });
}

int main() {
  const int channels = 64, frames = 10240 * bench::scale(), dilation = 4;
  bench::Array<float> in(bench::randomFloats(channels * (frames + (TAPS - 1) * dilation), -1, 1)),
      weights(bench::randomFloats(channels * channels * TAPS, -0.2f, 0.2f)), out(channels * frames);
  const bench::Workload workload{
      .name = "speech_layer", .bytes = 2.0 * out.bytes(), .flops = 2.0 * weights.size() * frames};
  const dim3 grid(frames / (THREADS * SAMPLES), channels / OUTPUTS);
  return bench::run(
      workload, out,
      [&] { LAUNCH(speechLayer, grid, THREADS, in, weights, out, channels, frames, dilation); },
      [&] { layerLoops(in.host(), weights.host(), out.host(), channels, frames, dilation); },
      {1e-4});
}
