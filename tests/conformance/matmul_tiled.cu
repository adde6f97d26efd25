// Tiled matrix multiplication with ragged edges, for several tile sizes and element types.
#include "conformance.h"

template <class T, int TILE>
__global__ void multiply(const T* a, const T* b, T* c, int m, int n, int k) {
  __shared__ T as[TILE][TILE], bs[TILE][TILE + 1];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * TILE + ty,
      col = blockIdx.x * TILE + tx;
  T sum = 0;
  for (int base = 0; base < k; base += TILE) {
    as[ty][tx] = row < m && base + tx < k ? a[row * k + base + tx] : 0;
    bs[ty][tx] = col < n && base + ty < k ? b[(base + ty) * n + col] : 0;
    __syncthreads();
    for (int i = 0; i < TILE; i++) sum += as[ty][i] * bs[i][tx];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

template <class T, int TILE>
void run(const char* label, int m, int n, int k) {
  auto a = randoms<T>(m * k, -20, 20);
  auto b = randoms<T>(k * n, -20, 20);
  vector<T> want(m * n);
  T* c = zeros<T>(m * n);
  multiply<T, TILE><<<dim3((n + TILE - 1) / TILE, (m + TILE - 1) / TILE), dim3(TILE, TILE)>>>(
      upload(a), upload(b), c, m, n, k);
  for (int i = 0; i < m * n; i++)
    for (int j = 0; j < k; j++) want[i] += a[i / n * k + j] * b[j * n + i % n];
  digest(label, c, m * n);
  verdict("  against the host", download(c, m * n) == want);
}

int main() {
  randomState = 40260679u;
  run<float, 16>("float 16", 97, 83, 61);
  run<float, 32>("float 32", 64, 65, 100);
  run<double, 7>("double 7", 30, 41, 50);
  run<int, 1>("int 1", 5, 3, 9);
  run<long long, 8>("long long 8", 1, 70, 129);
}
