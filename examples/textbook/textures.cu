// Enlarges a picture, blending the four pixels nearest to each new one. The plain kernel clamps and
// blends by hand. A texture does both in hardware, with weights that have only 8 bits.
#include "arrays.h"

constexpr int kSide = 40, kScale = 3, kLargeSide = kSide * kScale;

// Where a new pixel's centre lies in the old picture, whose pixel i has its centre at i + 0.5.
__host__ __device__ float source(int large) { return (large + 0.5f) / kScale; }

__host__ __device__ float blend(const float* picture, float x, float y) {
  float left = floorf(x - 0.5f), top = floorf(y - 0.5f), sum = 0;
  for (float row = top; row <= top + 1; ++row) {
    for (float column = left; column <= left + 1; ++column) {
      float weight = (1 - fabsf(x - 0.5f - column)) * (1 - fabsf(y - 0.5f - row));
      sum +=
          weight *
          picture[min(max(int(row), 0), kSide - 1) * kSide + min(max(int(column), 0), kSide - 1)];
    }
  }
  return sum;
}

__global__ void enlargeByHand(const float* picture, float* large) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < kLargeSide && y < kLargeSide)
    large[y * kLargeSide + x] = blend(picture, source(x), source(y));
}

__global__ void enlargeByTexture(cudaTextureObject_t picture, float* large) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < kLargeSide && y < kLargeSide)
    large[y * kLargeSide + x] = tex2D<float>(picture, source(x), source(y));
}

int main() {
  const auto pixels = randomValues<float>(kSide * kSide, 0, 1);

  // A CUDA array's layout keeps pixels that are near in either direction near in memory.
  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const size_t rowBytes = kSide * sizeof(float);
  CHECK(cudaMallocArray(&array, &format, kSide, kSide));
  CHECK(cudaMemcpy2DToArray(array, 0, 0, pixels.data(), rowBytes, rowBytes, kSide,
                            cudaMemcpyHostToDevice));

  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaTextureDesc sampling = {};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));

  std::vector<float> wanted(kLargeSide * kLargeSide);
  for (size_t i = 0; i < wanted.size(); ++i)
    wanted[i] = blend(pixels.data(), source(i % kLargeSide), source(i / kLargeSide));

  DeviceArray<float> picture(pixels), byHand(wanted.size()), byTexture(wanted.size());
  const dim3 block(16, 16), grid(blocksFor(kLargeSide, 16), blocksFor(kLargeSide, 16));
  enlargeByHand<<<grid, block>>>(picture, byHand);
  enlargeByTexture<<<grid, block>>>(texture, byTexture);
  compare("enlargeByHand", byHand.toHost(), wanted, 1e-5);
  compare("enlargeByTexture", byTexture.toHost(), wanted, 2.0 / 256);

  CHECK(cudaDestroyTextureObject(texture));
  CHECK(cudaFreeArray(array));
}
