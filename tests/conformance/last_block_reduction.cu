// Single-pass reduction: blocks publish partial sums behind __threadfence and the last to arrive
// adds them up.
#include "conformance.h"

__device__ unsigned arrived;

__device__ long long blockSum(long long v) {
  __shared__ long long s[256];
  int t = threadIdx.x;
  s[t] = v;
  __syncthreads();
  for (int half = 128; half; half /= 2) {
    if (t < half && t + half < blockDim.x) s[t] += s[t + half];
    __syncthreads();
  }
  v = s[0];
  __syncthreads();
  return v;
}

__global__ void reduce(const int* in, int n, volatile long long* partial, long long* result) {
  __shared__ bool last;
  long long v = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    v += in[i];
  v = blockSum(v);
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = v;
    __threadfence();
    last = atomicInc(&arrived, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (last) {
    v = 0;
    for (int i = threadIdx.x; i < gridDim.x; i += blockDim.x) v += partial[i];
    v = blockSum(v);
    if (threadIdx.x == 0) result[0] = v, result[1]++;
  }
}

int main() {
  randomState = 1806931021u;
  const int n = 100003;
  auto host = randoms<int>(n, -500000000, 1000000000);
  long long want = 0;
  for (int x : host) want += x;
  printf("host: %lld\n", want);
  int* in = upload(host);
  long long* result = zeros<long long>(2);
  for (int2 shape : {int2{1, 256}, int2{7, 33}, int2{300, 100}, int2{2000, 1}}) {
    reduce<<<shape.x, shape.y>>>(in, n, zeros<long long>(shape.x), result);
    printf("%d x %d ", shape.x, shape.y);
    show("sum, finishers so far", result, 2);
  }
}
