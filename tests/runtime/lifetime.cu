// The runtime works before main, and after it: in a static destructor and in an exit handler.
#include "probe.h"

__device__ int base = 40;
__global__ void add(int* p, int value) { *p = base + value; }

struct Global {
  int* p = nullptr;

  Global() {
    MUST(cudaMalloc(&p, sizeof *p));
    use("constructor", 1);
  }
  ~Global() {
    use("destructor", 5);
    MUST(cudaFree(p));
  }
  int use(const char* where, int value) const {
    add<<<1, 1, 0, cudaStreamPerThread>>>(p, value);
    MUST(cudaGetLastError());
    printf("%s: %d\n", where, fetch(p));
    return value;
  }
} global;

int main() {
  atexit([] { global.use("exit handler", 4); });
  add<<<1, 1>>>(global.p, global.use("argument of a launch", 2) + 1);
  printf("main: %d\n", fetch(global.p));
}
