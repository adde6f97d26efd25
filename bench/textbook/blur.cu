// 3x3 box blur of an 8-bit image; each pixel averages the neighbours that exist.
#include "bench.h"

enum { RADIUS = 1 };

#if BENCH_KERNELS
__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col >= width || row >= height) return;
  int sum = 0, count = 0;
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
      int y = row + dy, x = col + dx;
      if (y >= 0 && y < height && x >= 0 && x < width) {
        sum += in[y * width + x];
        ++count;
      }
    }
  }
  out[row * width + col] = (unsigned char)(sum / count);
}
#endif

static unsigned char blurEdge(const unsigned char* in, int width, int height, int row, int col) {
  int sum = 0, count = 0;
  for (int y = std::max(row - RADIUS, 0); y <= std::min(row + RADIUS, height - 1); ++y)
    for (int x = std::max(col - RADIUS, 0); x <= std::min(col + RADIUS, width - 1); ++x) {
      sum += in[y * width + x];
      ++count;
    }
  return sum / count;
}

static void blurRow(const unsigned char* in, unsigned char* out, int width, int height, int row) {
  const bool inner = row >= RADIUS && row < height - RADIUS;
  const int first = inner ? RADIUS : width, last = inner ? width - RADIUS : width;
  for (int col = 0; col < first; ++col) out[col] = blurEdge(in, width, height, row, col);
  for (int col = last; col < width; ++col) out[col] = blurEdge(in, width, height, row, col);
#pragma omp simd
  for (int col = first; col < last; ++col) {
    int sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy)
      for (int dx = -RADIUS; dx <= RADIUS; ++dx) sum += in[(row + dy) * width + col + dx];
    out[col] = sum / ((2 * RADIUS + 1) * (2 * RADIUS + 1));
  }
}

static void blurLoops(const unsigned char* in, unsigned char* out, int width, int height) {
#pragma omp parallel for
  for (int row = 0; row < height; ++row) blurRow(in, out + row * width, width, height, row);
}

int main() {
  const int width = 4000, height = 2500 * bench::scale();
  bench::Array<unsigned char> in(bench::randomInts<unsigned char>(width * height, 0, 255));
  bench::Array<unsigned char> out(width * height);
  const dim3 grid(bench::blocksFor(width, 16), bench::blocksFor(height, 16)), block(16, 16);
  const bench::Workload workload{.name = "blur", .bytes = 2.0 * width * height};
  return bench::run(
      workload, out, [&] { LAUNCH(blur, grid, block, in, out, width, height); },
      [&] { blurLoops(in.host(), out.host(), width, height); });
}
