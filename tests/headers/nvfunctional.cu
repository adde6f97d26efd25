// nvstd::function holds functions and closures, in kernels and on the host.
#include <nvfunctional>

#include "expect.h"

__host__ __device__ int negate(int x) { return -x; }
__device__ int lane(int) { return threadIdx.x; }

__host__ __device__ void check(int step) {
  nvstd::function<int(int)> f, g = negate;
  EXPECT(f == nullptr && g(2) == -2);
  f = [step](int x) mutable { return x + step++; };
  swap(f, g);
  const nvstd::function<int(int)> copy = g;
  EXPECT(f(1) == -1 && g(1) == 1 + step && g(1) == 2 + step && copy(1) == 1 + step);
  f = nullptr;
  EXPECT(!f);
}

__global__ void kernel() {
  check(threadIdx.x);
  const nvstd::function<long(int)> deviceOnly = lane;
  EXPECT(deviceOnly(0) == threadIdx.x);
}

int main() {
  check(5);
  kernel<<<1, 40>>>();
  return exitStatus();
}
