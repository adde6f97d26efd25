// Dynamically indexed per-thread arrays (up to 8 KB), direct and mutual recursion, and a raised
// stack limit.
#include "conformance.h"

__global__ void sortLocal(const int* in, unsigned* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, a[24], n = 1 + i % 24;
  for (int k = 0; k < n; k++) {
    int v = in[(i * 5 + k) % 999], j = k;
    for (; j > 0 && a[j - 1] > v; j--) a[j] = a[j - 1];
    a[j] = v;
  }
  unsigned h = 0;
  for (int k = 0; k < n; k++) h = h * 31 + a[k];
  out[i] = h;
}

__global__ void __launch_bounds__(1024) bigLocal(const int* in, unsigned* out) {
  unsigned table[2048] = {};
  int t = threadIdx.x;
  for (int k = 0; k < 100; k++) table[in[(t + k) % 999] % 2048] += k + t;
  __syncthreads();
  unsigned h = 0;
  for (int k = 0; k < 100; k++) h = h * 7 + table[in[(t + 2 * k) % 999] % 2048];
  out[t] = h;
}

__device__ unsigned fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

__device__ int male(int n);

__device__ int female(int n) { return n ? n - male(female(n - 1)) : 1; }

__device__ int male(int n) { return n ? n - female(male(n - 1)) : 0; }

struct Frame {
  const Frame* parent;
  unsigned value;
};

__device__ __noinline__ unsigned chain(const Frame* parent, int depth) {
  Frame me{parent, parent->value * 3 + depth};
  if (depth) return chain(&me, depth - 1) ^ me.value;
  unsigned sum = 0;
  for (const Frame* f = &me; f; f = f->parent) sum += f->value;
  return sum;
}

__global__ void recurse(const int* in, unsigned* out) {
  int t = threadIdx.x;
  Frame root{nullptr, unsigned(t)};
  out[t] = fib(in[t] % 15);
  out[70 + t] = female(in[t] % 20);
  out[140 + t] = chain(&root, in[t] % 60);
}

int main() {
  randomState = 1324819167u;
  CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 16384));
  size_t limit;
  CHECK(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  printf("stack limit %zu\n", limit);
  int* in = upload(randoms<int>(999, 0, 99999));
  unsigned* out = zeros<unsigned>(1024);
  sortLocal<<<10, 99>>>(in, out);
  digest("insertion sort", out, 990);
  bigLocal<<<1, 1024>>>(in, out);
  digest("8 KB array", out, 1024);
  recurse<<<1, 70>>>(in, out);
  show("fibonacci", out, 12);
  digest("fibonacci", out, 70);
  digest("mutual", out + 70, 70);
  digest("frame chain", out + 140, 70);
}
