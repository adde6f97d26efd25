// Barriers inside data-dependent loops, block-uniform branches, non-inlined, recursive and
// indirectly called functions.
#include "conformance.h"

__device__ __noinline__ unsigned rotate(unsigned* s, unsigned v, int by) {
  s[threadIdx.x] = v;
  __syncthreads();
  v = s[(threadIdx.x + by) % blockDim.x];
  __syncthreads();
  return v;
}

__device__ __noinline__ unsigned mirror(unsigned* s, unsigned v, int add) {
  s[blockDim.x - 1 - threadIdx.x] = v;
  __syncthreads();
  v = s[threadIdx.x] + add;
  __syncthreads();
  return v;
}

__device__ unsigned descend(unsigned* s, unsigned v, int depth) {
  if (depth == 0) return v;
  unsigned mine = rotate(s, v, depth);
  return mine * 3 + mirror(s, descend(s, mine + depth, depth - 1), 1);
}

__global__ void kernel(const int* trips, unsigned* out) {
  __shared__ unsigned s[1024];
  __shared__ int stop;
  unsigned v = threadIdx.x * 7 + blockIdx.x, kept[4] = {1, 2, 3, 4};
  int n = trips[blockIdx.x];
  for (int i = 0; i < n; i++) {
    if (i == 2) continue;
    for (int j = 0; j <= i % 3; j++) {
      v = rotate(s, v, i + j) * 5 + 1;
      kept[v & 3] += v;
    }
    if (i == 6) break;
  }
  if (n & 1)
    v = mirror(s, v, 9);
  else
    v = rotate(s, v, 2);
  for (int round = 0;; round++) {
    if (threadIdx.x == round % blockDim.x) stop = v % 4 == 0 || round == 12;
    __syncthreads();
    bool done = stop;
    __syncthreads();
    if (done) break;
    v += round + 1;
  }
  unsigned (*step)(unsigned*, unsigned, int) = n > 4 ? rotate : mirror;
  v = descend(s, step(s, v, n), n % 5);
  out[blockIdx.x * blockDim.x + threadIdx.x] =
      v + kept[0] + 3 * kept[1] + 5 * kept[2] + 7 * kept[3];
}

int main() {
  int* trips = upload(vector<int>{0, 1, 4, 7, 9, 3});
  for (int block : {1, 2, 33, 100, 1024}) {
    unsigned* out = zeros<unsigned>(6 * block);
    kernel<<<6, block>>>(trips, out);
    printf("block %d ", block);
    digest("result", out, 6 * block);
  }
}
