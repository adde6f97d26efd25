// Language models: a matrix of 4-bit weights times a vector, with a warp per row.
#include "bench.h"

enum { ROWS_PER_BLOCK = 8, WORDS_PER_GROUP = 16 };

// The eight weights of one word times their eight inputs.
__host__ __device__ float wordProduct(uint32_t word, const float* x) {
  float sum = 0.0f;
  for (int i = 0; i < 8; ++i) sum += ((int)(word >> 4 * i & 15) - 8) * x[i];
  return sum;
}

#if BENCH_KERNELS
__global__ void quantizedMatvec(const uint32_t* weights, const float* scales, const float* x,
                                float* y, int words) {
  int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.y;
  float sum = 0.0f;
  for (int i = threadIdx.x; i < words; i += 32) {
    int word = row * words + i;
    sum += scales[word / WORDS_PER_GROUP] * wordProduct(weights[word], x + 8 * i);
  }
  for (int offset = 16; offset > 0; offset >>= 1) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x == 0) y[row] = sum;
}
#endif

static void matvecLoops(const uint32_t* weights, const float* scales, const float* x, float* y,
                        int rows, int words) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    float sum = 0.0f;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < words; ++i) {
      const int word = row * words + i;
      sum += scales[word / WORDS_PER_GROUP] * wordProduct(weights[word], x + 8 * i);
    }
    y[row] = sum;
  }
}

int main() {
  const int rows = 11008 * bench::scale(), words = 512;
  std::vector<uint32_t> packed(rows * words);
  std::generate(packed.begin(), packed.end(), bench::randomBits);
  bench::Array<uint32_t> weights(std::move(packed));
  bench::Array<float> scales(bench::randomFloats(rows * words / WORDS_PER_GROUP, 0.001f, 0.02f));
  bench::Array<float> x(bench::randomFloats(8 * words, -1, 1)), y(rows);
  const dim3 block(32, ROWS_PER_BLOCK);
  const bench::Workload workload{
      .name = "quantized_matvec", .bytes = 4.25 * rows * words, .flops = 18.0 * rows * words};
  return bench::run(
      workload, y,
      [&] { LAUNCH(quantizedMatvec, rows / ROWS_PER_BLOCK, block, weights, scales, x, y, words); },
      [&] { matvecLoops(weights.host(), scales.host(), x.host(), y.host(), rows, words); }, {1e-4});
}
