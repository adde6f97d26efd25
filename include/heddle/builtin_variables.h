// threadIdx, blockIdx, blockDim, gridDim and warpSize.
//
// They can't be macros, since programs reuse the names for their own variables and members. Each is
// an object of its documented size whose x, y and z are properties that read a special register.
#pragma once
#pragma clang system_header

#include "../vector_types.h"
#include "attributes.h"

#define __HEDDLE_AXIS(sreg, axis)                          \
  __declspec(property(get = __read_##axis)) unsigned axis; \
  static __HEDDLE_DEVICE unsigned __read_##axis() { return __nvvm_read_ptx_sreg_##sreg##_##axis(); }

// `Own` is the variable's documented type. The conversion to `Other` is a template, so that it
// loses wherever both would do.
#define __HEDDLE_BUILTIN_VARIABLE(name, sreg, Own, Other)                                 \
  struct __heddle_##name {                                                                \
    typedef void __builtin_variable;                                                      \
    unsigned __size[3];                                                                   \
    __HEDDLE_AXIS(sreg, x)                                                                \
    __HEDDLE_AXIS(sreg, y)                                                                \
    __HEDDLE_AXIS(sreg, z)                                                                \
    __HEDDLE_DEVICE operator Own() const { return {__read_x(), __read_y(), __read_z()}; } \
    template <class = void>                                                               \
    __HEDDLE_DEVICE operator Other() const {                                              \
      return {__read_x(), __read_y(), __read_z()};                                        \
    }                                                                                     \
  };                                                                                      \
  static constexpr __heddle_##name name = {};

__HEDDLE_BUILTIN_VARIABLE(threadIdx, tid, uint3, dim3)
__HEDDLE_BUILTIN_VARIABLE(blockIdx, ctaid, uint3, dim3)
__HEDDLE_BUILTIN_VARIABLE(blockDim, ntid, dim3, uint3)
__HEDDLE_BUILTIN_VARIABLE(gridDim, nctaid, dim3, uint3)

#undef __HEDDLE_BUILTIN_VARIABLE
#undef __HEDDLE_AXIS

static constexpr int warpSize = 32;
