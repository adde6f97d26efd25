// The functions that cut a group into smaller ones, or pick one of its threads.
#pragma once
#pragma clang system_header

#include "explicit_groups.h"

namespace cooperative_groups {
namespace __v1 {

__HEDDLE_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

__HEDDLE_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }

template <unsigned _Size>
__HEDDLE_DEVICE thread_block_tile<_Size, thread_block> tiled_partition(
    const thread_block& __block) {
  if (_Size > 32) __heddle::__prepareWideTiles();
  return {__block.thread_rank() / _Size, (__block.size() + _Size - 1) / _Size};
}

template <unsigned _Size, unsigned _ParentSize, class _Grandparent>
__HEDDLE_DEVICE thread_block_tile<_Size, thread_block_tile<_ParentSize, _Grandparent>>
tiled_partition(const thread_block_tile<_ParentSize, _Grandparent>& __tile) {
  static_assert(_Size <= _ParentSize, "a tile can't be larger than the tile that it is cut from");
  return {__tile.thread_rank() / _Size, _ParentSize / _Size};
}

// The lanes of the caller's tile. The last tile is short if `__size` does not divide the parent.
__HEDDLE_DEVICE unsigned __lanesOfTile(const thread_group& __parent, unsigned __size) {
  if (__size - 1 >= 32 || (__size & (__size - 1)) != 0) __trap();
  const bool __inWarp = __parent.__isWithinWarp();
  const unsigned __rank = __inWarp ? __parent.thread_rank() : thread_block::thread_rank();
  const unsigned __total = __inWarp ? __parent.size() : thread_block::size();
  const unsigned __first = __rank & -__size;
  const unsigned __count = min(__size, __total - __first);
  if (!__inWarp) return ~0u >> (32 - __count) << __first % 32;
  const unsigned __lanes = __parent.__members();
  return __lanes & ~0u << __fns(__lanes, 0, __first + 1) &
         ~0u >> (31 - __fns(__lanes, 0, __first + __count));
}

// A size that is not a power of two up to 32 is a fault.
__HEDDLE_DEVICE thread_group tiled_partition(const thread_group& __parent, unsigned __size) {
  const unsigned __lanes = __lanesOfTile(__parent, __size);
  const unsigned __rank =
      __parent.__isWithinWarp() ? __parent.thread_rank() : thread_block::thread_rank();
  return {thread_group::__Kind::__lanes, __rank & (__size - 1), unsigned(__popc(__lanes)), __lanes};
}

__HEDDLE_DEVICE coalesced_group tiled_partition(const coalesced_group& __parent, unsigned __size) {
  return coalesced_group(__lanesOfTile(__parent, __size), __parent.thread_rank() / __size,
                         (__parent.size() + __size - 1) / __size);
}

template <class _Tp>
__HEDDLE_DEVICE _Tp __labelBits(_Tp __label) {
  return __label;
}
template <class _Tp>
__HEDDLE_DEVICE unsigned long long __labelBits(_Tp* __label) {
  return reinterpret_cast<unsigned long long>(__label);
}

// The parts are numbered in the order of their first threads.
template <class _Group, class _Label>
__HEDDLE_DEVICE coalesced_group labeled_partition(const __Votes<_Group>& __parent, _Label __label) {
  const unsigned __lanes = __match_any_sync(__parent.__members(), __labelBits(__label));
  const unsigned __leader = __ffs(__lanes) - 1;
  const unsigned __leaders =
      __ballot_sync(__parent.__members(), __leader == __heddle::__laneInWarp());
  return coalesced_group(__lanes, __popc(__leaders & ((1u << __leader) - 1)), __popc(__leaders));
}

template <class _Group>
__HEDDLE_DEVICE coalesced_group binary_partition(const __Votes<_Group>& __parent,
                                                 bool __predicate) {
  const unsigned __chosen = __ballot_sync(__parent.__members(), __predicate);
  const unsigned __others = __ballot_sync(__parent.__members(), !__predicate);
  const bool __splits = __chosen != 0 && __others != 0;
  return coalesced_group(__predicate ? __chosen : __others, __splits && __predicate, 1 + __splits);
}

template <class _Group, class _Function, class... _Arguments>
__HEDDLE_DEVICE void invoke_one(const _Group& __group, _Function&& __function,
                                _Arguments&&... __arguments) {
  if (__group.thread_rank() == 0) __function(static_cast<_Arguments&&>(__arguments)...);
}

template <class _Group, class _Function, class... _Arguments>
__HEDDLE_DEVICE auto invoke_one_broadcast(const _Group& __group, _Function&& __function,
                                          _Arguments&&... __arguments)
    -> __decay(decltype(__function(static_cast<_Arguments&&>(__arguments)...))) {
  typedef __decay(decltype(__function(static_cast<_Arguments&&>(__arguments)...))) _Result;
  // The result's type need not have a default constructor.
  struct _Bytes {
    unsigned char __bytes[sizeof(_Result)];
  } __result = {};
  if (__group.thread_rank() == 0) {
    __result = __builtin_bit_cast(_Bytes, __function(static_cast<_Arguments&&>(__arguments)...));
  }
  return __builtin_bit_cast(_Result, __group.shfl(__result, 0));
}

// CUDA 11 had tiles of several warps here.
namespace experimental {
template <unsigned _ExchangedBytes = 8, unsigned _MaxBlockSize = 1024>
using block_tile_memory = __v1::block_tile_memory<_MaxBlockSize>;
using __v1::this_thread_block;
using __v1::tiled_partition;
}  // namespace experimental

}  // namespace __v1
}  // namespace cooperative_groups
