// 5x5 convolution with the filter in constant memory and a haloed input tile in shared memory.
#include "bench.h"

enum { RADIUS = 2, SIDE = 2 * RADIUS + 1, IN_TILE = 32, OUT_TILE = IN_TILE - 2 * RADIUS };

#if BENCH_KERNELS
__constant__ float filter[SIDE * SIDE];

__global__ void convolution(const float* in, float* out, int width, int height) {
  __shared__ float tile[IN_TILE][IN_TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * OUT_TILE + tx - RADIUS;
  int row = blockIdx.y * OUT_TILE + ty - RADIUS;
  bool inside = row >= 0 && row < height && col >= 0 && col < width;
  tile[ty][tx] = inside ? in[row * width + col] : 0.0f;
  __syncthreads();
  if (inside && tx >= RADIUS && tx < IN_TILE - RADIUS && ty >= RADIUS && ty < IN_TILE - RADIUS) {
    float sum = 0.0f;
    for (int y = 0; y < SIDE; ++y)
      for (int x = 0; x < SIDE; ++x)
        sum += filter[y * SIDE + x] * tile[ty - RADIUS + y][tx - RADIUS + x];
    out[row * width + col] = sum;
  }
}
#endif

static void convolutionLoops(const float* weights, const float* in, float* out, int width,
                             int height) {
#pragma omp parallel for
  for (int row = 0; row < height; ++row) {
    float* sums = out + row * width;
    std::fill(sums, sums + width, 0.0f);
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
      if (row + dy < 0 || row + dy >= height) continue;
      const float* line = in + (row + dy) * width;
      for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
        const float weight = weights[(dy + RADIUS) * SIDE + dx + RADIUS];
        const int first = std::max(0, -dx), last = std::min(width, width - dx);
        for (int col = first; col < last; ++col) sums[col] += weight * line[col + dx];
      }
    }
  }
}

int main() {
  const int width = 3000, height = 1500 * bench::scale();
  const std::vector<float> weights = bench::randomFloats(SIDE * SIDE, -1, 1);
  bench::Array<float> in(bench::randomFloats(width * height, -1, 1)), out(width * height);
  SET_CONSTANT(filter, weights);
  const dim3 grid(bench::blocksFor(width, OUT_TILE), bench::blocksFor(height, OUT_TILE));
  const dim3 block(IN_TILE, IN_TILE);
  const bench::Workload workload{.name = "convolution",
                                 .bytes = 8.0 * width * height,
                                 .flops = 2.0 * SIDE * SIDE * width * height};
  return bench::run(
      workload, out, [&] { LAUNCH(convolution, grid, block, in, out, width, height); },
      [&] { convolutionLoops(weights.data(), in.host(), out.host(), width, height); }, {1e-5});
}
