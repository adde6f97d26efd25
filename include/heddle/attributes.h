// How the built-in device functions are declared.
#pragma once
#pragma clang system_header

#include "../host_defines.h"

// Always inlined and without debug information, so its instructions take the caller's source line.
#define __HEDDLE_INLINE inline __attribute__((__always_inline__, __nodebug__))
#define __HEDDLE_DEVICE __device__ __HEDDLE_INLINE

// For names that programs define themselves, such as atomicAdd(double*, double) for old GPUs. A
// template neither clashes with the program's ordinary function nor wins against it. Its parameter
// is no type, so that `min<int>(a, b)` still means the standard library's.
#define __HEDDLE_REPLACEABLE template <int = 0>

// Binds a declaration to a function of the device library (src/devicelib).
#define __HEDDLE_LIBRARY(name) __HEDDLE_SYMBOL(__heddle_##name)
#define __HEDDLE_SYMBOL(symbol) __asm__(__HEDDLE_TEXT(symbol))
#define __HEDDLE_TEXT(symbol) #symbol

namespace __heddle {

template <bool _Condition, class _Tp>
struct EnableIf {};
template <class _Tp>
struct EnableIf<true, _Tp> {
  typedef _Tp type;
};

// As the type of a parameter, keeps its argument out of template deduction.
template <class _Tp>
using NotDeduced = typename EnableIf<true, _Tp>::type;

}  // namespace __heddle
