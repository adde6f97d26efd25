// The C library's part in device code: the heap, copying, and the clock.
#include "expect.h"

struct Counter {
  int count = 41;
  __device__ int next() { return ++count; }
};

__global__ void heap(int bytes) {
  auto* from = static_cast<unsigned char*>(malloc(bytes));
  auto* to = new unsigned char[bytes + 1]();
  memset(from, threadIdx.x, bytes);
  EXPECT(memcpy(to, from, bytes) == to);
  EXPECT(to[0] == threadIdx.x && to[bytes - 1] == threadIdx.x && to[bytes] == 0);
  free(from);
  delete[] to;

  auto* counter = new Counter;
  EXPECT(counter->next() == 42);
  delete counter;
}

__global__ void clockAdvances() {
  const long long start = clock64();
  __nanosleep(2000);
  EXPECT(clock64() > start);
}

__global__ void absoluteValues(int lowest) {
  EXPECT(abs(lowest) == lowest && abs(lowest + 1) == INT_MAX && labs(lowest) == -long(lowest));
}

int main() {
  heap<<<2, 40>>>(37);
  clockAdvances<<<1, 1>>>();
  absoluteValues<<<1, 1>>>(INT_MIN);
  return exitStatus();
}
