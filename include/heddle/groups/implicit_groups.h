// The groups that every launch has, block and grid, and thread_group, which stands for any group.
#pragma once
#pragma clang system_header

#include "barriers.h"

namespace cooperative_groups {
namespace __v1 {

// A group is a few numbers that are constants or built-in variables, so it vanishes on inlining.
class thread_group {
 public:
  enum class __Kind { __lanes, __warps, __block, __grid };

  __HEDDLE_DEVICE thread_group(__Kind __kind, unsigned long long __rank, unsigned long long __size,
                               unsigned __mask = 0xffffffff)
      : __rank_(__rank), __size_(__size), __mask_(__mask), __kind_(__kind) {}

  __HEDDLE_DEVICE unsigned long long thread_rank() const { return __rank_; }
  __HEDDLE_DEVICE unsigned long long num_threads() const { return __size_; }
  __HEDDLE_DEVICE unsigned long long size() const { return __size_; }

  __HEDDLE_DEVICE void sync() const {
    switch (__kind_) {
      case __Kind::__lanes: return __syncwarp(__mask_);
      case __Kind::__warps: return __heddle::__syncWideTile(__size_ / 32);
      case __Kind::__block: return __syncthreads();
      case __Kind::__grid: return __heddle::__awaitGrid(__heddle::__arriveAtGrid());
    }
  }

  // The members that are in the caller's warp.
  __HEDDLE_DEVICE unsigned __members() const { return __mask_; }
  __HEDDLE_DEVICE bool __isWithinWarp() const { return __kind_ == __Kind::__lanes; }

 private:
  unsigned long long __rank_;
  unsigned long long __size_;
  unsigned __mask_;
  __Kind __kind_;
};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  __HEDDLE_DEVICE thread_block() : thread_group(__Kind::__block, thread_rank(), size()) {}

  static __HEDDLE_DEVICE unsigned thread_rank() { return __heddle::__rankInBlock(); }
  static __HEDDLE_DEVICE unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static __HEDDLE_DEVICE unsigned size() { return num_threads(); }
  static __HEDDLE_DEVICE dim3 group_index() { return blockIdx; }
  static __HEDDLE_DEVICE dim3 thread_index() { return threadIdx; }
  static __HEDDLE_DEVICE dim3 dim_threads() { return blockDim; }
  static __HEDDLE_DEVICE dim3 group_dim() { return blockDim; }

  static __HEDDLE_DEVICE void sync() { __syncthreads(); }
  // Every arrival is followed by a wait, so the wait can be the whole barrier.
  __HEDDLE_DEVICE arrival_token barrier_arrive() const { return {}; }
  __HEDDLE_DEVICE void barrier_wait(arrival_token&&) const { sync(); }
};

class grid_group : public thread_group {
 public:
  typedef unsigned arrival_token;

  __HEDDLE_DEVICE grid_group() : thread_group(__Kind::__grid, thread_rank(), size()) {}

  // Whether the launch was cooperative. If not, synchronising is a fault.
  __HEDDLE_DEVICE bool is_valid() const { return __heddle::__gridWorkspace() != nullptr; }

  static __HEDDLE_DEVICE unsigned long long block_rank() { return __heddle::__blockInGrid(); }
  static __HEDDLE_DEVICE unsigned long long num_blocks() { return __heddle::__blocksOfGrid(); }
  static __HEDDLE_DEVICE unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static __HEDDLE_DEVICE unsigned long long num_threads() {
    return num_blocks() * thread_block::size();
  }
  static __HEDDLE_DEVICE unsigned long long size() { return num_threads(); }
  static __HEDDLE_DEVICE dim3 block_index() { return blockIdx; }
  static __HEDDLE_DEVICE dim3 dim_blocks() { return gridDim; }
  static __HEDDLE_DEVICE dim3 group_dim() { return gridDim; }
  static __HEDDLE_DEVICE dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
  static __HEDDLE_DEVICE dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }

  __HEDDLE_DEVICE void sync() const { barrier_wait(barrier_arrive()); }
  __HEDDLE_DEVICE arrival_token barrier_arrive() const { return __heddle::__arriveAtGrid(); }
  __HEDDLE_DEVICE void barrier_wait(arrival_token&& __token) const {
    __heddle::__awaitGrid(__token);
  }
};

// Tiles of several warps bring their own shared memory, so this holds nothing.
template <unsigned _MaxBlockSize = 1024>
struct block_tile_memory {};

__HEDDLE_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned _MaxBlockSize>
__HEDDLE_DEVICE thread_block this_thread_block(block_tile_memory<_MaxBlockSize>&) {
  return {};
}
__HEDDLE_DEVICE grid_group this_grid() { return {}; }

template <class _Group>
__HEDDLE_DEVICE void sync(const _Group& __group) {
  __group.sync();
}
template <class _Group>
__HEDDLE_DEVICE void synchronize(const _Group& __group) {
  __group.sync();
}
template <class _Group>
__HEDDLE_DEVICE auto thread_rank(const _Group& __group) -> decltype(__group.thread_rank()) {
  return __group.thread_rank();
}
template <class _Group>
__HEDDLE_DEVICE auto group_size(const _Group& __group) -> decltype(__group.size()) {
  return __group.size();
}

#define __HEDDLE_REFUSED_GROUP(Group, function, feature)                            \
  class __attribute__((__unavailable__("Heddle does not support " feature))) Group; \
  __device__ thread_group function()                                                \
      __attribute__((__unavailable__("Heddle does not support " feature)));
__HEDDLE_REFUSED_GROUP(cluster_group, this_cluster, "thread block clusters")
__HEDDLE_REFUSED_GROUP(multi_grid_group, this_multi_grid, "multi-device grids")
#undef __HEDDLE_REFUSED_GROUP

}  // namespace __v1
using namespace __v1;
}  // namespace cooperative_groups
