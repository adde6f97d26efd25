// Every block runs once, however wrong the device's estimate of a launch's time is. Registered
// memory is reached directly and through a stored pointer. Output comes in block order, at exit
// too.

#include <initializer_list>
#include <vector>

#include "program.h"

__host__ __device__ unsigned scramble(unsigned value, int steps) {
  for (int i = 0; i < steps; ++i) value = (value ^ value >> 7) * 2654435761u + 1;
  return value;
}

__global__ void visit(unsigned* sums, int steps) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  sums[block] += scramble(block + 1, steps);
}

__global__ void increment(int* value) { ++*value; }

__global__ void incrementIndirectly(int** pointer) { ++**pointer; }

__global__ void announce() {
  if (blockIdx.x % 100 == 0) printf("block %d\n", blockIdx.x);
}

void testEstimates() {
  constexpr unsigned kMostBlocks = 5000;
  unsigned* sums = mappedZeros<unsigned>(kMostBlocks);
  std::vector<unsigned> expected(kMostBlocks);
  const auto launch = [&](dim3 grid, int steps) {
    visit<<<grid, 1>>>(sums, steps);
    for (unsigned i = 0; i < grid.x * grid.y * grid.z; ++i) expected[i] += scramble(i + 1, steps);
  };
  for (const dim3 grid : {dim3(1), dim3(7), dim3(1, 50), dim3(3, 5, 7), dim3(kMostBlocks)}) {
    for (int i = 0; i < 100; ++i) launch(grid, 0);
    launch(grid, 2000000 / (grid.x * grid.y * grid.z));
    launch(grid, 1);
  }
  CHECK(cudaDeviceSynchronize());
  EXPECT(std::vector<unsigned>(sums, sums + kMostBlocks) == expected);
}

void testRegisteredMemory() {
  std::vector<int> values(5000);
  int** pointer = mappedZeros<int*>(1);
  int* pinned = mappedZeros<int>(1);
  *pointer = &values[4999];
  CHECK(cudaHostRegister(values.data(), values.size() * sizeof(int), cudaHostRegisterMapped));
  increment<<<1, 1>>>(pinned);
  increment<<<1, 1>>>(&values[7]);
  incrementIndirectly<<<1, 1>>>(pointer);
  CHECK(cudaDeviceSynchronize());
  EXPECT(*pinned == 1 && values[7] == 1 && values[4999] == 1);
  CHECK(cudaHostUnregister(values.data()));
}

int main() {
  testEstimates();
  testRegisteredMemory();
  announce<<<500, 1>>>();
}
