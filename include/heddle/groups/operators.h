// The operators of reductions and scans, and how each is applied to a cuda::atomic or atomic_ref.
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

}  // namespace __v1
}  // namespace cooperative_groups
