// Shuffles, votes, matches and reductions among the lanes of a warp.
//
// The forms without _sync, which CUDA has removed, act on the lanes that are active at the call.
#pragma once
#pragma clang system_header

#include "attributes.h"

#define __HEDDLE_WARP_FUNCTION __HEDDLE_REPLACEABLE __HEDDLE_DEVICE

__HEDDLE_DEVICE unsigned __activemask() { return __nvvm_activemask(); }

#define __HEDDLE_VOTE(Result, name)                                          \
  __HEDDLE_DEVICE Result __##name##_sync(unsigned __mask, int __predicate) { \
    return __nvvm_vote_##name##_sync(__mask, __predicate);                   \
  }                                                                          \
  __HEDDLE_WARP_FUNCTION Result __##name(int __predicate) {                  \
    return __##name##_sync(__activemask(), __predicate);                     \
  }
__HEDDLE_VOTE(int, all)
__HEDDLE_VOTE(int, any)
__HEDDLE_VOTE(int, uni)
__HEDDLE_VOTE(unsigned, ballot)

namespace __heddle {

// The integer that holds a value of this many bytes as it passes between lanes.
template <int _Bytes>
struct LaneBits {
  typedef unsigned type;
};
template <>
struct LaneBits<8> {
  typedef unsigned long long type;
};

// The last operand of `shfl` packs the segment mask above the last lane that may be read.
#define __HEDDLE_SHUFFLE_BITS(mode, lastLane)                                                      \
  __HEDDLE_DEVICE unsigned __##mode(unsigned __mask, unsigned __bits, int __lane, int __width) {   \
    return __nvvm_shfl_sync_##mode##_i32(__mask, __bits, __lane, (32u - __width) << 8 | lastLane); \
  }                                                                                                \
  __HEDDLE_DEVICE unsigned long long __##mode(unsigned __mask, unsigned long long __bits,          \
                                              int __lane, int __width) {                           \
    const unsigned long long __low = __##mode(__mask, unsigned(__bits), __lane, __width);          \
    const unsigned long long __high = __##mode(__mask, unsigned(__bits >> 32), __lane, __width);   \
    return __high << 32 | __low;                                                                   \
  }
__HEDDLE_SHUFFLE_BITS(idx, 31)
__HEDDLE_SHUFFLE_BITS(up, 0)
__HEDDLE_SHUFFLE_BITS(down, 31)
__HEDDLE_SHUFFLE_BITS(bfly, 31)

}  // namespace __heddle

#define __HEDDLE_LANE_BITS(value) __builtin_bit_cast(__heddle::LaneBits<sizeof(value)>::type, value)

#define __HEDDLE_SHUFFLE(Type, name, mode, Lane)                                         \
  __HEDDLE_WARP_FUNCTION Type name##_sync(unsigned __mask, Type __value, Lane __lane,    \
                                          int __width = 32) {                            \
    return __builtin_bit_cast(                                                           \
        Type, __heddle::__##mode(__mask, __HEDDLE_LANE_BITS(__value), __lane, __width)); \
  }                                                                                      \
  __HEDDLE_WARP_FUNCTION Type name(Type __value, Lane __lane, int __width = 32) {        \
    return name##_sync(__activemask(), __value, __lane, __width);                        \
  }

#define __HEDDLE_EXCHANGES(Type, bits)                                                           \
  __HEDDLE_SHUFFLE(Type, __shfl, idx, int)                                                       \
  __HEDDLE_SHUFFLE(Type, __shfl_up, up, unsigned)                                                \
  __HEDDLE_SHUFFLE(Type, __shfl_down, down, unsigned)                                            \
  __HEDDLE_SHUFFLE(Type, __shfl_xor, bfly, int)                                                  \
  __HEDDLE_WARP_FUNCTION unsigned __match_any_sync(unsigned __mask, Type __value) {              \
    return __nvvm_match_any_sync_i##bits(__mask, __HEDDLE_LANE_BITS(__value));                   \
  }                                                                                              \
  __HEDDLE_WARP_FUNCTION unsigned __match_all_sync(unsigned __mask, Type __value, int* __same) { \
    return __nvvm_match_all_sync_i##bits##p(__mask, __HEDDLE_LANE_BITS(__value), __same);        \
  }
__HEDDLE_EXCHANGES(int, 32)
__HEDDLE_EXCHANGES(unsigned, 32)
__HEDDLE_EXCHANGES(float, 32)
__HEDDLE_EXCHANGES(long, 64)
__HEDDLE_EXCHANGES(unsigned long, 64)
__HEDDLE_EXCHANGES(long long, 64)
__HEDDLE_EXCHANGES(unsigned long long, 64)
__HEDDLE_EXCHANGES(double, 64)

// These need -arch=sm_80 or later, as they do with nvcc.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define __HEDDLE_REDUCE(Type, name, operation)                                        \
  __HEDDLE_WARP_FUNCTION Type __reduce_##name##_sync(unsigned __mask, Type __value) { \
    return __nvvm_redux_sync_##operation(__value, __mask);                            \
  }
#else
#define __HEDDLE_REDUCE(Type, name, operation)                                \
  __HEDDLE_REPLACEABLE __device__ Type __reduce_##name##_sync(unsigned, Type) \
      __attribute__((__unavailable__("compile with -arch=sm_80 or later")));
#endif
__HEDDLE_REDUCE(int, add, add)
__HEDDLE_REDUCE(int, min, min)
__HEDDLE_REDUCE(int, max, max)
__HEDDLE_REDUCE(unsigned, add, add)
__HEDDLE_REDUCE(unsigned, min, umin)
__HEDDLE_REDUCE(unsigned, max, umax)
__HEDDLE_REDUCE(unsigned, and, and)
__HEDDLE_REDUCE(unsigned, or, or)
__HEDDLE_REDUCE(unsigned, xor, xor)

#undef __HEDDLE_REDUCE
#undef __HEDDLE_EXCHANGES
#undef __HEDDLE_SHUFFLE
#undef __HEDDLE_LANE_BITS
#undef __HEDDLE_SHUFFLE_BITS
#undef __HEDDLE_VOTE
#undef __HEDDLE_WARP_FUNCTION
