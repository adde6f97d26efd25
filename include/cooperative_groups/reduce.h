// Reductions over a tile or a coalesced group.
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

template <unsigned _Size, class _Tp, class _Operator>
__HEDDLE_DEVICE _Tp __reduceByShuffles(const __WarpTile<_Size>& __tile, _Tp __value,
                                       _Operator& __operator) {
#pragma unroll
  for (unsigned __distance = _Size / 2; __distance > 0; __distance /= 2) {
    __value = __operator(__value, __tile.shfl_xor(__value, __distance));
  }
  return __value;
}

// Any group but a whole warp takes the last value of its scan.
template <class _Tp, class _Operator>
__HEDDLE_DEVICE _Tp __reduceByShuffles(const coalesced_group& __group, _Tp __value,
                                       _Operator& __operator) {
  const bool __isWarp = __group.size() == 32;
  return __group.__fromLane(__combineMembers(__group, __value, __operator, __isWarp),
                            __isWarp ? __heddle::__laneInWarp() : 31 - __clz(__group.__members()));
}

template <class _Group, class _Tp, class _Operator>
__HEDDLE_DEVICE _Tp __reduce(const __Votes<_Group>& __group, _Tp __value, _Operator __operator) {
  return __reduceByShuffles(static_cast<const _Group&>(__group), __value, __operator);
}

// From sm_80 on, one instruction reduces 32-bit integers.
#if __CUDA_ARCH__ >= 800
#define __HEDDLE_GROUP_REDUCTION(Type, name, operation, Operand)                            \
  template <class _Group>                                                                   \
  __HEDDLE_DEVICE Type __reduce(const __Votes<_Group>& __group, Type __value, name<Type>) { \
    return __reduce_##operation##_sync(__group.__members(), Operand(__value));              \
  }
#define __HEDDLE_GROUP_REDUCTIONS(Type)                  \
  __HEDDLE_GROUP_REDUCTION(Type, plus, add, Type)        \
  __HEDDLE_GROUP_REDUCTION(Type, less, min, Type)        \
  __HEDDLE_GROUP_REDUCTION(Type, greater, max, Type)     \
  __HEDDLE_GROUP_REDUCTION(Type, bit_and, and, unsigned) \
  __HEDDLE_GROUP_REDUCTION(Type, bit_or, or, unsigned)   \
  __HEDDLE_GROUP_REDUCTION(Type, bit_xor, xor, unsigned)
__HEDDLE_GROUP_REDUCTIONS(int)
__HEDDLE_GROUP_REDUCTIONS(unsigned)
#undef __HEDDLE_GROUP_REDUCTIONS
#undef __HEDDLE_GROUP_REDUCTION
#endif

template <unsigned _Size, class _Tp, class _Operator>
__HEDDLE_DEVICE _Tp __reduce(const __WideTile<_Size>& __tile, _Tp __value, _Operator __operator) {
  const _Tp __ofWarp = __reduce(__WarpTile<32>(0, 1), __value, __operator);
  const __WarpTile<_Size / 32> __warps(0, 1);
  return __warps.shfl(__reduce(__warps, __tile.__fromEachWarp(__ofWarp, 0), __operator),
                      __tile.thread_rank() / 32);
}

template <class _Group, class _Tp, class _Operator>
__HEDDLE_DEVICE __Combined<_Operator, _Tp> reduce(const _Group& __group, _Tp __value,
                                                  _Operator __operator) {
  static_assert(__is_base_of(__Part, _Group),
                "reduce needs a tile or a coalesced group: use tiled_partition<N>(block)");
  return __reduce(__group, static_cast<__Combined<_Operator, _Tp>>(__value), __operator);
}

// These may finish at any time before the group next synchronises. Here they do at once.
template <class _Group, class _Cell, class _Tp, class _Operator>
__HEDDLE_DEVICE void reduce_update_async(const _Group& __group, _Cell&& __atomic, _Tp __value,
                                         _Operator __operator) {
  const auto __result = __v1::reduce(__group, __value, __operator);
  if (__group.thread_rank() == 0) __fetch(__atomic, __result, __operator);
}

template <class _Group, class _Cell, class _Tp, class _Operator>
__HEDDLE_DEVICE auto reduce_store_async(const _Group& __group, _Cell&& __atomic, _Tp __value,
                                        _Operator __operator) -> decltype(__atomic.store(__value)) {
  const auto __result = __v1::reduce(__group, __value, __operator);
  if (__group.thread_rank() == 0) __atomic.store(__result, {});
}

template <class _Group, class _Target, class _Tp, class _Operator>
__HEDDLE_DEVICE void reduce_store_async(const _Group& __group, _Target* __target, _Tp __value,
                                        _Operator __operator) {
  const auto __result = __v1::reduce(__group, __value, __operator);
  if (__group.thread_rank() == 0) *__target = __result;
}

}  // namespace __v1
}  // namespace cooperative_groups
#endif
