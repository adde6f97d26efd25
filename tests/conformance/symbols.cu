// __device__ and __constant__ variables: initialisers, offsets, addresses, sizes, persistence, a
// separate host shadow.
#include "conformance.h"

struct Params {
  int scale;
  float bias[3];
};

__device__ int counter = 40;
__device__ int data[8] = {1, 2, 3};
__device__ int* pointer = &data[2];
__constant__ Params params = {3, {0.5f, 1.5f, 2.5f}};
__constant__ unsigned char lookup[60000];
template <class T>
__device__ T perType = T(7);

namespace inner {
static __device__ double zeroed[2];
}

constexpr int hostConstant = 11;

__device__ int nextTicket() {
  static int ticket = 100;
  return ticket++;
}

__global__ void step(float* out) {
  counter += 2;
  *pointer += params.scale;
  perType<short> += 1;
  out[0] = counter;
  out[1] = params.bias[counter % 3];
  out[2] = nextTicket();
  out[3] = inner::zeroed[1] + hostConstant;
  out[4] = perType<short> + perType<float>;
}

__global__ void gather(int* out) { out[threadIdx.x] = lookup[threadIdx.x * 599]; }

int main() {
  randomState = 3749924229u;
  float* out = zeros<float>(5);
  step<<<1, 1>>>(out);
  show("first", out, 5);
  float bias = -8;
  CHECK(cudaMemcpyToSymbol(params, &bias, sizeof bias, 12));
  short s = 1000;
  CHECK(cudaMemcpyToSymbolAsync(perType<short>, &s, sizeof s));
  step<<<1, 1>>>(out);
  show("second", out, 5);
  int* address;
  size_t size;
  CHECK(cudaGetSymbolAddress((void**)&address, data));
  CHECK(cudaGetSymbolSize(&size, data));
  printf("size %zu\n", size);
  CHECK(cudaMemset(address + 6, 1, 4));
  CHECK(cudaMemcpyToSymbol(data, address, 8, 16, cudaMemcpyDeviceToDevice));
  show("data", address, 8);
  int two[2];
  CHECK(cudaMemcpyFromSymbol(two, data, sizeof two, 4));
  printf("from offset 4: %d %d\n", two[0], two[1]);
  CHECK(cudaMemcpyToSymbol(lookup, randoms<unsigned char>(60000, 0, 255).data(), 60000));
  int* g = zeros<int>(100);
  gather<<<1, 100>>>(g);
  digest("lookup", g, 100);
  static int notASymbol;
  REPORT("past the end", cudaMemcpyToSymbol(data, two, 8, 28));
  REPORT("not a symbol", cudaMemcpyToSymbol(notASymbol, two, 4));
  REPORT("by name", cudaMemcpyToSymbol("counter", two, 4));
}
