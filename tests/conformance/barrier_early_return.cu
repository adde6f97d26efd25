// Threads that have returned no longer take part in __syncthreads: ragged tails, scattered exits,
// exits inside a loop.
#include "conformance.h"

__global__ void tail(const int* in, int* out, int n) {
  __shared__ int s[256];
  int base = blockIdx.x * blockDim.x, t = threadIdx.x;
  if (base + t >= n) return;
  s[t] = in[base + t];
  __syncthreads();
  out[base + t] = s[min(n - base, (int)blockDim.x) - 1 - t];
}

__global__ void scattered(const int* in, int* out) {
  __shared__ int s[200];
  int t = threadIdx.x;
  s[t] = -1;
  __syncthreads();
  if (in[t] % 3 == 0 || t / 32 == 2 || t == 0) return;
  s[t] = in[t];
  __syncthreads();
  out[t] = s[(t + 1) % 200] + s[(t + 64) % 200];
}

__global__ void shrinking(const int* in, int* out) {
  __shared__ int s[512];
  int t = threadIdx.x;
  s[t] = in[blockIdx.x * 512 + t];
  for (int half = 256; half > 0; half /= 2) {
    __syncthreads();
    if (t >= half) return;
    s[t] += s[t + half];
  }
  out[blockIdx.x] = s[0];
}

int main() {
  randomState = 2208543527u;
  int* in = upload(randoms<int>(2048, 0, 999));
  for (int n : {1, 31, 257, 1000}) {
    int* out = zeros<int>(1024);
    tail<<<4, 256>>>(in, out, n);
    printf("n %d ", n);
    digest("tail", out, n);
  }
  int* out = zeros<int>(200);
  scattered<<<1, 200>>>(in, out);
  digest("scattered", out, 200);
  shrinking<<<4, 512>>>(in, out);
  show("shrinking", out, 4);
}
