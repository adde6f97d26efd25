// The fast intrinsics (__expf and the like), which CUDA documents as these instruction sequences.
// With kFlush they treat subnormal numbers as zero, as --use_fast_math asks.
#pragma once

#include "devicelib/coefficients.h"

namespace heddle::devicelib {

template <bool kFlush>
struct Approximations {
#define HEDDLE_INSTRUCTION(name, builtin)                                                      \
  static HEDDLE_INLINE float name(auto... x) {                                                 \
    return kFlush ? __nvvm_##builtin##_approx_ftz_f(x...) : __nvvm_##builtin##_approx_f(x...); \
  }
  HEDDLE_INSTRUCTION(cos, cos)
  HEDDLE_INSTRUCTION(exp2, ex2)
  HEDDLE_INSTRUCTION(fdivide, div)
  HEDDLE_INSTRUCTION(log2, lg2)
  HEDDLE_INSTRUCTION(rsqrt, rsqrt)
  HEDDLE_INSTRUCTION(sin, sin)
#undef HEDDLE_INSTRUCTION

  static HEDDLE_INLINE float exp(float x) { return exp2(x * kLog2E<float>.high); }
  static HEDDLE_INLINE float exp10(float x) { return exp2(x * float(1 / kLog10Of2<double>.high)); }
  static HEDDLE_INLINE float log(float x) { return log2(x) * kLn2<float>.high; }
  static HEDDLE_INLINE float log10(float x) { return log2(x) * kLog10Of2<float>.high; }
  static HEDDLE_INLINE float pow(float x, float y) { return exp2(y * log2(x)); }
  static HEDDLE_INLINE float tan(float x) { return fdivide(sin(x), cos(x)); }

  static HEDDLE_INLINE void sincos(float x, float* sine, float* cosine) {
    *sine = sin(x);
    *cosine = cos(x);
  }

  static HEDDLE_INLINE float tanh(float x) {
    __asm__("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
  }
};

}  // namespace heddle::devicelib
