// Guarded and grid-stride vector addition for many block sizes; denormals, infinities and signed
// zeros survive.
#include <cfloat>
#include <climits>

#include "conformance.h"

__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

__global__ void strided(const float* __restrict__ a, const float* __restrict__ b,
                        float* __restrict__ c, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    c[i] = __ldg(a + i) + b[i];
}

int main() {
  randomState = 2750394627u;
  const int n = 50021;
  auto a = randoms<float>(n, -99999, 99999);
  auto b = randoms<float>(n, -99999, 99999);
  for (float& x : a) x /= 7;
  float edgeA[] = {1e-45f, FLT_MIN, INFINITY, INFINITY, -0.f, 0.f, FLT_MAX, 16777216.f},
        edgeB[] = {1e-45f, -1e-45f, 1, -INFINITY, -0.f, -0.f, FLT_MAX, 1};
  for (int i = 0; i < 8; i++) a[i] = edgeA[i], b[i] = edgeB[i];
  float *da = upload(a), *db = upload(b), *c = zeros<float>(n + 64);
  for (int block : {1, 31, 33, 256, 1000, 1024}) {
    CHECK(cudaMemset(c, 0, n * sizeof(float)));
    add<<<(n + block - 1) / block, block>>>(da, db, c, n);
    printf("block %d ", block);
    digest("sum", c, n + 64);
  }
  show("edges", c, 8);
  strided<<<7, 45>>>(da, da, c, n);
  digest("grid stride", c, n + 64);
  CHECK(cudaFree(da));
  CHECK(cudaFree(db));
  CHECK(cudaFree(c));
}
