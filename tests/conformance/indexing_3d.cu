// Built-in indices for 1-3D grids and blocks, their unsigned type, and how threads are packed into
// warps.
#include "conformance.h"

__device__ __noinline__ unsigned linearThread() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__global__ void record(unsigned* ids, unsigned* leader) {
  dim3 size = blockDim;
  uint3 b = blockIdx;
  unsigned slot =
      (b.x + gridDim.x * (b.y + gridDim.y * b.z)) * size.x * size.y * size.z + linearThread();
  unsigned packed = threadIdx.x | threadIdx.y << 10 | threadIdx.z << 20;
  ids[slot] = packed + 31 * b.x + 977 * b.y + 65537 * b.z;
  unsigned left = size.x * size.y * size.z - linearThread() / warpSize * warpSize;
  leader[slot] = __shfl_sync(left >= 32 ? ~0u : (1u << left) - 1, packed, 0);
}

__global__ void types(long long* out) {
  out[0] = threadIdx.x - 1;
  out[1] = blockIdx.y - 1 < 0u + gridDim.z;
  out[2] = -warpSize;
  out[3] = sizeof(threadIdx);
}

int main() {
  dim3 shapes[][2] = {{1, 1},
                      {5, 33},
                      {dim3(3, 2, 4), dim3(7, 5, 3)},
                      {2, 1024},
                      {dim3(1, 3), dim3(1, 1024)},
                      {dim3(1, 1, 5), dim3(2, 8, 64)},
                      {70000, 1},
                      {dim3(1, 65535), 1}};
  for (auto& s : shapes) {
    dim3 g = s[0], b = s[1];
    size_t n = size_t(g.x) * g.y * g.z * b.x * b.y * b.z;
    unsigned *ids = zeros<unsigned>(n), *leader = zeros<unsigned>(n);
    record<<<g, b>>>(ids, leader);
    printf("grid %ux%ux%u block %ux%ux%u\n", g.x, g.y, g.z, b.x, b.y, b.z);
    digest("  ids", ids, n);
    digest("  lane 0", leader, n);
  }
  long long* t = zeros<long long>(4);
  types<<<1, 1>>>(t);
  show("types", t, 4);
}
