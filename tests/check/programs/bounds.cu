// Accesses outside each kind of object, and ones that only look so.
#include "buffer.h"

__device__ int table[8];
__device__ int neighbour[8];
__constant__ float weights[4];

struct Window {
  int taps[3];
};

__global__ void global(int* out, int index) {
  out[index] = 1;  // <- out-of-bounds
}

__global__ void negative(int* out) {
  out[threadIdx.x] = threadIdx.x == 0 ? out[int(threadIdx.x) - 1] : 0;  // <- out-of-bounds
}

__global__ void variables(float* out, int index) {
  neighbour[0] = table[index];  // <- out-of-bounds
  *out = weights[index];        // <- out-of-bounds
}

__global__ void shared(int* out) {
  __shared__ int first[32];
  __shared__ int second[32];
  extern __shared__ int rest[];
  int t = threadIdx.x;
  first[t] = second[t] = t;
  rest[t] = t;  // <- out-of-bounds
  __syncthreads();
  int* chosen = out[0] == 0 ? second : first;
  __syncthreads();
  out[t] = chosen[t - 1];  // <- out-of-bounds
}

__device__ void put(int* array, int index) {
  array[index] = 1;  // <- out-of-bounds
}

// An optimiser would delete all of this.
__global__ void unusedLocal(int index) {
  int first[4];
  int second[4];
  put(second, 0);
  put(first, index);
}

__global__ void atomic(int* bins) {
  atomicAdd(&bins[threadIdx.x], 1);  // <- out-of-bounds
}

__global__ void null(int* nothing) {
  *nothing = 1;  // <- out-of-bounds
}

__global__ void heap(int index) {
  auto* block = static_cast<int*>(malloc(4 * sizeof(int)));
  int* next = new int[4];
  block[index] = 1;  // <- out-of-bounds
  free(block);
  block[0] = 2;  // <- use-after-free
  free(block);   // <- invalid-free
  delete[] next;
  *new int = 1;  // <- leak
}

__global__ void misaligned(char* bytes) {
  *reinterpret_cast<int*>(bytes + 2) = 1;                  // <- misaligned
  reinterpret_cast<float4*>(bytes + 8)[1] = {1, 2, 3, 4};  // <- misaligned
}

// An optimiser would let every lane load tile[t], and then choose.
__global__ void guardedLoad(int* out, int n) {
  __shared__ int tile[8];
  int t = threadIdx.x;
  if (t < n) tile[t] = t;
  __syncthreads();
  out[t] = t < n ? tile[t] : 0;
}

__global__ void fromEnd(const int* end, int* out, Window window) {
  int own[3] = {1, 2, 3};
  int sum = 0;
  for (int* each = own + 3; each != own;) sum += *--each;
  out[threadIdx.x] = end[-1 - int(threadIdx.x)] + window.taps[threadIdx.x % 3] + sum;
}

int main() {
  Buffer<int> small(31), large(1024);
  Buffer<float> floats(1);
  Buffer<char> bytes(64);
  global<<<1, 1>>>(small, 4096);
  negative<<<1, 8>>>(small);
  variables<<<1, 1>>>(floats, 8);
  shared<<<1, 32, 32>>>(large);
  unusedLocal<<<1, 1>>>(4);
  atomic<<<1, 32>>>(small);
  null<<<1, 1>>>(nullptr);
  heap<<<1, 1>>>(4);
  misaligned<<<1, 1>>>(bytes);
  guardedLoad<<<1, 32>>>(large, 8);
  fromEnd<<<1, 31>>>(small + 31, large, {});
}
