// Escape-time counts for the Mandelbrot set: a loop whose trip count differs between threads.
#include "bench.h"

__host__ __device__ int escapeTime(int col, int row, float stepX, float stepY, int limit) {
  float cx = -2.0f + col * stepX, cy = -1.25f + row * stepY;
  float x = 0.0f, y = 0.0f;
  int count = 0;
  while (count < limit && x * x + y * y <= 4.0f) {
    float nextX = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = nextX;
    ++count;
  }
  return count;
}

#if BENCH_KERNELS
__global__ void mandelbrot(int* counts, int width, int height, float stepX, float stepY,
                           int limit) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width && row < height)
    counts[row * width + col] = escapeTime(col, row, stepX, stepY, limit);
}
#endif

static void mandelbrotLoops(int* counts, int width, int height, float stepX, float stepY,
                            int limit) {
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < height; ++row)
    for (int col = 0; col < width; ++col)
      counts[row * width + col] = escapeTime(col, row, stepX, stepY, limit);
}

int main() {
  const int width = 1000, height = 1000 * bench::scale(), limit = 256;
  const float stepX = 2.5f / width, stepY = 2.5f / height;
  bench::Array<int> counts(width * height);
  const dim3 grid(bench::blocksFor(width, 16), bench::blocksFor(height, 16)), block(16, 16);
  // Next to the set's boundary the count depends on which multiply-adds a compiler fuses.
  const bench::Tolerance tolerance{0, 0.005};
  const double meanIterations = 67.6;  // Over this view, at this limit.
  const bench::Workload workload{.name = "mandelbrot",
                                 .bytes = 4.0 * width * height,
                                 .flops = 8.0 * meanIterations * width * height};
  return bench::run(
      workload, counts,
      [&] { LAUNCH(mandelbrot, grid, block, counts, width, height, stepX, stepY, limit); },
      [&] { mandelbrotLoops(counts.host(), width, height, stepX, stepY, limit); }, tolerance);
}
