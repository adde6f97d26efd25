// A kernel with an instruction that the CPU device lacks fails by name. Its neighbours still run.
#include <unistd.h>

#include <cstdio>
#include <cstring>

__global__ void exotic() { asm volatile("wgmma.fence.sync.aligned;"); }
__global__ void plain(int* out) { *out = 5; }

int main() {
  FILE* messages = tmpfile();
  dup2(fileno(messages), STDERR_FILENO);
  exotic<<<1, 1>>>();
  if (cudaGetLastError() != cudaErrorInvalidPtx) return 1;

  char message[300] = "";
  rewind(messages);
  fputs(fgets(message, sizeof message, messages), stdout);
  for (const char* part :
       {"kernel exotic", "PTX line ", "'wgmma.fence.sync.aligned' is not supported"}) {
    if (strstr(message, part) == nullptr) return 2;
  }

  int* out;
  cudaMallocHost(&out, sizeof(int));
  plain<<<1, 1>>>(out);
  return cudaDeviceSynchronize() == cudaSuccess && *out == 5 ? 0 : 3;
}
