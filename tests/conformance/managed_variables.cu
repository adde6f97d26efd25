// __managed__ variables: static initialisers seen from both sides, host writes between launches,
// and their addresses.
#include "conformance.h"

__managed__ int total = 5;
__device__ __managed__ int squares[40];
__managed__ double scale = 0.5;

__global__ void accumulate(int add) {
  int t = threadIdx.x;
  squares[t] += t * t + add;
  atomicAdd(&total, int(squares[t] * scale));
}

__global__ void negate(int* p) { p[threadIdx.x] = -p[threadIdx.x]; }

int main() {
  printf("initial: %d %d %g\n", total, squares[39], scale);
  accumulate<<<1, 40>>>(1);
  CHECK(cudaDeviceSynchronize());
  printf("first: %d %d\n", total, squares[39]);
  scale = 2;
  total = -1000;
  squares[0] = 77;
  accumulate<<<1, 33>>>(-3);
  CHECK(cudaDeviceSynchronize());
  printf("second: %d %d %d %d\n", total, squares[0], squares[32], squares[33]);
  negate<<<1, 2>>>(&squares[31]);
  negate<<<1, 1>>>(&total);
  CHECK(cudaDeviceSynchronize());
  printf("through pointers: %d %d %d %d\n", total, squares[30], squares[31], squares[32]);
}
