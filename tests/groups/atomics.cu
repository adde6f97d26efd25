// The reductions and scans that update a cuda::atomic.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda/atomic>

#include "../headers/expect.h"

namespace cg = cooperative_groups;

template <unsigned Size>
__global__ void update() {
  __shared__ int sum, least, product, stored, plain, inclusive, exclusive, taken[128];
  using Atomic = cuda::atomic_ref<int, cuda::thread_scope_block>;
  const cg::thread_block block = cg::this_thread_block();
  const int rank = block.thread_rank();
  sum = least = inclusive = exclusive = 1000, product = 1, taken[rank] = 0;
  const auto tile = cg::tiled_partition<Size>(block);
  block.sync();

  Atomic sumRef(sum), leastRef(least), productRef(product), storedRef(stored);
  Atomic inclusiveRef(inclusive), exclusiveRef(exclusive);
  cg::reduce_update_async(tile, sumRef, +rank, cg::plus<int>());
  cg::reduce_update_async(tile, leastRef, rank - 5, cg::less<int>());
  cg::reduce_update_async(tile, productRef, 1 + (rank % 16 == 3),
                          [](int a, int b) { return a * b; });
  if (tile.meta_group_rank() == 1) {
    cg::reduce_store_async(tile, storedRef, +rank, cg::greater<int>());
    cg::reduce_store_async(tile, &plain, 2, cg::plus<int>());
  }
  ++taken[cg::exclusive_scan_update(tile, exclusiveRef, 1) - 1000];
  block.sync();
  ++taken[cg::inclusive_scan_update(tile, inclusiveRef, 1) - 1001];
  block.sync();
  EXPECT(sum == 1000 + 127 * 64 && least == -5 && product == 256);
  EXPECT(stored == 2 * Size - 1 && plain == 2 * Size);
  EXPECT(taken[rank] == 2 && inclusive == 1128 && exclusive == 1128);
}

int main() {
  update<8><<<1, 128>>>();
  update<64><<<1, 128>>>();
  return exitStatus();
}
