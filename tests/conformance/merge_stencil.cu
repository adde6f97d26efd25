// A stable parallel merge by co-rank search, and a 3D seven-point stencil with register tiling
// along z.
#include <algorithm>

#include "conformance.h"

__device__ int coRank(int k, const int* a, int m, const int* b, int n) {
  int lo = max(0, k - n), hi = min(k, m);
  while (lo < hi) {
    int i = (lo + hi) / 2;
    if (a[i] >> 1 <= b[k - i - 1] >> 1)
      lo = i + 1;
    else
      hi = i;
  }
  return lo;
}

__global__ void merge(const int* a, int m, const int* b, int n, int* out) {
  int threads = gridDim.x * blockDim.x, per = (m + n + threads - 1) / threads,
      k = min((int)(blockIdx.x * blockDim.x + threadIdx.x) * per, m + n), end = min(k + per, m + n),
      i = coRank(k, a, m, b, n), j = k - i;
  while (k < end) out[k++] = j >= n || (i < m && a[i] >> 1 <= b[j] >> 1) ? a[i++] : b[j++];
}

constexpr int TILE = 10;

__global__ void stencil(const float* in, float* out, int n) {
  __shared__ float plane[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * (TILE - 2) + tx,
      y = blockIdx.y * (TILE - 2) + ty;
  bool valid = x < n && y < n;
  float below = valid ? in[y * n + x] : 0, here = valid ? in[(n + y) * n + x] : 0;
  for (int z = 1; z < n - 1; z++) {
    float above = valid ? in[((z + 1) * n + y) * n + x] : 0;
    plane[ty][tx] = here;
    __syncthreads();
    if (tx > 0 && tx < TILE - 1 && ty > 0 && ty < TILE - 1 && x < n - 1 && y < n - 1)
      out[(z * n + y) * n + x] =
          0.25f * here + 0.125f * (below + above + plane[ty][tx - 1] + plane[ty][tx + 1] +
                                   plane[ty - 1][tx] + plane[ty + 1][tx]);
    __syncthreads();
    below = here;
    here = above;
  }
}

int main() {
  randomState = 2221884297u;
  const int m = 7001, n = 2999;
  auto a = randoms<int>(m, 0, 999);
  auto b = randoms<int>(n, 300, 1500);
  for (int& x : a) x = 2 * x;
  for (int& x : b) x = 2 * x + 1;
  std::sort(a.begin(), a.end());
  std::sort(b.begin(), b.end());
  int* out = zeros<int>(m + n);
  merge<<<11, 33>>>(upload(a), m, upload(b), n, out);
  digest("merge", out, m + n);
  auto merged = download(out, m + n);
  verdict("stable", std::is_sorted(merged.begin(), merged.end()));
  const int side = 27, cells = side * side * side;
  auto grid = randoms<float>(cells, 0, 255);
  float *p = upload(grid), *q = upload(grid);
  for (int step = 0; step < 4; step++) {
    stencil<<<dim3(4, 4), dim3(TILE, TILE)>>>(p, q, side);
    std::swap(p, q);
    digest("stencil", p, cells);
  }
}
