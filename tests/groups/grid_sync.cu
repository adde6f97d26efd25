// Each cooperative launch has a barrier of its own, whatever runs beside it or ran before it.
#include <cooperative_groups.h>

#include "../headers/expect.h"

namespace cg = cooperative_groups;

// In each round every block adds one, so after the barrier all must see the whole round.
__global__ void count(int* counter, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  const cg::thread_group erased = grid;
  for (int round = 1; round <= rounds; ++round) {
    cg::invoke_one(cg::this_thread_block(), [&] { atomicAdd(counter, 1); });
    auto token = grid.barrier_arrive();
    const int expected = round * grid.num_blocks();
    grid.barrier_wait(std::move(token));
    EXPECT(*counter == expected);
    erased.sync();
  }
}

cudaError_t launch(dim3 grid, int rounds, cudaStream_t stream) {
  int* counter;
  cudaMallocAsync(&counter, sizeof(int), stream);
  cudaMemsetAsync(counter, 0, sizeof(int), stream);
  void* arguments[] = {&counter, &rounds};
  return cudaLaunchCooperativeKernel(count, grid, dim3(20, 2), arguments, 0, stream);
}

// Synchronising after an ordinary launch is a fault.
void faultAndReset() {
  int* counter;
  cudaMalloc(&counter, sizeof(int));
  count<<<2, dim3(20, 2)>>>(counter, 1);
  EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
  cudaDeviceReset();
  cudaGetLastError();
}

// A GPU may stay unavailable to a process after a fault, so that part needs an argument.
int main(int argumentCount, char**) {
  if (argumentCount > 1) faultAndReset();
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  EXPECT(launch(dim3(3, 2, 2), 200, streams[0]) == cudaSuccess);
  EXPECT(launch(7, 301, streams[1]) == cudaSuccess);
  EXPECT(launch(1, 3, streams[0]) == cudaSuccess);
  EXPECT(launch(300, 3, streams[0]) == cudaSuccess);
  return exitStatus();
}
