// Codes, names and strings of errors that leave the context usable; peek keeps the last error and
// get clears it. CUDA 13.0 reports a bad launch shape as cudaErrorInvalidValue, not
// cudaErrorInvalidConfiguration.
#include "conformance.h"

__global__ void count(int* p) {
  if (threadIdx.x + blockIdx.x == 0) ++*p;
}

__global__ void __launch_bounds__(64) bounded(int* p) {
  if (threadIdx.x == 0) ++*p;
}

static void say(const char* label, cudaError_t e) {
  printf("%s: %d %s \"%s\"\n", label, int(e), cudaGetErrorName(e), cudaGetErrorString(e));
}

int main() {
  int *p = zeros<int>(64), onStack;
  void* q;
  say("start", cudaGetLastError());
  count<<<1, 1025>>>(p);
  say("1025 threads, peek", cudaPeekAtLastError());
  say("sync", cudaDeviceSynchronize());
  count<<<1, 1>>>(p);
  say("get after a good launch", cudaGetLastError());
  say("get again", cudaGetLastError());
  count<<<0, 1>>>(p);
  say("empty grid", cudaGetLastError());
  count<<<1, 0>>>(p);
  say("empty block", cudaGetLastError());
  count<<<1, dim3(1, 1, 65)>>>(p);
  say("block z 65", cudaGetLastError());
  count<<<1, dim3(32, 33)>>>(p);
  say("block 32x33", cudaGetLastError());
  count<<<dim3(1, 65536), 1>>>(p);
  say("grid y 65536", cudaGetLastError());
  count<<<1, 1, 48 * 1024 + 1>>>(p);
  say("shared memory above 48 KB", cudaGetLastError());
  say("opt in to 1 MB",
      cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  cudaGetLastError();
  bounded<<<1, 65>>>(p);
  say("above launch bounds", cudaGetLastError());
  say("allocate 1 PB", cudaMalloc(&q, 1ull << 50));
  say("last error", cudaGetLastError());
  q = p;
  say("allocate nothing", cudaMalloc(&q, 0));
  printf("null pointer: %d\n", q == nullptr);
  say("free null", cudaFree(nullptr));
  say("free a host pointer", cudaFree(&onStack));
  say("free an interior pointer", cudaFree(p + 1));
  CHECK(cudaMalloc(&q, 16));
  say("free", cudaFree(q));
  say("free twice", cudaFree(q));
  say("bad copy kind", cudaMemcpy(p, &onStack, 4, cudaMemcpyKind(7)));
  say("copy to null", cudaMemcpy(nullptr, &onStack, 4, cudaMemcpyHostToDevice));
  say("memset far past the end", cudaMemset(p, 0, 1ull << 32));
  say("device 999", cudaSetDevice(999));
  cudaGetLastError();
  show("launches that ran", p, 1);
  for (int code : {3, 9, 13, 35, 98, 100, 209, 400, 600, 701, 716, 719, 720, 801, 999, 12345})
    say("table", cudaError_t(code));
}
