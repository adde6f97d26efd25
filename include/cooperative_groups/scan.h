// Prefix sums, and scans with any operator, over a tile or a coalesced group.
//
// Values are combined in the order that nvcc's programs show on a GPU, so that floating-point sums
// have the same bits.
#pragma once

#include "../cooperative_groups.h"

#if defined(__cplusplus) && defined(__CUDACC__)
#pragma clang system_header
#include "../heddle/groups/operators.h"

namespace cooperative_groups {
namespace __v1 {

// Whichever of the two a caller ignores costs nothing but a shuffle.
template <class _Tp>
struct __Scanned {
  _Tp __inclusive;
  _Tp __exclusive;  // Meaningless in the first thread.
};

template <class _Tp, class _Operator>
__HEDDLE_DEVICE __Scanned<_Tp> __scanGroup(const coalesced_group& __group, _Tp __value,
                                           _Operator& __operator) {
  __value = __combineMembers(__group, __value, __operator, false);
  return {__value, __group.__fromLane(__value, __group.__previousLane())};
}

template <unsigned _Size, class _Tp, class _Operator>
__HEDDLE_DEVICE __Scanned<_Tp> __scanGroup(const __WarpTile<_Size>& __tile, _Tp __value,
                                           _Operator& __operator) {
#pragma unroll
  for (unsigned __distance = 1; __distance < _Size; __distance *= 2) {
    const _Tp __earlier = __tile.shfl_up(__value, __distance);
    if (__tile.thread_rank() >= __distance) __value = __operator(__value, __earlier);
  }
  return {__value, __tile.shfl_up(__value, 1)};
}

// Combines a thread's part of its warp's scan with the total of the tile's earlier warps.
template <unsigned _Size, class _Tp, class _Operator>
__HEDDLE_DEVICE __Scanned<_Tp> __scanGroup(const __WideTile<_Size>& __tile, _Tp __value,
                                           _Operator& __operator) {
  const __WarpTile<_Size / 32> __warps(0, 1);
  const unsigned __rank = __tile.thread_rank();
  const __Scanned<_Tp> __own = __scanGroup(__WarpTile<32>(0, 1), __value, __operator);
  const _Tp __totals = __tile.__fromEachWarp(__own.__inclusive, 31);
  const _Tp __earlier =
      __warps.shfl(__scanGroup(__warps, __totals, __operator).__exclusive, __rank / 32);
  if (__rank < 32) return __own;
  return {__operator(__own.__inclusive, __earlier),
          __rank % 32 == 0 ? __earlier : __operator(__own.__exclusive, __earlier)};
}

template <class _Group, class _Tp, class _Operator>
__HEDDLE_DEVICE __Scanned<__Combined<_Operator, _Tp>> __scan(const _Group& __group, _Tp __value,
                                                             _Operator& __operator) {
  static_assert(__is_base_of(__Part, _Group),
                "a scan needs a tile or a coalesced group: use tiled_partition<N>(block)");
  return __scanGroup(__group, static_cast<__Combined<_Operator, _Tp>>(__value), __operator);
}

template <class _Group, class _Tp, class _Operator = plus<_Tp>>
__HEDDLE_DEVICE __Combined<_Operator, _Tp> inclusive_scan(const _Group& __group, _Tp __value,
                                                          _Operator __operator = {}) {
  return __scan(__group, __value, __operator).__inclusive;
}

// The first thread gets a value-initialised object, whatever the operator.
template <class _Group, class _Tp, class _Operator = plus<_Tp>>
__HEDDLE_DEVICE __Combined<_Operator, _Tp> exclusive_scan(const _Group& __group, _Tp __value,
                                                          _Operator __operator = {}) {
  const auto __before = __scan(__group, __value, __operator).__exclusive;
  return __group.thread_rank() == 0 ? __Combined<_Operator, _Tp>() : __before;
}

// Applies the last thread's value, which is the total, and gives every thread what was there.
template <class _Group, class _Cell, class _Tp, class _Operator>
__HEDDLE_DEVICE _Tp __updateWithTotal(const _Group& __group, _Cell& __atomic, _Tp __scanned,
                                      _Operator& __operator) {
  const unsigned __last = __group.size() - 1;
  if (__group.thread_rank() == __last) __scanned = __fetch(__atomic, __scanned, __operator);
  return __group.shfl(__scanned, __last);
}

template <class _Group, class _Cell, class _Tp, class _Operator = plus<_Tp>>
__HEDDLE_DEVICE __Combined<_Operator, _Tp> inclusive_scan_update(const _Group& __group,
                                                                 _Cell&& __atomic, _Tp __value,
                                                                 _Operator __operator = {}) {
  const auto __scanned = __v1::inclusive_scan(__group, __value, __operator);
  return __operator(__updateWithTotal(__group, __atomic, __scanned, __operator), __scanned);
}

template <class _Group, class _Cell, class _Tp, class _Operator = plus<_Tp>>
__HEDDLE_DEVICE __Combined<_Operator, _Tp> exclusive_scan_update(const _Group& __group,
                                                                 _Cell&& __atomic, _Tp __value,
                                                                 _Operator __operator = {}) {
  const auto __scanned = __scan(__group, __value, __operator);
  const auto __old = __updateWithTotal(__group, __atomic, __scanned.__inclusive, __operator);
  return __group.thread_rank() == 0 ? __old : __operator(__old, __scanned.__exclusive);
}

}  // namespace __v1
}  // namespace cooperative_groups
#endif
