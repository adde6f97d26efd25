// The optional headers work together in C++11, whatever short macros a program has.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <mma.h>
#include <nvToolsExt.h>

#include <nvfunctional>

#include "expect.h"

using namespace nvcuda;
namespace cg = cooperative_groups;

__global__ void kernel() {
  __shared__ cg::experimental::block_tile_memory<4, 64> memory;
  __shared__ __align__(32) half ones[256], product[256];
  const cg::thread_block block = cg::experimental::this_thread_block(memory);
  const cg::thread_block_tile<64> tile = cg::experimental::tiled_partition<64>(block);
  for (int i = tile.thread_rank(); i < 256; i += tile.size()) ones[i] = 1;
  sync(tile);
  if (tile.thread_rank() < 32) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, half> sum;
    wmma::load_matrix_sync(left, ones, 16);
    wmma::fill_fragment(right, 0.5f);
    wmma::fill_fragment(sum, 0);
    wmma::mma_sync(sum, left, right, sum);
    wmma::store_matrix_sync(product, sum, 16, wmma::mem_row_major);
  }
  sync(tile);
  EXPECT(int(cg::reduce(tile, product[tile.thread_rank()], cg::plus<half>())) == 512);
  EXPECT(cg::exclusive_scan(cg::coalesced_threads(), 0.0) == 0);
}

int main() {
  kernel<<<1, 64>>>();
  return exitStatus();
}
