// Values that were never written: used, and only moved about.
#include "buffer.h"

struct alignas(8) Padded {
  char tag;
  int value;
};

struct Flags {
  unsigned low : 3;
  unsigned high : 9;
};

__global__ void branch(const bool* flags, int* out) {
  if (flags[0]) *out = 1;  // <- uninitialized
}

__global__ void index(const int* places, int* out) {
  out[places[0]] = 1;  // <- uninitialized
}

__global__ void throughShared(const float* in, float* out) {
  __shared__ float tile[32];
  tile[threadIdx.x] = in[threadIdx.x];  // <- uninitialized
  __syncthreads();
  float twice = 2 * tile[31 - threadIdx.x];  // <- uninitialized
  out[threadIdx.x] = twice;                  // <- uninitialized
}

__global__ void afterCopy(const int* in, int* out) {
  *out = *in + 1;  // <- uninitialized
}

__global__ void accumulator(const float* in, float* out, int n) {
  float sum;
  for (int i = 0; i < n; ++i) sum += in[i];  // <- uninitialized
  *out = sum;
}

__global__ void localArray(int* out, int n) {
  int counts[4];
  for (int i = 0; i < n; ++i) counts[i % 4] += 1;  // <- uninitialized
  *out = counts[n % 4];
}

__global__ void sharedBins(int* out) {
  __shared__ int bins[4];
  atomicAdd(&bins[threadIdx.x % 4], 1);  // <- uninitialized
}

// An optimiser would make this store a constant.
__global__ void neverWritten(int* out) {
  __shared__ int nothing[32];
  out[threadIdx.x] = nothing[threadIdx.x] * 3;  // <- uninitialized
}

__global__ void printed(const int* in) {
  printf("%d\n", *in);  // <- uninitialized
}

__global__ void managed(int* total) {
  *total += 1;  // <- uninitialized
}

__global__ void increment(int* total) { *total += 1; }

__global__ void idleLanes(int* out, int n) {
  __shared__ int tile[32];
  int t = threadIdx.x;
  if (t < n) tile[t] = t;
  __syncthreads();
  int sum = tile[t];
  for (int step = 1; step < 32; step *= 2) {
    int below = __shfl_up_sync(kAllLanes, sum, step);
    if (t >= step) sum += below;
  }
  if (t < n) out[t] = sum;
}

__global__ void fill(Padded* padded, Flags* flags) {
  padded->tag = 1;
  padded->value = 2;
  flags->low = 3;
  flags->high = 300;
}

__global__ void read(const Padded* padded, const Flags* flags, Padded* copy, int* out) {
  Padded own = *padded;
  *copy = own;
  *out = own.tag + own.value + flags->low + flags->high;
}

int main() {
  using Ints = Buffer<int>;
  branch<<<1, 1>>>(Buffer<bool>(1, kUncleared), Ints(1));
  index<<<1, 1>>>(Ints(1, kUncleared), Ints(1));
  throughShared<<<1, 32>>>(Buffer<float>(32, kUncleared), Buffer<float>(32));
  Ints copied(1);
  cudaMemcpy(copied, Ints(1, kUncleared), sizeof(int), cudaMemcpyDeviceToDevice);
  afterCopy<<<1, 1>>>(copied, Ints(1));
  accumulator<<<1, 1>>>(Buffer<float>(4), Buffer<float>(1), 4);
  localArray<<<1, 1>>>(Ints(1), 8);
  sharedBins<<<1, 32>>>(Ints(1));
  neverWritten<<<1, 32>>>(Ints(32));
  printed<<<1, 1>>>(Ints(1, kUncleared));

  int *untouched, *set;
  cudaMallocManaged(&untouched, sizeof(int));
  cudaMallocManaged(&set, sizeof(int));
  *set = 0;
  managed<<<1, 1>>>(untouched);
  increment<<<1, 1>>>(set);
  cudaFree(untouched);
  cudaFree(set);

  idleLanes<<<1, 32>>>(Ints(32), 20);
  Buffer<Padded> padded(2, kUncleared);
  Buffer<Flags> flags(1, kUncleared);
  fill<<<1, 1>>>(padded, flags);
  read<<<1, 1>>>(padded, flags, padded + 1, Ints(1));
}
