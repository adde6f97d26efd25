// Video: converts interleaved RGB bytes to interleaved YCbCr in fixed point.
#include "bench.h"

__host__ __device__ unsigned char clampToByte(int value) { return min(max(value, 0), 255); }

__host__ __device__ void convertPixel(const unsigned char* rgb, unsigned char* ycbcr) {
  int r = rgb[0], g = rgb[1], b = rgb[2];
  ycbcr[0] = clampToByte((77 * r + 150 * g + 29 * b + 128) >> 8);
  ycbcr[1] = clampToByte(((-43 * r - 85 * g + 128 * b + 128) >> 8) + 128);
  ycbcr[2] = clampToByte(((128 * r - 107 * g - 21 * b + 128) >> 8) + 128);
}

#if BENCH_KERNELS
__global__ void rgbToYcbcr(const unsigned char* in, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int offset = (y * width + x) * 3;
  convertPixel(in + offset, out + offset);
}
#endif

int main() {
  const int width = 3850, height = 2160 * bench::scale(), pixels = width * height;
  bench::Array<unsigned char> in(bench::randomInts<unsigned char>(3 * pixels, 0, 255)),
      out(in.size());
  const dim3 block(32, 8),
      grid(bench::blocksFor(width, block.x), bench::blocksFor(height, block.y));
  const bench::Workload workload{.name = "rgb_to_ycbcr", .bytes = 6.0 * pixels};
  return bench::run(
      workload, out, [&] { LAUNCH(rgbToYcbcr, grid, block, in, out, width, height); },
      [&] {
        bench::forEach(pixels, [from = in.host(), to = out.host()](long i) {
          convertPixel(from + 3 * i, to + 3 * i);
        });
      });
}
