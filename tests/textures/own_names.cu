// Since CUDA 12 a program may have a `texture` and a `surface` of its own.
#include "../runtime/probe.h"

class texture {
 public:
  __host__ __device__ int shade() const { return 3; }
};

enum { surface = 4 };

__global__ void shade(texture material, int* result) { *result = material.shade() * surface; }

int main() {
  int* result;
  MUST(cudaMalloc(&result, sizeof(int)));
  shade<<<1, 1>>>(texture(), result);
  CHECK(fetch(result) == 12);
}
