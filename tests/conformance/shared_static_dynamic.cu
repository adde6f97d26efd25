// Shared memory: file-scope and function-scope variables, aliasing extern arrays, generic pointers,
// the >48 KB opt-in.
#include "conformance.h"

__shared__ int fileScope[33];
extern __shared__ __align__(16) unsigned char pool[];

__device__ __noinline__ int* scratch() {
  __shared__ int inFunction[33];
  return inFunction;
}

__device__ __noinline__ int readAny(const int* p, int i) { return p[i]; }

__global__ void mixed(const int* in, int* out, int* facts) {
  extern __shared__ int words[];
  int t = threadIdx.x, n = blockDim.x, v = in[blockIdx.x * n + t], local[2] = {v, -v};
  double* d = (double*)pool;
  short* s = (short*)(d + n);
  fileScope[t] = v;
  scratch()[t] = 3 * v;
  d[t] = v * 0.5;
  s[t] = short(v * 999);
  __syncthreads();
  const int* source = t % 4 == 0 ? fileScope : t % 4 == 1 ? scratch() : t % 4 == 2 ? in : local;
  out[blockIdx.x * n + t] = readAny(source, t % 4 == 3 ? v & 1 : n - 1 - t) +
                            int(4 * d[(t + 1) % n]) + s[(t + 7) % n] + (words[2 * t + 1] >> 20);
  if (t == 0 && blockIdx.x == 0) {
    facts[0] = (void*)words == (void*)pool;
    facts[1] = size_t(pool) % 16;
    facts[2] = __isShared(fileScope);
    facts[3] = __isGlobal(in);
    facts[4] = __isShared(in);
    facts[5] = __isGlobal(pool);
  }
}

__global__ void large(unsigned* out, int count) {
  unsigned *p = (unsigned*)pool, sum = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x) p[i] = i * 2654435761u + blockIdx.x;
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x) sum = sum * 3 + p[count - 1 - i];
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

int main() {
  randomState = 1667400801u;
  int *out = zeros<int>(33 * 40), *facts = zeros<int>(6);
  mixed<<<40, 33, 33 * 10>>>(upload(randoms<int>(33 * 40, -500, 500)), out, facts);
  digest("mixed", out, 33 * 40);
  show("alias, misalignment, address spaces", facts, 6);
  unsigned* sums = zeros<unsigned>(600);
  large<<<3, 200, 44 * 1024>>>(sums, 11 * 1024);
  digest("44 KB", sums, 600);
  CHECK(cudaFuncSetAttribute(large, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 * 1024));
  large<<<3, 200, 96 * 1024>>>(sums, 24 * 1024);
  digest("96 KB", sums, 600);
}
