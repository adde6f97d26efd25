// A failed device assert stops the kernel, writes to stderr only, leaves the host running and is
// sticky.
#include <cassert>

#include "conformance.h"

__global__ void check(const int* in, int limit) {
  int v = in[threadIdx.x];
  assert(v < limit);
}

int main() {
  vector<int> host(40, 1);
  host[37] = 50;
  int* in = upload(host);
  check<<<1, 40>>>(in, 100);
  REPORT("passing", cudaDeviceSynchronize());
  check<<<1, 40>>>(in, 10);
  cudaError_t e = cudaDeviceSynchronize();
  printf("failing: %d %s \"%s\"\n", int(e), cudaGetErrorName(e), cudaGetErrorString(e));
  REPORT("memcpy", cudaMemcpy(host.data(), in, 4, cudaMemcpyDeviceToHost));
  REPORT("sync again", cudaDeviceSynchronize());
  printf("host still running\n");
}
