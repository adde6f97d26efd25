// What reductions and scans share: the operators, how each is applied to a cuda::atomic or
// atomic_ref, and the steps for a coalesced group.
#pragma once
#pragma clang system_header

#include "partitions.h"

namespace cooperative_groups {
namespace __v1 {

// Each __fetch returns the old value. `{}` is the relaxed order, named without libcu++'s header.
template <class _Cell, class _Tp, class _Operator>
__HEDDLE_DEVICE _Tp __fetch(_Cell& __atomic, _Tp __value, _Operator __operator) {
  _Tp __old = __atomic.load({});
  while (!__atomic.compare_exchange_weak(__old, __operator(__old, __value), {})) {
  }
  return __old;
}

#define __HEDDLE_GROUP_OPERATOR(name, operation, result)                      \
  template <class _Tp>                                                        \
  struct name {                                                               \
    __HEDDLE_DEVICE _Tp operator()(_Tp __a, _Tp __b) const { return result; } \
  };                                                                          \
  template <class _Cell, class _Tp>                                           \
  __HEDDLE_DEVICE auto __fetch(_Cell& __atomic, _Tp __value, name<_Tp>)       \
      -> decltype(__atomic.fetch_##operation(__value)) {                      \
    return __atomic.fetch_##operation(__value, {});                           \
  }
__HEDDLE_GROUP_OPERATOR(plus, add, __a + __b)
__HEDDLE_GROUP_OPERATOR(less, min, __b < __a ? __b : __a)
__HEDDLE_GROUP_OPERATOR(greater, max, __a < __b ? __b : __a)
__HEDDLE_GROUP_OPERATOR(bit_and, and, __a& __b)
__HEDDLE_GROUP_OPERATOR(bit_or, or, __a | __b)
__HEDDLE_GROUP_OPERATOR(bit_xor, xor, __a ^ __b)
#undef __HEDDLE_GROUP_OPERATOR

template <class _Operator, class _Tp>
__device__ auto __combine(_Operator& __operator, _Tp& __value)
    -> decltype(__operator(__value, __value));

// What an operator makes of two values.
template <class _Operator, class _Tp>
using __Combined = __decay(decltype(__combine(*(_Operator*)nullptr, *(_Tp*)nullptr)));

// Scans a coalesced group or, if `__isButterfly`, reduces a whole warp as a tile is reduced. The
// two share their shuffles, since a branch could leave a warp's groups at different ones. The
// member at twice the distance is found by asking the one at the present distance.
template <class _Tp, class _Operator>
__HEDDLE_DEVICE _Tp __combineMembers(const coalesced_group& __group, _Tp __value,
                                     _Operator& __operator, bool __isButterfly) {
  int __earlier = __group.__previousLane();
#pragma unroll
  for (unsigned __distance = 1; __distance < 32; __distance *= 2) {
    const int __lane = __isButterfly ? __heddle::__laneInWarp() ^ 16 / __distance : __earlier;
    const _Tp __other = __group.__fromLane(__value, __lane);
    if (__isButterfly || __group.thread_rank() >= __distance)
      __value = __operator(__value, __other);
    __earlier = __group.__fromLane(__earlier, __earlier);
  }
  return __value;
}

}  // namespace __v1
}  // namespace cooperative_groups
