// Radio astronomy: correlates every pair of antennas in each frequency channel. A thread keeps a
// 4 x 4 tile of complex sums in registers, and tiles above the diagonal are skipped.
#include "bench.h"

enum { ANTENNAS = 64, TILE = 4, TILES = ANTENNAS / TILE };

typedef struct {
  float re, im;
} Complex;

#if BENCH_KERNELS
__global__ void correlate(const Complex* samples, Complex* visibilities, int times) {
  int row = threadIdx.y * TILE, col = threadIdx.x * TILE, channel = blockIdx.x;
  if (col > row) return;
  float re[TILE][TILE] = {{0.0f}}, im[TILE][TILE] = {{0.0f}};
  for (int time = 0; time < times; ++time) {
    const Complex* now = samples + (channel * times + time) * ANTENNAS;
    Complex a[TILE], b[TILE];
#pragma unroll
    for (int i = 0; i < TILE; ++i) {
      a[i] = now[row + i];
      b[i] = now[col + i];
    }
#pragma unroll
    for (int i = 0; i < TILE; ++i) {
#pragma unroll
      for (int j = 0; j < TILE; ++j) {
        re[i][j] += a[i].re * b[j].re + a[i].im * b[j].im;
        im[i][j] += a[i].im * b[j].re - a[i].re * b[j].im;
      }
    }
  }
  for (int i = 0; i < TILE; ++i)
    for (int j = 0; j < TILE; ++j) {
      Complex sum = {re[i][j], im[i][j]};
      visibilities[(channel * ANTENNAS + row + i) * ANTENNAS + col + j] = sum;
    }
}
#endif

static void correlateLoops(const Complex* samples, Complex* visibilities, int channels, int times) {
  bench::forEach(channels * ANTENNAS, [&](int i) {
    const int channel = i / ANTENNAS, row = i % ANTENNAS, cols = (row / TILE + 1) * TILE;
    Complex sums[ANTENNAS] = {};
    for (int time = 0; time < times; ++time) {
      const Complex* now = samples + (channel * times + time) * ANTENNAS;
      const Complex a = now[row];
      for (int col = 0; col < cols; ++col) {
        sums[col].re += a.re * now[col].re + a.im * now[col].im;
        sums[col].im += a.im * now[col].re - a.re * now[col].im;
      }
    }
    std::copy_n(sums, cols, visibilities + i * ANTENNAS);
  });
}

int main() {
  const int channels = 64 * bench::scale(), times = 256;
  std::vector<Complex> voltages(channels * times * ANTENNAS);
  for (Complex& voltage : voltages)
    voltage = {bench::randomFloat(-1, 1), bench::randomFloat(-1, 1)};
  bench::Array<Complex> samples(std::move(voltages)), visibilities(channels * ANTENNAS * ANTENNAS);
  const double pairs = 0.5 * channels * ANTENNAS * (ANTENNAS + TILE);
  const bench::Workload workload{
      .name = "correlator", .bytes = samples.bytes() + 8 * pairs, .flops = 8 * pairs * times};
  return bench::run<float>(
      workload, visibilities,
      [&] { LAUNCH(correlate, channels, dim3(TILES, TILES), samples, visibilities, times); },
      [&] { correlateLoops(samples.host(), visibilities.host(), channels, times); }, {1e-3});
}
