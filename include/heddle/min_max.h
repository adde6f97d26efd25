// The unqualified min and max of host and device code.
//
// Mixing signed with unsigned compares as unsigned, and mixing float with double gives a double.
// A NaN loses to a number, as in fmin and fmax.
#pragma once
#pragma clang system_header

#include "attributes.h"

#define __HEDDLE_PICK(name, Result, Left, Right, builtin)                                       \
  __HEDDLE_REPLACEABLE __host__ __HEDDLE_DEVICE Result name(Left __x, Right __y) {              \
    return __builtin_elementwise_##builtin(static_cast<Result>(__x), static_cast<Result>(__y)); \
  }

// `Wide` is the type of the result when the two are mixed.
#define __HEDDLE_OVERLOADS(name, Narrow, Wide, builtin) \
  __HEDDLE_PICK(name, Narrow, Narrow, Narrow, builtin)  \
  __HEDDLE_PICK(name, Wide, Narrow, Wide, builtin)      \
  __HEDDLE_PICK(name, Wide, Wide, Narrow, builtin)      \
  __HEDDLE_PICK(name, Wide, Wide, Wide, builtin)

#define __HEDDLE_FAMILY(name)                                    \
  __HEDDLE_OVERLOADS(name, int, unsigned, name)                  \
  __HEDDLE_OVERLOADS(name, long, unsigned long, name)            \
  __HEDDLE_OVERLOADS(name, long long, unsigned long long, name)  \
  __HEDDLE_OVERLOADS(name, float, double, name##num)             \
  __HEDDLE_PICK(u##name, unsigned, unsigned, unsigned, name)     \
  __HEDDLE_PICK(ll##name, long long, long long, long long, name) \
  __HEDDLE_PICK(ull##name, unsigned long long, unsigned long long, unsigned long long, name)
__HEDDLE_FAMILY(min)
__HEDDLE_FAMILY(max)

#undef __HEDDLE_FAMILY
#undef __HEDDLE_OVERLOADS
#undef __HEDDLE_PICK
