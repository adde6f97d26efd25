// The classic reduction whose last warp runs in lockstep on volatile shared memory, with no
// __syncwarp. Undocumented but widely relied on; it may differ under -G.
#include "conformance.h"

template <unsigned BLOCK, class T>
__device__ void lastWarp(volatile T* s, unsigned t) {
  if (BLOCK >= 64) s[t] += s[t + 32];
  s[t] += s[t + 16];
  s[t] += s[t + 8];
  s[t] += s[t + 4];
  s[t] += s[t + 2];
  s[t] += s[t + 1];
}

template <unsigned BLOCK, class T>
__global__ void reduce(const T* in, T* out, unsigned n) {
  __shared__ T s[BLOCK];
  unsigned t = threadIdx.x;
  T sum = 0;
  for (unsigned i = blockIdx.x * BLOCK + t; i < n; i += BLOCK * gridDim.x) sum += in[i];
  s[t] = sum;
  __syncthreads();
  for (unsigned half = BLOCK / 2; half > 32; half /= 2) {
    if (t < half) s[t] += s[t + half];
    __syncthreads();
  }
  if (t < 32) lastWarp<BLOCK>(s, t);
  if (t == 0) out[blockIdx.x] = s[0];
}

__global__ void warpScan(const int* in, int* out) {
  __shared__ volatile int s[4][48];
  int w = threadIdx.x / 32, l = threadIdx.x % 32 + 16;
  s[w][l - 16] = 0;
  s[w][l] = in[threadIdx.x];
  for (int d = 1; d < 32; d *= 2) s[w][l] += s[w][l - d];
  out[threadIdx.x] = s[w][l];
}

template <unsigned BLOCK, class T>
void run(const char* label) {
  const unsigned n = 20011;
  auto in = randoms<T>(n, -100, 100);
  T *out = zeros<T>(5), want = 0;
  reduce<BLOCK><<<5, BLOCK>>>(upload(in), out, n);
  show(label, out, 5);
  for (T x : in) want += x;
  for (T x : download(out, 5)) want -= x;
  verdict("  total", want == 0);
}

int main() {
  randomState = 408357947u;
  run<64, int>("int 64");
  run<256, float>("float 256");
  run<1024, double>("double 1024");
  int* out = zeros<int>(128);
  warpScan<<<1, 128>>>(upload(randoms<int>(128, 0, 9)), out);
  show("scan", out, 32);
  digest("scan", out, 128);
}
