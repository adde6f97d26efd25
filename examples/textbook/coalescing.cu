// Transposes a matrix. A warp's 32 accesses to global memory are cheapest when they are neighbours,
// which is called coalescing. The plain kernel reads rows but writes columns. The better one turns
// the corner in shared memory, so that it both reads and writes rows.
#include "arrays.h"

constexpr int kTile = 32;

__global__ void transposePlain(const float* in, float* out, int n) {
  int x = blockIdx.x * kTile + threadIdx.x, y = blockIdx.y * kTile + threadIdx.y;
  if (x < n && y < n) out[x * n + y] = in[y * n + x];  // Neighbouring threads write n apart.
}

__global__ void transposeCoalesced(const float* in, float* out, int n) {
  // Shared memory has 32 banks. Without the extra column, a whole column would lie in one of them.
  __shared__ float tile[kTile][kTile + 1];

  int x = blockIdx.x * kTile + threadIdx.x, y = blockIdx.y * kTile + threadIdx.y;
  if (x < n && y < n) tile[threadIdx.y][threadIdx.x] = in[y * n + x];
  __syncthreads();

  // The block's coordinates swap, but threadIdx.x still runs along a row.
  x = blockIdx.y * kTile + threadIdx.x;
  y = blockIdx.x * kTile + threadIdx.y;
  if (x < n && y < n) out[y * n + x] = tile[threadIdx.x][threadIdx.y];
}

int main() {
  const int n = 264;
  const auto matrix = randomValues<float>(n * n, 0, 1);
  DeviceArray<float> in(matrix), plain(n * n), coalesced(n * n);

  const dim3 block(kTile, kTile), grid(blocksFor(n, kTile), blocksFor(n, kTile));
  transposePlain<<<grid, block>>>(in, plain, n);
  transposeCoalesced<<<grid, block>>>(in, coalesced, n);

  std::vector<float> wanted(n * n);
  for (int i = 0; i < n * n; ++i) wanted[i] = matrix[i % n * n + i / n];
  compare("transposePlain", plain.toHost(), wanted);
  compare("transposeCoalesced", coalesced.toHost(), wanted);
}
