// One irregular sparse structure: SpMV in CSR, COO and warp-per-row form, and frontier BFS with a
// per-block queue.
#include <algorithm>

#include "conformance.h"

__global__ void csr(int n, const int* start, const int* col, const float* val, const float* x,
                    float* y) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= n) return;
  float s = 0;
  for (int k = start[r]; k < start[r + 1]; k++) s += val[k] * x[col[k]];
  y[r] = s;
}

__global__ void coo(int nnz, const int* row, const int* col, const float* val, const float* x,
                    float* y) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k < nnz) atomicAdd(&y[row[k]], val[k] * x[col[k]]);
}

__global__ void warpPerRow(int n, const int* start, const int* col, const float* val,
                           const float* x, float* y) {
  int r = blockIdx.x * blockDim.y + threadIdx.y;
  if (r >= n) return;
  float s = 0;
  for (int k = start[r] + threadIdx.x; k < start[r + 1]; k += 32) s += val[k] * x[col[k]];
  for (int d = 16; d; d /= 2) s += __shfl_down_sync(~0u, s, d);
  if (threadIdx.x == 0) y[r] = s;
}

__global__ void expand(const int* start, const int* col, int* level, const int* frontier, int size,
                       int* next, int* nextSize, int depth) {
  __shared__ int queue[40], used, base;
  if (threadIdx.x == 0) used = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size)
    for (int k = start[frontier[i]]; k < start[frontier[i] + 1]; k++)
      if (atomicCAS(&level[col[k]], -1, depth) == -1) {
        int slot = atomicAdd(&used, 1);
        if (slot < 40)
          queue[slot] = col[k];
        else
          next[atomicAdd(nextSize, 1)] = col[k];
      }
  __syncthreads();
  int kept = min(used, 40);
  if (threadIdx.x == 0) base = atomicAdd(nextSize, kept);
  __syncthreads();
  if (threadIdx.x < kept) next[base + threadIdx.x] = queue[threadIdx.x];
}

int main() {
  randomState = 1274772679u;
  const int n = 1501;
  vector<int> start{0}, row, col;
  for (int r = 0; r < n; r++) {
    for (int k = r % 211 == 0 ? 90 : randomBits() % 5; k > 0; k--)
      row.push_back(r), col.push_back(randomBits() % n);
    start.push_back(col.size());
  }
  int nnz = col.size(), *s = upload(start), *c = upload(col);
  float *val = upload(randoms<float>(nnz, -9, 9)), *x = upload(randoms<float>(n, -9, 9)),
        *y = zeros<float>(3 * n);
  csr<<<(n + 99) / 100, 100>>>(n, s, c, val, x, y);
  coo<<<(nnz + 255) / 256, 256>>>(nnz, upload(row), c, val, x, y + n);
  warpPerRow<<<(n + 2) / 3, dim3(32, 3)>>>(n, s, c, val, x, y + 2 * n);
  digest("CSR", y, n);
  digest("COO", y + n, n);
  digest("warp per row", y + 2 * n, n);
  vector<int> levels(n, -1);
  levels[0] = 0;
  int *level = upload(levels), *a = zeros<int>(n), *b = zeros<int>(n), *count = zeros<int>(1);
  printf("frontier sizes:");
  for (int depth = 1, size = 1; size; depth++) {
    put(size);
    CHECK(cudaMemset(count, 0, 4));
    expand<<<(size + 47) / 48, 48>>>(s, c, level, a, size, b, count, depth);
    size = download(count, 1)[0];
    std::swap(a, b);
  }
  printf("\n");
  digest("levels", level, n);
}
