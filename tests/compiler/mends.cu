// Habits that nvcc 13.0 accepts and that are mended from Clang's errors. Exits with 0 if all work.
#include <assert.h>

int onHost();

struct Counter {
  int value;
  __device__ Counter() : value(-1) {}
  __device__ int neverCalled() { return onHost(); }
};

struct Blank {
  int value;
  __device__ Blank() {}
};

template <typename T>
__device__ int neverInstantiated(T) {
  return onHost();
}

template <typename T>
__device__ int bits(T) {
  return 8 * sizeof(T);
}
template <>
int bits<bool>(bool) {
  return 1;
}
template int bits<short>(short);

__device__ double halve(int x) { return x / 2.0; }

__device__ int doubleTwelve(int x) {
  switch (x) {
    case 12: int doubled = 2 * x; return doubled;
    default: return -1;
  }
}

template <typename T>
__global__ void kernel(int* out, void* bytes) {
  __shared__ T first, second;
  if (threadIdx.x == 1) first.value = 3, second.value = 4;
  __syncthreads();
  if (threadIdx.x != 0) return;
  out[0] = first.value * second.value;
  out[1] = bits(true) + bits(short{});
  out[2] = (int)(out + 3) - (int)out;
  out[3] = doubleTwelve(out[0]);
  if (out > 0) *(int*)(bytes + 4 * sizeof(int)) = 5;
}

int main(int argc, char**) {
  int *device, count = argc + 4;
  int host[count] = {0}, grid[count][count] = {{0}};
  for (int i = 0; i < count; ++i) assert(host[i] == 0 && grid[i][i] == 0);

  cudaMalloc(&device, sizeof host);
  kernel<Counter><<<1, 2>>>(device, device);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  assert(host[0] == 12 && host[1] == 17 && host[2] == 12 && host[3] == 24 && host[4] == 5);

  void* cursor = host;
  cursor += sizeof(int);
  assert(cursor == host + 1);

  Blank blanks[2];
  static_assert(sizeof(decltype(halve(1))) == sizeof(double));
}
