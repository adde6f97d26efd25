// The SIMD intrinsics, which treat a word as two halves or four bytes, and the dynamic programming
// (DPX) intrinsics.
//
// Each row gives a family's name and its expression in the lanes __a, __b and __c. The lanes are
// promoted as C++ promotes them, and the result is cut to the lane's width.
#pragma once
#pragma clang system_header

#include "attributes.h"

#define __HEDDLE_PACKED __host__ __HEDDLE_DEVICE

namespace __heddle {

template <class _Lane, class _Operation>
__HEDDLE_PACKED unsigned mapLanes(unsigned __x, unsigned __y, unsigned __z,
                                  _Operation __operation) {
  unsigned __word = 0;
  for (unsigned __shift = 0; __shift < 32; __shift += 8 * sizeof(_Lane)) {
    const _Lane __lane =
        __operation(_Lane(__x >> __shift), _Lane(__y >> __shift), _Lane(__z >> __shift));
    __word |= (unsigned(__lane) & ~0u >> (32 - 8 * sizeof(_Lane))) << __shift;
  }
  return __word;
}

template <class _Lane>
__HEDDLE_PACKED int saturateLane(int __value) {
  constexpr int __highest = (1 << (8 * sizeof(_Lane) - __is_signed(_Lane))) - 1;
  constexpr int __lowest = __is_signed(_Lane) ? -__highest - 1 : 0;
  return __value < __lowest ? __lowest : __value > __highest ? __highest : __value;
}

template <class _Lane>
__HEDDLE_PACKED _Lane largerLane(_Lane __a, NotDeduced<_Lane> __b) {
  return __a > __b ? __a : __b;
}
template <class _Lane>
__HEDDLE_PACKED _Lane smallerLane(_Lane __a, NotDeduced<_Lane> __b) {
  return __a < __b ? __a : __b;
}

}  // namespace __heddle

// _Lane is a template parameter so that a function costs little until it is used.
#define __HEDDLE_MAP(x, y, z, expression) \
  __heddle::mapLanes<_Lane>(x, y, z, [](_Lane __a, _Lane __b, _Lane __c) { return expression; })
#define __HEDDLE_ARITY_1(name, Word, Lane, expression) \
  template <class _Lane = Lane>                        \
  __HEDDLE_PACKED Word name(Word __x) {                \
    return __HEDDLE_MAP(__x, 0, 0, expression);        \
  }
#define __HEDDLE_ARITY_2(name, Word, Lane, expression) \
  template <class _Lane = Lane>                        \
  __HEDDLE_PACKED Word name(Word __x, Word __y) {      \
    return __HEDDLE_MAP(__x, __y, 0, expression);      \
  }
#define __HEDDLE_ARITY_3(name, Word, Lane, expression)      \
  template <class _Lane = Lane>                             \
  __HEDDLE_PACKED Word name(Word __x, Word __y, Word __z) { \
    return __HEDDLE_MAP(__x, __y, __z, expression);         \
  }

// SIMD names end in the number of lanes, after `s` or `u` if both kinds exist.
#define __HEDDLE_SIGNED(arity, stem, expression)               \
  __HEDDLE_ARITY_##arity(stem##2, unsigned, short, expression) \
      __HEDDLE_ARITY_##arity(stem##4, unsigned, signed char, expression)
#define __HEDDLE_UNSIGNED(arity, stem, expression)                      \
  __HEDDLE_ARITY_##arity(stem##2, unsigned, unsigned short, expression) \
      __HEDDLE_ARITY_##arity(stem##4, unsigned, unsigned char, expression)
#define __HEDDLE_EITHER(stem, expression) \
  __HEDDLE_SIGNED(2, stem##s, expression) \
  __HEDDLE_UNSIGNED(2, stem##u, expression)

__HEDDLE_SIGNED(1, __vabs, __a < 0 ? -__a : __a)
__HEDDLE_SIGNED(1, __vabsss, __heddle::saturateLane<_Lane>(__a < 0 ? -__a : __a))
__HEDDLE_SIGNED(1, __vneg, -__a)
__HEDDLE_SIGNED(1, __vnegss, __heddle::saturateLane<_Lane>(-__a))
__HEDDLE_SIGNED(2, __vadd, __a + __b)
__HEDDLE_SIGNED(2, __vaddss, __heddle::saturateLane<_Lane>(__a + __b))
__HEDDLE_UNSIGNED(2, __vaddus, __heddle::saturateLane<_Lane>(__a + __b))
__HEDDLE_SIGNED(2, __vsub, __a - __b)
__HEDDLE_SIGNED(2, __vsubss, __heddle::saturateLane<_Lane>(__a - __b))
__HEDDLE_UNSIGNED(2, __vsubus, __heddle::saturateLane<_Lane>(__a - __b))
__HEDDLE_UNSIGNED(2, __vhaddu, (__a + __b) >> 1)
__HEDDLE_EITHER(__vabsdiff, __a < __b ? __b - __a : __a - __b)
__HEDDLE_EITHER(__vavg, (__a + __b + (__a + __b >= 0)) >> 1)  // Halves round away from zero.
__HEDDLE_EITHER(__vmax, __heddle::largerLane(__a, __b))
__HEDDLE_EITHER(__vmin, __heddle::smallerLane(__a, __b))

// A true comparison gives all ones in `cmp`, and one in `set`.
#define __HEDDLE_COMPARISONS(stem, truth)                \
  __HEDDLE_UNSIGNED(2, stem##eq, __a == __b ? truth : 0) \
  __HEDDLE_UNSIGNED(2, stem##ne, __a != __b ? truth : 0) \
  __HEDDLE_EITHER(stem##lt, __a < __b ? truth : 0)       \
  __HEDDLE_EITHER(stem##le, __a <= __b ? truth : 0)      \
  __HEDDLE_EITHER(stem##gt, __a > __b ? truth : 0)       \
  __HEDDLE_EITHER(stem##ge, __a >= __b ? truth : 0)
__HEDDLE_COMPARISONS(__vcmp, -1)
__HEDDLE_COMPARISONS(__vset, 1)

#define __HEDDLE_SUM_OF_DIFFERENCES(kind)                                                     \
  __HEDDLE_REPLACEABLE __HEDDLE_PACKED unsigned __vsad##kind##2(unsigned __x, unsigned __y) { \
    const unsigned __lanes = __vabsdiff##kind##2(__x, __y);                                   \
    return (__lanes & 0xffff) + (__lanes >> 16);                                              \
  }                                                                                           \
  __HEDDLE_REPLACEABLE __HEDDLE_PACKED unsigned __vsad##kind##4(unsigned __x, unsigned __y) { \
    const unsigned __lanes = __vabsdiff##kind##4(__x, __y);                                   \
    const unsigned __pairs = (__lanes & 0xff00ff) + (__lanes >> 8 & 0xff00ff);                \
    return (__pairs & 0xffff) + (__pairs >> 16);                                              \
  }
__HEDDLE_SUM_OF_DIFFERENCES(s)
__HEDDLE_SUM_OF_DIFFERENCES(u)

// DPX names end in the type of a lane; `relu` replaces a negative result by zero.
#define __HEDDLE_RELU(arity, stem, expression)                                           \
  __HEDDLE_ARITY_##arity(stem##_s32_relu, int, int, __heddle::largerLane(expression, 0)) \
      __HEDDLE_ARITY_##arity(stem##_s16x2_relu, unsigned, short,                         \
                             __heddle::largerLane(expression, 0))
#define __HEDDLE_TERNARY(stem, expression)                             \
  __HEDDLE_ARITY_3(stem##_s32, int, int, expression)                   \
  __HEDDLE_ARITY_3(stem##_u32, unsigned, unsigned, expression)         \
  __HEDDLE_ARITY_3(stem##_s16x2, unsigned, short, expression)          \
  __HEDDLE_ARITY_3(stem##_u16x2, unsigned, unsigned short, expression) \
  __HEDDLE_RELU(3, stem, expression)

// The `b` forms also tell whether the first operand was chosen, as it is in a tie.
#define __HEDDLE_CHOICE(name, Word, comparison)                                       \
  __HEDDLE_REPLACEABLE __HEDDLE_PACKED Word name(Word __x, Word __y, bool* __first) { \
    *__first = __x comparison __y;                                                    \
    return *__first ? __x : __y;                                                      \
  }
#define __HEDDLE_CHOICES(name, Lane, comparison)                                                   \
  __HEDDLE_REPLACEABLE __HEDDLE_PACKED unsigned name(unsigned __x, unsigned __y, bool* __high,     \
                                                     bool* __low) {                                \
    const bool __firstHigh = static_cast<Lane>(__x >> 16) comparison static_cast<Lane>(__y >> 16); \
    const bool __firstLow = static_cast<Lane>(__x) comparison static_cast<Lane>(__y);              \
    *__high = __firstHigh;                                                                         \
    *__low = __firstLow;                                                                           \
    return ((__firstHigh ? __x : __y) & 0xffff0000) | ((__firstLow ? __x : __y) & 0xffff);         \
  }

#define __HEDDLE_DPX(name, pick, comparison)                                       \
  __HEDDLE_RELU(2, __vi##name, __heddle::pick(__a, __b))                           \
  __HEDDLE_TERNARY(__vi##name##3, __heddle::pick(__heddle::pick(__a, __b), __c))   \
  __HEDDLE_TERNARY(__viadd##name, __heddle::pick(_Lane(unsigned(__a) + __b), __c)) \
  __HEDDLE_CHOICE(__vib##name##_s32, int, comparison)                              \
  __HEDDLE_CHOICE(__vib##name##_u32, unsigned, comparison)                         \
  __HEDDLE_CHOICES(__vib##name##_s16x2, short, comparison)                         \
  __HEDDLE_CHOICES(__vib##name##_u16x2, unsigned short, comparison)
__HEDDLE_DPX(max, largerLane, >=)
__HEDDLE_DPX(min, smallerLane, <=)

#undef __HEDDLE_DPX
#undef __HEDDLE_CHOICES
#undef __HEDDLE_CHOICE
#undef __HEDDLE_TERNARY
#undef __HEDDLE_RELU
#undef __HEDDLE_SUM_OF_DIFFERENCES
#undef __HEDDLE_COMPARISONS
#undef __HEDDLE_EITHER
#undef __HEDDLE_UNSIGNED
#undef __HEDDLE_SIGNED
#undef __HEDDLE_ARITY_3
#undef __HEDDLE_ARITY_2
#undef __HEDDLE_ARITY_1
#undef __HEDDLE_MAP
#undef __HEDDLE_PACKED
