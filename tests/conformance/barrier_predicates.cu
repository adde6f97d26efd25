// __syncthreads_count/and/or with partial warps, non-boolean predicates, and as the condition of a
// loop.
#include "conformance.h"

__global__ void kernel(const int* in, int* out, int* steps) {
  __shared__ int s[1024];
  int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z),
      n = blockDim.x * blockDim.y * blockDim.z, v = in[t];
  int r[7];
  r[0] = __syncthreads_count(v & 6);
  r[1] = __syncthreads_count(-1);
  r[2] = __syncthreads_and(v + 1) != 0;
  r[3] = __syncthreads_and(t != n - 1) != 0;
  r[4] = __syncthreads_or(t == n - 1 ? 256 : 0) != 0;
  r[5] = __syncthreads_or(v < 0) != 0;
  int rounds = 0;
  bool changed;
  s[t] = v;
  __syncthreads();
  do {
    int next = max(s[t], s[(t + 1) % n] - 40);
    changed = next != s[t];
    __syncthreads();
    s[t] = next;
    rounds++;
  } while (__syncthreads_or(changed));
  r[6] = rounds;
  steps[t] = s[t] + r[0];
  if (t == n / 2)
    for (int i = 0; i < 7; i++) out[i] = r[i];
}

int main() {
  randomState = 2857907803u;
  int *in = upload(randoms<int>(1024, 0, 999)), *out = zeros<int>(7), *steps = zeros<int>(1024);
  for (dim3 b : {dim3(1), dim3(32), dim3(33), dim3(7, 5, 3), dim3(1024)}) {
    kernel<<<1, b>>>(in, out, steps);
    printf("%ux%ux%u ", b.x, b.y, b.z);
    show("count count and and or or rounds", out, 7);
    digest("  relaxed", steps, b.x * b.y * b.z);
  }
}
