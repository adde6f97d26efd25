// Multiplies two square matrices. In the plain kernel each thread reads a whole row and a whole
// column from global memory. In the tiled one a block's threads fetch a tile together into shared
// memory, which divides the global reads by the tile's width.
#include "arrays.h"

constexpr int kTile = 16;

__global__ void multiplyPlain(const float* a, const float* b, float* product, int n) {
  int column = blockIdx.x * kTile + threadIdx.x;
  int row = blockIdx.y * kTile + threadIdx.y;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  product[row * n + column] = sum;
}

__global__ void multiplyTiled(const float* a, const float* b, float* product, int n) {
  __shared__ float tileA[kTile][kTile], tileB[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * kTile + x, row = blockIdx.y * kTile + y;

  // A thread outside the matrix can't return early: the others need its share of each tile.
  float sum = 0;
  for (int start = 0; start < n; start += kTile) {
    tileA[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    tileB[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
    __syncthreads();  // The tiles are full.
    for (int k = 0; k < kTile; ++k) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();  // Nobody needs them any more.
  }
  if (row < n && column < n) product[row * n + column] = sum;
}

int main() {
  const int n = 120;
  const auto hostA = randomValues<float>(n * n, -1, 1), hostB = randomValues<float>(n * n, -1, 1);
  DeviceArray<float> a(hostA), b(hostB), plain(n * n), tiled(n * n);

  const dim3 block(kTile, kTile), grid(blocksFor(n, kTile), blocksFor(n, kTile));
  multiplyPlain<<<grid, block>>>(a, b, plain, n);
  multiplyTiled<<<grid, block>>>(a, b, tiled, n);

  std::vector<double> wanted(n * n);
  for (int row = 0; row < n; ++row)
    for (int k = 0; k < n; ++k)
      for (int column = 0; column < n; ++column)
        wanted[row * n + column] += double(hostA[row * n + k]) * hostB[k * n + column];
  compare("multiplyPlain", plain.toHost(), wanted, 1e-4);
  compare("multiplyTiled", tiled.toHost(), wanted, 1e-4);
}
