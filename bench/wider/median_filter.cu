// Imaging: a 3 x 3 median filter, by insertion sort of a local array of bytes. Blocks are 24 x 10.
#include "bench.h"

__host__ __device__ unsigned char medianAt(const unsigned char* image, int x, int y, int width,
                                           int height) {
  unsigned char sorted[9];
  int count = 0;
  for (int row = max(y - 1, 0); row <= min(y + 1, height - 1); ++row) {
    for (int column = max(x - 1, 0); column <= min(x + 1, width - 1); ++column) {
      unsigned char value = image[row * width + column];
      int place = count++;
      for (; place > 0 && sorted[place - 1] > value; --place) sorted[place] = sorted[place - 1];
      sorted[place] = value;
    }
  }
  return sorted[count / 2];
}

#if BENCH_KERNELS
__global__ void medianFilter(const unsigned char* in, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = medianAt(in, x, y, width, height);
}
#endif

int main() {
  const int width = 800, height = 600 * bench::scale(), pixels = width * height;
  bench::Array<unsigned char> in(bench::randomInts<unsigned char>(pixels, 0, 255)), out(pixels);
  const dim3 block(24, 10),
      grid(bench::blocksFor(width, block.x), bench::blocksFor(height, block.y));
  const bench::Workload workload{.name = "median_filter", .bytes = 2.0 * pixels};
  return bench::run(
      workload, out, [&] { LAUNCH(medianFilter, grid, block, in, out, width, height); },
      [&] {
        bench::forEach(width, height, [&](int x, int y) {
          out.host()[y * width + x] = medianAt(in.host(), x, y, width, height);
        });
      });
}
