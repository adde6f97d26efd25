// Machine learning: softmax with a warp per row, which finds its maximum and sum by shuffles.
#include "bench.h"

enum { ROWS_PER_BLOCK = 4 };

#if BENCH_KERNELS
__device__ float warpMax(float value) {
  for (int offset = 16; offset > 0; offset /= 2)
    value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, offset));
  return value;
}

__device__ float warpSum(float value) {
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_xor_sync(0xffffffff, value, offset);
  return value;
}

__global__ void softmax(const float* in, float* out, int columns) {
  int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.x / 32, lane = threadIdx.x % 32;
  const float* x = in + (size_t)row * columns;
  float* y = out + (size_t)row * columns;
  float largest = -INFINITY;
  for (int i = lane; i < columns; i += 32) largest = fmaxf(largest, x[i]);
  largest = warpMax(largest);
  float sum = 0.0f;
  for (int i = lane; i < columns; i += 32) {
    y[i] = expf(x[i] - largest);
    sum += y[i];
  }
  float scale = 1.0f / warpSum(sum);
  for (int i = lane; i < columns; i += 32) y[i] *= scale;
}
#endif

static void softmaxLoops(const float* in, float* out, int rows, int columns) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    const float* x = in + row * columns;
    float* y = out + row * columns;
    const float largest = *std::max_element(x, x + columns);
    float sum = 0.0f;
    for (int i = 0; i < columns; ++i) sum += y[i] = expf(x[i] - largest);
    for (int i = 0; i < columns; ++i) y[i] /= sum;
  }
}

int main() {
  const int rows = 12000 * bench::scale(), columns = 500, n = rows * columns;
  bench::Array<float> in(bench::randomFloats(n, -8, 8)), out(n);
  const bench::Workload workload{.name = "softmax", .bytes = 8.0 * n, .flops = 5.0 * n};
  return bench::run(
      workload, out,
      [&] { LAUNCH(softmax, rows / ROWS_PER_BLOCK, 32 * ROWS_PER_BLOCK, in, out, columns); },
      [&] { softmaxLoops(in.host(), out.host(), rows, columns); }, {1e-6});
}
