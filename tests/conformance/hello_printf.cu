// Device printf: flags, widths, length modifiers, its return value (the argument count), and
// flushing at a sync.
#include <climits>

#include "conformance.h"

__global__ void formats(int i, long long big, float f, double d, float inf) {
  printf("hello from the device\n");
  printf("[%d] [%6d] [%-6d] [%06d] [%+d] [% d] [%i]\n", i, i, i, i, -i, -i, i);
  printf("[%u] [%x] [%#X] [%#o] [%hd] [%hu]\n", i, i, -i, -i, short(i * 1000), (unsigned short)i);
  printf("[%lld] [%llu] [%llx] [%ld] [%lu]\n", big, big, big, long(big), sizeof(double4_16a));
  printf("[%f] [%.2f] [%10.3f] [%e] [%G] [%a]\n", f, f, f, d, d, f);
  printf("[%f] [%f] [%g] [%.0f] [%.0f]\n", inf, -inf, -1 / inf, f - 0.625f, f + 0.375f);
  char word[6] = {'l', 'o', 'c', 'a', char('l' + i + 42), 0};
  printf("[%c] [%s] [%10s] [%-10s] [%.3s] [%s] 100%%\n", 'A' - i, "text", "right", "left",
         "truncate", word);
  int none = printf("no arguments\n");
  int three = printf("%d %f %s\n", 1, 2.0, "three");
  printf("returned %d and %d\n", none, three);
}

__global__ void inTurn() {
  for (int t = blockDim.x - 1; t >= 0; t -= 16) {
    if (threadIdx.x == t) printf("thread %d of %d\n", threadIdx.x, blockDim.x);
    __syncthreads();
  }
}

__global__ void everyone() { printf("same line from each thread\n"); }

int main() {
  printf("host first\n");
  formats<<<1, 1>>>(-42, LLONG_MIN + 5, 3.125f, 1.5e-300, INFINITY);
  CHECK(cudaDeviceSynchronize());
  printf("host between\n");
  inTurn<<<1, 65>>>();
  everyone<<<2, 2>>>();
  CHECK(cudaDeviceSynchronize());
  printf("host last\n");
}
