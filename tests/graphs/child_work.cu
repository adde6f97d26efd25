// What kernels can queue, and from where: copies and fills, other files, and virtual functions.
#include <algorithm>
#include <cstring>

#include "graphs.h"

constexpr int kBytes = 256;

// The source is on the device's heap, which the host's copies can't reach.
__global__ void transfers(unsigned char* result) {
  unsigned char* bytes;
  cudaMalloc(&bytes, kBytes);
  cudaMemsetAsync(bytes, 1, kBytes);
  cudaMemset2DAsync(bytes + 1, 16, 7, 3, 4);
  cudaMemcpyAsync(bytes + 65, bytes, 21, cudaMemcpyDeviceToDevice);
  cudaMemcpy2DAsync(bytes + 128, 8, bytes, 16, 4, 4, cudaMemcpyDeviceToDevice);
  cudaMemset3DAsync({bytes + 192, 8, 8, 4}, 9, {2, 3, 2});
  cudaMemcpyAsync(result, bytes, kBytes, cudaMemcpyDeviceToDevice, cudaStreamTailLaunch);
}

static void checkTransfers() {
  unsigned char wanted[kBytes], found[kBytes];
  memset(wanted, 1, kBytes);
  for (int row = 0; row < 4; ++row) memset(wanted + 1 + 16 * row, 7, 3);
  memcpy(wanted + 65, wanted, 21);
  for (int row = 0; row < 4; ++row) memcpy(wanted + 128 + 8 * row, wanted + 16 * row, 4);
  for (int row : {0, 1, 2, 4, 5, 6}) memset(wanted + 192 + 8 * row, 9, 2);
  auto* result = reinterpret_cast<unsigned char*>(newNumber(kBytes));
  transfers<<<1, 1>>>(result);
  MUST(cudaMemcpy(found, result, kBytes, cudaMemcpyDeviceToHost));
  CHECK(std::equal(found, found + kBytes, wanted));
}

__global__ void addHundred(int* number);
__device__ void launchLibraryMark(int* number);
static __global__ void mark(int* number) { *number += 1; }

__global__ void acrossFiles(int* number) {
  mark<<<1, 1>>>(number);
  launchLibraryMark(number);
  addHundred<<<1, 1>>>(number);
}

struct Task {
  __device__ __noinline__ Task() {}  // It keeps the table with the pure function alive.
  __device__ virtual void start(int* number) const = 0;
};

template <int kDigit>
struct AppendTask : Task {
  __device__ void start(int* number) const override { append<<<1, 1>>>(number, kDigit); }
};

__global__ void makeTasks(Task** tasks) {
  tasks[0] = new AppendTask<4>;
  tasks[1] = new AppendTask<2>;
}

// Nothing but the call through a pointer says that this kernel launches.
__global__ void startTasks(Task** tasks, int* number) {
  for (int i = 0; i < 2; ++i) tasks[i]->start(number);
}

__global__ void increment(int* number) { atomicAdd(number, 1); }

__global__ void fanOut(int* number) { increment<<<2, 3, 0, cudaStreamFireAndForget>>>(number); }

__host__ __device__ void launchAnywhere(int* number) { fanOut<<<3, 50>>>(number); }

__global__ void grandparent(int* number) { launchAnywhere(number); }

int main() {
  checkTransfers();
  int* number = newNumber();
  acrossFiles<<<1, 1>>>(number);
  CHECK(take(number) == 111);
  auto** tasks = reinterpret_cast<Task**>(newNumber(4));
  makeTasks<<<1, 1>>>(tasks);
  startTasks<<<1, 1>>>(tasks, number);
  CHECK(take(number) == 42);

  // Each host thread's grids have a queue of their own.
  std::thread other([=] { grandparent<<<1, 2>>>(number); });
  launchAnywhere(number);
  other.join();
  CHECK(take(number) == 3 * (3 * 50) * (2 * 3));
}
