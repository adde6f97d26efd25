// The groups whose members can exchange values: coalesced groups, and tiles of up to 512 threads.
//
// Within a warp each operation is the warp intrinsic with the group's mask, and has no branch or
// loop that the intrinsic would not have. Wider tiles pass values through shared memory.
#pragma once
#pragma clang system_header

#include "implicit_groups.h"

namespace __heddle {

// A value of any trivially copyable type, as the words that an instruction can move.
template <class _Tp>
struct Words {
  unsigned __words[(sizeof(_Tp) + 3) / 4];
};

template <class _Tp, class _Move>
__HEDDLE_DEVICE _Tp __moveWords(_Tp __value, _Move __move) {
  static_assert(__is_trivially_copyable(_Tp), "a group can exchange only trivially copyable types");
  Words<_Tp> __copy = {};
  __builtin_memcpy(&__copy, &__value, sizeof __value);
#pragma unroll
  for (unsigned& __word : __copy.__words) __word = __move(__word);
  __builtin_memcpy(static_cast<void*>(&__value), &__copy, sizeof __value);
  return __value;
}

// Moves the bits of `__lanes` that belong to members down to their ranks. Each step takes out
// gaps twice as wide as the last, as in the "compress" of Warren's Hacker's Delight.
__HEDDLE_DEVICE unsigned __lanesToRanks(unsigned __lanes, unsigned __members) {
  __lanes &= __members;
  unsigned __gaps = ~__members << 1;
#pragma unroll
  for (unsigned __step = 1; __step < 32; __step *= 2) {
    unsigned __odd = __gaps;
#pragma unroll
    for (unsigned __span = 1; __span < 32; __span *= 2) __odd ^= __odd << __span;
    const unsigned __moving = __odd & __members;
    __members = (__members ^ __moving) | __moving >> __step;
    __lanes = (__lanes & ~__moving) | (__lanes & __moving) >> __step;
    __gaps &= ~__odd;
  }
  return __lanes;
}

}  // namespace __heddle

namespace cooperative_groups {
namespace __v1 {

// A group that may be one of several into which another was cut.
class __Part : public thread_group {
 public:
  __HEDDLE_DEVICE __Part(const thread_group& __group, unsigned __index, unsigned __parts)
      : thread_group(__group), __index_(__index), __parts_(__parts) {}

  __HEDDLE_DEVICE unsigned meta_group_rank() const { return __index_; }
  __HEDDLE_DEVICE unsigned meta_group_size() const { return __parts_; }

 private:
  unsigned __index_;
  unsigned __parts_;
};

// The votes of a group within one warp. `_Group` says how its lanes map to ranks.
template <class _Group>
class __Votes : public __Part {
 public:
  using __Part::__Part;

  __HEDDLE_DEVICE int any(int __predicate) const { return __any_sync(__members(), __predicate); }
  __HEDDLE_DEVICE int all(int __predicate) const { return __all_sync(__members(), __predicate); }
  __HEDDLE_DEVICE unsigned ballot(int __predicate) const {
    return _Group::__ranksOf(__ballot_sync(__members(), __predicate), __members());
  }
  template <class _Tp>
  __HEDDLE_DEVICE unsigned match_any(_Tp __value) const {
    return _Group::__ranksOf(__match_any_sync(__members(), __value), __members());
  }
  template <class _Tp>
  __HEDDLE_DEVICE unsigned match_all(_Tp __value, int& __same) const {
    return _Group::__ranksOf(__match_all_sync(__members(), __value, &__same), __members());
  }
};

class coalesced_group : public __Votes<coalesced_group> {
 public:
  __HEDDLE_DEVICE explicit coalesced_group(unsigned __mask, unsigned __index = 0,
                                           unsigned __parts = 1)
      : __Votes({__Kind::__lanes, unsigned(__popc(__mask & __nvvm_read_ptx_sreg_lanemask_lt())),
                 unsigned(__popc(__mask)), __mask},
                __index, __parts) {}

  __HEDDLE_DEVICE unsigned thread_rank() const { return thread_group::thread_rank(); }
  __HEDDLE_DEVICE unsigned num_threads() const { return thread_group::size(); }
  __HEDDLE_DEVICE unsigned size() const { return num_threads(); }
  __HEDDLE_DEVICE void sync() const { __syncwarp(__members()); }

  template <class _Tp>
  __HEDDLE_DEVICE _Tp shfl(_Tp __value, unsigned __rank) const {
    // Finding the nth bit is many instructions, and most shuffles read the leader.
    const bool __readsLeader = __builtin_constant_p(__rank) && __rank == 0;
    return __fromLane(__value,
                      __readsLeader ? __ffs(__members()) - 1 : __fns(__members(), 0, __rank + 1));
  }
  template <class _Tp>
  __HEDDLE_DEVICE _Tp shfl_up(_Tp __value, unsigned __delta) const {
    return shfl(__value, thread_rank() - (__delta <= thread_rank() ? __delta : 0));
  }
  template <class _Tp>
  __HEDDLE_DEVICE _Tp shfl_down(_Tp __value, unsigned __delta) const {
    return shfl(__value, thread_rank() + (__delta < size() - thread_rank() ? __delta : 0));
  }

  template <class _Tp>
  __HEDDLE_DEVICE _Tp __fromLane(_Tp __value, int __lane) const {
    return __heddle::__moveWords(
        __value, [&](unsigned __word) { return __shfl_sync(__members(), __word, __lane); });
  }
  // The first member has none, and gets its own.
  __HEDDLE_DEVICE int __previousLane() const {
    const unsigned __below = __members() & __nvvm_read_ptx_sreg_lanemask_lt();
    return __below == 0 ? __heddle::__laneInWarp() : 31 - __clz(__below);
  }

  static __HEDDLE_DEVICE unsigned __ranksOf(unsigned __lanes, unsigned __mask) {
    return __heddle::__lanesToRanks(__lanes, __mask);
  }
};

// A tile's threads are consecutive in the block and start at a multiple of its size.
template <unsigned _Size>
class __WarpTile : public __Votes<__WarpTile<_Size>> {
 public:
  __HEDDLE_DEVICE __WarpTile(unsigned __index, unsigned __parts)
      : __WarpTile::__Votes({thread_group::__Kind::__lanes, thread_rank(), _Size, __mask()},
                            __index, __parts) {}

  static __HEDDLE_DEVICE unsigned thread_rank() { return __heddle::__rankInBlock() % _Size; }
  static __HEDDLE_DEVICE void sync() { __syncwarp(__mask()); }

#define __HEDDLE_TILE_SHUFFLE(name)                                 \
  template <class _Tp>                                              \
  __HEDDLE_DEVICE _Tp name(_Tp __value, unsigned __operand) const { \
    return __heddle::__moveWords(__value, [&](unsigned __word) {    \
      return __##name##_sync(__mask(), __word, __operand, _Size);   \
    });                                                             \
  }
  __HEDDLE_TILE_SHUFFLE(shfl)
  __HEDDLE_TILE_SHUFFLE(shfl_up)
  __HEDDLE_TILE_SHUFFLE(shfl_down)
  __HEDDLE_TILE_SHUFFLE(shfl_xor)
#undef __HEDDLE_TILE_SHUFFLE

  static __HEDDLE_DEVICE unsigned __ranksOf(unsigned __lanes, unsigned __members) {
    return (__lanes & __members) >> __firstLane();
  }

 private:
  static __HEDDLE_DEVICE unsigned __firstLane() { return __heddle::__laneInWarp() & (32 - _Size); }
  static __HEDDLE_DEVICE unsigned __mask() { return ~0u >> (32 - _Size) << __firstLane(); }
};

template <unsigned _Size>
class __WideTile : public __Part {
 public:
  __HEDDLE_DEVICE __WideTile(unsigned __index, unsigned __parts)
      : __Part({__Kind::__warps, thread_rank(), _Size}, __index, __parts) {}

  static __HEDDLE_DEVICE unsigned thread_rank() { return __heddle::__rankInBlock() % _Size; }
  static __HEDDLE_DEVICE void sync() { __heddle::__syncWideTile(_Size / 32); }

  // Every thread must name the same rank.
  template <class _Tp>
  __HEDDLE_DEVICE _Tp shfl(_Tp __value, unsigned __rank) const {
    return __fromWarp(__value, __rank % 32, __rank % _Size / 32);
  }
  __HEDDLE_DEVICE int any(int __predicate) const {
    return __any_sync(~0u, __fromEachWarp(__any_sync(~0u, __predicate), 0));
  }
  __HEDDLE_DEVICE int all(int __predicate) const { return !any(!__predicate); }

  // Lane i of every warp gets what one lane of warp i offered, with the warps repeating.
  template <class _Tp>
  static __HEDDLE_DEVICE _Tp __fromEachWarp(_Tp __value, unsigned __lane) {
    return __fromWarp(__value, __lane, __heddle::__laneInWarp() % (_Size / 32));
  }

 private:
  template <class _Tp>
  static __HEDDLE_DEVICE _Tp __fromWarp(_Tp __value, unsigned __lane, unsigned __warp) {
    __heddle::Words<_Tp>* const __slots = __slotOfFirstWarp<_Tp>();
    if (__heddle::__laneInWarp() == __lane) {
      __builtin_memcpy(&__slots[thread_rank() / 32], &__value, sizeof __value);
    }
    sync();
    __builtin_memcpy(static_cast<void*>(&__value), &__slots[__warp], sizeof __value);
    sync();
    return __value;
  }

  template <class _Tp>
  static __HEDDLE_DEVICE __heddle::Words<_Tp>* __slotOfFirstWarp() {
    static_assert(__is_trivially_copyable(_Tp),
                  "a group can exchange only trivially copyable types");
    __shared__ __heddle::Words<_Tp> __tileValues[32];
    return &__tileValues[__heddle::__rankInBlock() / _Size * (_Size / 32)];
  }
};

template <unsigned _Size, bool _Wide = (_Size > 32)>
struct __TileOf {
  typedef __WarpTile<_Size> type;
};
template <unsigned _Size>
struct __TileOf<_Size, true> {
  typedef __WideTile<_Size> type;
};

// The parent's type changes nothing: every tile converts to thread_block_tile<_Size>.
template <unsigned _Size, class _Parent = void>
class thread_block_tile : public thread_block_tile<_Size> {
 public:
  using thread_block_tile<_Size>::thread_block_tile;
};

template <unsigned _Size>
class thread_block_tile<_Size> : public __TileOf<_Size>::type {
  static_assert(_Size >= 1 && _Size <= 1024 && (_Size & (_Size - 1)) == 0,
                "a tile's size must be a power of two, and at most that of a block");

 public:
  __HEDDLE_DEVICE thread_block_tile(unsigned __index, unsigned __parts)
      : __TileOf<_Size>::type(__index, __parts) {}

  static constexpr unsigned num_threads() { return _Size; }
  static constexpr unsigned size() { return _Size; }
};

}  // namespace __v1
}  // namespace cooperative_groups
