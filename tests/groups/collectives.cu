// What each kind of group answers, and the order in which it combines values, as on a GPU.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cstdio>
#include <vector>

namespace cg = cooperative_groups;

constexpr int kThreads = 256, kMostRows = 64;

// A kernel writes one row of results, with its text, for each expression.
struct Table {
  unsigned values[kMostRows][kThreads];
  char labels[kMostRows][96];
  int rows;
};

struct Rows {
  Table* table;
  int next = 0;

  template <class T, size_t Length>
  __device__ void operator()(const char (&label)[Length], T value) {
    const unsigned thread = cg::this_thread_block().thread_rank();
    table->values[next][thread] = value;
    if (thread == 0) memcpy(table->labels[next], label, Length), table->rows = next + 1;
    ++next;
  }
};
#define ROW(...) rows(#__VA_ARGS__, __VA_ARGS__)

// Neither commutative nor associative, so its result shows the order of every step.
struct Ordered {
  __device__ unsigned operator()(unsigned a, unsigned b) const { return (a * 31 ^ a >> 7) + b * 5; }
};

struct Odd {
  char bytes[7];
};

__device__ unsigned input() {
  return (cg::this_thread_block().thread_rank() + 1) * 2654435761u >> 8;
}

template <class Group>
__device__ void anyGroup(Rows& rows, const Group& group) {
  const unsigned v = input();
  const float f = 1.0f / float(v % 1000 + 1);
  ROW(group.thread_rank() + 1000 * group.num_threads());
  ROW(group.meta_group_rank() + 1000 * group.meta_group_size());
  ROW(sizeof group.thread_rank() + 10 * sizeof group.size() + 100 * sizeof group.meta_group_rank());
  ROW(group.shfl(v, group.size() - 1));
  ROW(group.shfl(Odd{{1, 2, 3, 4, 5, 6, char(v % 100)}}, 0).bytes[6]);
  ROW(!!group.any(v % 50 == 0) + 2 * !!group.all(v % 50 != 0));
  ROW(cg::reduce(group, v, Ordered()));
  ROW(cg::reduce(group, int(v << 8), cg::less<int>()));
  ROW(cg::reduce(group, v, cg::bit_and<unsigned>()) + cg::reduce(group, v, cg::bit_or<unsigned>()));
  ROW(__float_as_uint(cg::reduce(group, f, cg::plus<float>())));
  ROW(cg::reduce(group, 1ull * v << 20, cg::greater<unsigned long long>()) >> 20);
  ROW(cg::inclusive_scan(group, v, Ordered()));
  ROW(cg::exclusive_scan(group, v, Ordered()));
  ROW(cg::exclusive_scan(group, v));
  ROW(cg::exclusive_scan(group, v, cg::greater<unsigned>()));
  ROW(__float_as_uint(cg::inclusive_scan(group, f)));
  ROW(__float_as_uint(cg::exclusive_scan(group, f)));
  ROW(cg::invoke_one_broadcast(group, [](unsigned x) { return x * 3; }, unsigned(group.size())));
}

template <class Group>
__device__ void groupInWarp(Rows& rows, const Group& group) {
  const unsigned v = input();
  int same;
  anyGroup(rows, group);
  const cg::thread_group erased = group;
  erased.sync();
  ROW(erased.thread_rank() + 1000 * erased.size());
  ROW(group.shfl_up(v, 3));
  ROW(group.shfl_down(v, 2));
  ROW(group.ballot(v % 3 == 0));
  ROW(group.match_any(v % 3));
  ROW(group.match_all(v % 40 == 0, same));
  ROW(same != 0);
  const auto labeled = cg::labeled_partition(group, int(v % 4));
  ROW(labeled.thread_rank() + 100 * labeled.size());
  ROW(labeled.meta_group_rank() + 100 * labeled.meta_group_size());
  const auto binary = cg::binary_partition(group, v % 7 == 0);
  ROW(binary.thread_rank() + 100 * binary.size());
  ROW(binary.meta_group_rank() + 100 * binary.meta_group_size());
}

template <unsigned Size>
__global__ void tiles(Table* table) {
  __shared__ cg::block_tile_memory<kThreads> memory;
  Rows rows{table};
  const auto tile = cg::tiled_partition<Size>(cg::this_thread_block(memory));
  if constexpr (Size <= 32) {
    groupInWarp(rows, tile);
    ROW(tile.shfl_xor(input(), Size / 2));
  } else {
    anyGroup(rows, tile);
  }
  const cg::thread_block_tile<Size / 2> half = cg::tiled_partition<Size / 2>(tile);
  ROW(half.meta_group_rank() + 1000 * half.meta_group_size());
  ROW(cg::reduce(half, input(), cg::plus<unsigned>()));
}

__global__ void coalesced(Table* table) {
  Rows rows{table};
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group group = cg::labeled_partition(warp, int(input() % 3));
  groupInWarp(rows, group);
  const cg::coalesced_group four = cg::tiled_partition(group, 4);
  ROW(four.thread_rank() + 100 * four.size());
  ROW(four.meta_group_rank() + 100 * four.meta_group_size());
  ROW(four.shfl(input(), 0));
}

__global__ void fullWarps(Table* table) {
  Rows rows{table};
  groupInWarp(rows, cg::coalesced_threads());
}

// The block is no multiple of the tiles.
__global__ void blocks(Table* table) {
  Rows rows{table};
  const cg::thread_block block = cg::this_thread_block();
  const cg::grid_group grid = cg::this_grid();
  ROW(block.thread_rank() + 1000 * cg::group_size(block));
  ROW(block.dim_threads().y + 10 * block.group_dim().z + 100 * block.thread_index().y);
  ROW(sizeof block.size() + 10 * sizeof grid.size() + 100 * sizeof grid.block_rank());
  ROW(grid.is_valid() + 10 * grid.dim_blocks().x + 100 * grid.block_index().x);
  const auto self = cg::this_thread();
  ROW(self.size() + 10 * self.meta_group_rank() + 10000 * self.meta_group_size());
  const auto tile = cg::tiled_partition<16>(block);
  ROW(tile.meta_group_rank() + 100 * tile.meta_group_size());
  const cg::thread_group sixteen = cg::tiled_partition(block, 16);
  ROW(sixteen.thread_rank() + 100 * sixteen.size());
  const cg::thread_group four = cg::tiled_partition(sixteen, 4);
  ROW(four.thread_rank() + 100 * four.size());

  __shared__ __align__(16) unsigned copy[kThreads];
  __shared__ char text[40];
  copy[block.thread_rank()] = 0;
  block.barrier_wait(block.barrier_arrive());
  cg::memcpy_async(block, copy, table->values[0], 20 * sizeof(unsigned));
  cg::memcpy_async(block, copy + 21, 9, table->values[1], 30);
  cg::memcpy_async(block, text + 1, table->labels[0], 17);
  cg::wait(block);
  ROW(copy[block.thread_rank()]);
  ROW(text[1 + block.thread_rank() % 17]);
}

void print(const char* title, void (*kernel)(Table*), dim3 block = dim3(8, 8, 4)) {
  std::vector<Table> table(1);
  Table* onDevice;
  cudaMalloc(&onDevice, sizeof(Table));
  cudaMemset(onDevice, 0, sizeof(Table));
  kernel<<<1, block>>>(onDevice);
  cudaMemcpy(table.data(), onDevice, sizeof(Table), cudaMemcpyDeviceToHost);
  printf("%s: %s\n", title, cudaGetErrorName(cudaGetLastError()));
  for (int row = 0; row < table[0].rows; ++row) {
    unsigned hash = 0;
    for (const unsigned value : table[0].values[row]) hash = (hash ^ value ^ hash >> 15) * 16777619;
    printf("%08x %s\n", hash, table[0].labels[row]);
  }
}

int main() {
  print("tiles of 4", tiles<4>);
  print("tiles of 32", tiles<32>);
  print("tiles of 128", tiles<128>);
  print("coalesced groups", coalesced);
  print("whole warps", fullWarps);
  print("blocks", blocks, dim3(7, 3, 2));
}
