// Maps the electrostatic potential on a plane beside a molecule: each point sums charge / distance
// over all the atoms. The coarsened kernel gives each thread four points of one row, which share
// the reading of an atom and most of the distance.
#include "arrays.h"

constexpr int kAtoms = 200;
constexpr int kSide = 128;  // A multiple of kBlockWidth * kPoints.
constexpr int kBlockWidth = 32, kBlockHeight = 4, kPoints = 4;
constexpr float kSpacing = 0.1f;

__constant__ float4 atoms[kAtoms];  // A position, with the charge in w. The plane is z = 0.

__global__ void mapPlain(float* potential) {
  int column = blockIdx.x * kBlockWidth + threadIdx.x,
      row = blockIdx.y * kBlockHeight + threadIdx.y;
  float sum = 0;
  for (const float4& atom : atoms) {
    float dx = column * kSpacing - atom.x, dy = row * kSpacing - atom.y;
    sum += atom.w * rsqrtf(dx * dx + dy * dy + atom.z * atom.z);
  }
  potential[row * kSide + column] = sum;
}

// A thread's points are a block's width apart, so that the warp's writes stay coalesced.
__global__ void mapCoarsened(float* potential) {
  int first = blockIdx.x * kBlockWidth * kPoints + threadIdx.x;
  int row = blockIdx.y * kBlockHeight + threadIdx.y;
  float sums[kPoints] = {};
  for (const float4& atom : atoms) {
    float dy = row * kSpacing - atom.y, shared = dy * dy + atom.z * atom.z;
    for (int k = 0; k < kPoints; ++k) {
      float dx = (first + k * kBlockWidth) * kSpacing - atom.x;
      sums[k] += atom.w * rsqrtf(dx * dx + shared);
    }
  }
  for (int k = 0; k < kPoints; ++k) potential[row * kSide + first + k * kBlockWidth] = sums[k];
}

int main() {
  std::vector<float4> molecule;
  std::vector<double> wanted(kSide * kSide);
  for (int i = 0; i < kAtoms; ++i) {
    const auto position = randomValues<float>(3, 1, kSide * kSpacing);
    const float4 atom = {position[0], position[1], position[2], i % 2 ? 1.0f : -1.0f};
    molecule.push_back(atom);
    for (int point = 0; point < kSide * kSide; ++point) {
      const double dx = point % kSide * kSpacing - atom.x, dy = point / kSide * kSpacing - atom.y;
      wanted[point] += atom.w / sqrt(dx * dx + dy * dy + atom.z * atom.z);
    }
  }
  CHECK(cudaMemcpyToSymbol(atoms, molecule.data(), sizeof atoms));

  DeviceArray<float> plain(kSide * kSide), coarsened(kSide * kSide);
  const dim3 block(kBlockWidth, kBlockHeight);
  mapPlain<<<dim3(kSide / kBlockWidth, kSide / kBlockHeight), block>>>(plain);
  mapCoarsened<<<dim3(kSide / (kBlockWidth * kPoints), kSide / kBlockHeight), block>>>(coarsened);
  compare("mapPlain", plain.toHost(), wanted, 1e-4);
  compare("mapCoarsened", coarsened.toHost(), wanted, 1e-4);
}
