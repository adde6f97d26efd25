// Statistical physics: one sweep of a 3D Ising magnet, a colour of the checkerboard at a time.
// Spins are bytes, a flat index is divided into coordinates, and a hash stands in for random
// numbers.
#include "bench.h"

__host__ __device__ uint32_t hashOf(uint32_t x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

// A spin is 0 or 1. With k neighbours like it, it flips if a random word is at most chances[k].
__host__ __device__ void updateSpin(unsigned char* spins, const uint32_t* chances, int x, int y,
                                    int z, int side, int depth) {
  int west = x == 0 ? side - 1 : x - 1, east = x == side - 1 ? 0 : x + 1;
  int row = (z * side + y) * side;
  int up = spins[row + west] + spins[row + east] + spins[(z * side + (y + 1) % side) * side + x] +
           spins[(z * side + (y + side - 1) % side) * side + x] +
           spins[((z + 1) % depth * side + y) * side + x] +
           spins[((z + depth - 1) % depth * side + y) * side + x];
  int spin = spins[row + x];
  if (hashOf(row + x) <= chances[spin ? up : 6 - up]) spins[row + x] = 1 - spin;
}

#if BENCH_KERNELS
__global__ void ising(unsigned char* spins, const uint32_t* chances, int side, int depth,
                      int colour) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, perRow = side / 2;
  int y = i / perRow % side, z = i / (perRow * side);
  if (z < depth)
    updateSpin(spins, chances, i % perRow * 2 + ((y + z + colour) & 1), y, z, side, depth);
}
#endif

int main() {
  const int side = 180, depth = 150 * bench::scale(), n = side * side * depth;
  std::vector<uint32_t> thresholds;
  for (int like = 0; like <= 6; ++like)
    thresholds.push_back(UINT32_MAX * std::min(1.0, std::exp(-0.22 * 4 * (like - 3))));
  bench::Array<uint32_t> chances(std::move(thresholds));
  bench::Array<unsigned char> spins(bench::randomInts<unsigned char>(n, 0, 1));
  const bench::Workload workload{.name = "ising", .bytes = 2.0 * n};
  return bench::run(
      workload, spins,
      [&] {
        for (int colour : {0, 1})
          LAUNCH(ising, bench::blocksFor(n / 2, 160), 160, spins, chances, side, depth, colour);
      },
      [&] {
        for (int colour : {0, 1})
          bench::forEach(side / 2, side * depth, [&](int pair, int row) {
            const int y = row % side, z = row / side;
            updateSpin(spins.host(), chances.host(), 2 * pair + ((y + z + colour) & 1), y, z, side,
                       depth);
          });
      });
}
