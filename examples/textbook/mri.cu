// The costly step in reconstructing a magnetic resonance image from samples that lie on no grid:
// each voxel is the sum, over all samples, of the sample turned by a phase.
//
// The plain kernel adds to global memory on every trip and calls the exact sine and cosine. The
// better one keeps its sum in registers, reads samples from constant memory, and uses the
// hardware's quicker, rougher trigonometry.
#include "arrays.h"

constexpr int kSamples = 256;
constexpr int kSide = 12, kVoxels = kSide * kSide * kSide;
constexpr float kTurn = 6.2831853f;

struct Sample {
  float kx, ky, kz;  // Its spatial frequency.
  float real, imaginary;
};

__constant__ Sample constantSamples[kSamples];

__host__ __device__ float phase(const Sample& sample, int voxel) {
  float x = voxel % kSide, y = voxel / kSide % kSide, z = voxel / (kSide * kSide);
  return kTurn / kSide * (sample.kx * x + sample.ky * y + sample.kz * z);
}

__global__ void reconstructPlain(const Sample* samples, float* real, float* imaginary) {
  int voxel = blockIdx.x * blockDim.x + threadIdx.x;
  if (voxel >= kVoxels) return;
  for (int m = 0; m < kSamples; ++m) {
    float sine = sinf(phase(samples[m], voxel)), cosine = cosf(phase(samples[m], voxel));
    real[voxel] += samples[m].real * cosine - samples[m].imaginary * sine;
    imaginary[voxel] += samples[m].imaginary * cosine + samples[m].real * sine;
  }
}

__global__ void reconstructTuned(float* real, float* imaginary) {
  int voxel = blockIdx.x * blockDim.x + threadIdx.x;
  if (voxel >= kVoxels) return;
  float realSum = 0, imaginarySum = 0;
  for (const Sample& sample : constantSamples) {
    float sine, cosine;
    __sincosf(phase(sample, voxel), &sine, &cosine);
    realSum += sample.real * cosine - sample.imaginary * sine;
    imaginarySum += sample.imaginary * cosine + sample.real * sine;
  }
  real[voxel] = realSum;
  imaginary[voxel] = imaginarySum;
}

int main() {
  std::vector<Sample> hostSamples;
  std::vector<double> wanted(2 * kVoxels);  // The real parts, and then the imaginary ones.
  for (int m = 0; m < kSamples; ++m) {
    const auto v = randomValues<float>(5, -1, 1);
    const Sample sample = {v[0], v[1], v[2], v[3], v[4]};
    hostSamples.push_back(sample);
    for (int voxel = 0; voxel < kVoxels; ++voxel) {
      const double angle = phase(sample, voxel), sine = sin(angle), cosine = cos(angle);
      wanted[voxel] += sample.real * cosine - sample.imaginary * sine;
      wanted[kVoxels + voxel] += sample.imaginary * cosine + sample.real * sine;
    }
  }

  DeviceArray<Sample> samples(hostSamples);
  DeviceArray<float> plain(2 * kVoxels), tuned(2 * kVoxels);
  CHECK(cudaMemcpyToSymbol(constantSamples, hostSamples.data(), sizeof constantSamples));
  reconstructPlain<<<blocksFor(kVoxels, 128), 128>>>(samples, plain, plain + kVoxels);
  reconstructTuned<<<blocksFor(kVoxels, 128), 128>>>(tuned, tuned + kVoxels);
  compare("reconstructPlain", plain.toHost(), wanted, 1e-3);
  compare("reconstructTuned", tuned.toHost(), wanted, 1e-2);
}
