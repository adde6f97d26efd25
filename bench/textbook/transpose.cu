// Matrix transpose through a padded 32x32 shared tile; each thread moves four elements.
#include "bench.h"

enum { TILE = 32, BLOCK_ROWS = 8 };

#if BENCH_KERNELS
__global__ void transpose(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[TILE][TILE + 1];
  int tx = threadIdx.x, ty = threadIdx.y;
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int step = 0; step < TILE; step += BLOCK_ROWS) {
    int y = ty + step;
    if (top + y < rows && left + tx < cols) tile[y][tx] = in[(top + y) * cols + left + tx];
  }
  __syncthreads();
  for (int step = 0; step < TILE; step += BLOCK_ROWS) {
    int y = ty + step;
    if (left + y < cols && top + tx < rows) out[(left + y) * rows + top + tx] = tile[tx][y];
  }
}
#endif

static void transposeLoops(const float* in, float* out, int rows, int cols) {
#pragma omp parallel for
  for (int top = 0; top < rows; top += TILE)
    for (int left = 0; left < cols; left += TILE) {
      const int bottom = std::min(top + TILE, rows), right = std::min(left + TILE, cols);
      for (int col = left; col < right; ++col)
        for (int row = top; row < bottom; ++row) out[col * rows + row] = in[row * cols + col];
    }
}

int main() {
  const int rows = 3600 * bench::scale(), cols = 4400;
  bench::Array<float> in(bench::randomFloats(rows * cols, -1, 1)), out(rows * cols);
  const dim3 grid(bench::blocksFor(cols, TILE), bench::blocksFor(rows, TILE));
  const dim3 block(TILE, BLOCK_ROWS);
  const bench::Workload workload{.name = "transpose", .bytes = 8.0 * rows * cols};
  return bench::run(
      workload, out, [&] { LAUNCH(transpose, grid, block, in, out, rows, cols); },
      [&] { transposeLoops(in.host(), out.host(), rows, cols); });
}
