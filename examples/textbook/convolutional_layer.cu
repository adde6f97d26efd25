// nvcc: -lcublas
// The forward pass of a neural network's convolutional layer, in two ways: directly, with a thread
// for each output, and by unrolling the input into a matrix, so that cuBLAS's product does the
// work.
#include <cublas_v2.h>

#include "arrays.h"

constexpr int kChannels = 3, kMaps = 8;  // Of the input, and of the output.
constexpr int kInSide = 34, kFilterSide = 5, kOutSide = kInSide - kFilterSide + 1;
constexpr int kPixels = kOutSide * kOutSide;                   // In one output map.
constexpr int kTerms = kChannels * kFilterSide * kFilterSide;  // In one output's sum.

// The input that is a given term of a given output pixel. It is the same for every map.
__host__ __device__ int inputIndex(int pixel, int term) {
  int x = pixel % kOutSide + term % kFilterSide;
  int y = pixel / kOutSide + term / kFilterSide % kFilterSide;
  int channel = term / (kFilterSide * kFilterSide);
  return (channel * kInSide + y) * kInSide + x;
}

__global__ void convolve(const float* input, const float* weights, float* output) {
  int pixel = blockIdx.x * blockDim.x + threadIdx.x, map = blockIdx.y;
  if (pixel >= kPixels) return;
  float sum = 0;
  for (int term = 0; term < kTerms; ++term)
    sum += input[inputIndex(pixel, term)] * weights[map * kTerms + term];
  output[map * kPixels + pixel] = sum;
}

__global__ void unroll(const float* input, float* unrolled) {
  int pixel = blockIdx.x * blockDim.x + threadIdx.x, term = blockIdx.y;
  if (pixel < kPixels) unrolled[term * kPixels + pixel] = input[inputIndex(pixel, term)];
}

void checkBlas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) fail(cublasGetStatusString(status));
}

int main() {
  const auto hostInput = randomValues<float>(kChannels * kInSide * kInSide, 0, 1);
  const auto hostWeights = randomValues<float>(kMaps * kTerms, -1, 1);
  DeviceArray<float> input(hostInput), weights(hostWeights), unrolled(kTerms * kPixels);
  DeviceArray<float> direct(kMaps * kPixels), multiplied(kMaps * kPixels);

  convolve<<<dim3(blocksFor(kPixels, 128), kMaps), 128>>>(input, weights, direct);

  // cuBLAS is column-major: (pixels x terms) times (terms x maps) gives one map in each column.
  cublasHandle_t blas;
  const float one = 1, zero = 0;
  checkBlas(cublasCreate(&blas));
  unroll<<<dim3(blocksFor(kPixels, 128), kTerms), 128>>>(input, unrolled);
  checkBlas(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, kPixels, kMaps, kTerms, &one, unrolled,
                        kPixels, weights, kTerms, &zero, multiplied, kPixels));

  std::vector<double> wanted(kMaps * kPixels);
  for (int i = 0; i < kMaps * kPixels; ++i)
    for (int term = 0; term < kTerms; ++term)
      wanted[i] += double(hostInput[inputIndex(i % kPixels, term)]) *
                   hostWeights[i / kPixels * kTerms + term];
  compare("convolve", direct.toHost(), wanted, 1e-4);
  compare("unroll and cublasSgemm", multiplied.toHost(), wanted, 1e-4);
  checkBlas(cublasDestroy(blas));
}
