// The conversions and classes of cuda_fp8.h. Every conversion passes through float.
#pragma once
#pragma GCC system_header

#include "../cuda_fp8.h"

namespace __heddle {

__HEDDLE_PORTABLE float __toOdd(__half_raw __x) { return Half::__toFloat(__x.x); }
__HEDDLE_PORTABLE float __toOdd(__half __x) { return __half2float(__x); }
__HEDDLE_PORTABLE float __toOdd(__nv_bfloat16_raw __x) { return Bfloat16::__toFloat(__x.x); }
__HEDDLE_PORTABLE float __toOdd(__nv_bfloat16 __x) { return __bfloat162float(__x); }

// `_Largest` is the bits of the largest finite value. What follows it is infinity or NaN.
template <int _ExponentBits, unsigned _Largest>
struct SignedFloat8 {
  typedef SmallFloat<_ExponentBits, 7 - _ExponentBits> _Format;

  template <class _Tp>
  static __HEDDLE_PORTABLE unsigned __encode(_Tp __value,
                                             __nv_saturation_t __how = __NV_SATFINITE) {
    const float __x = __toOdd(__value);
    if (__x != __x) return _Format::__keepNan(__value, 0x7f) | (_Largest + 1);
    const unsigned __most = _Largest + (__how == __NV_NOSAT);
    const unsigned __size = _Format::__roundMagnitude(__x, cudaRoundNearest);
    return (__size < __most ? __size : __most) | _Format::__isNegative(__x) << 7;
  }

  static __HEDDLE_PORTABLE float __decode(unsigned char __bits) {
    return (__bits & 0x7f) <= _Largest ? _Format::__widenFinite(__bits) : _Format::__widen(__bits);
  }
};
typedef SignedFloat8<4, 0x7e> E4m3;
typedef SignedFloat8<5, 0x7b> E5m2;

// Bits n stand for 2^(n - 127), so 0 is a subnormal float, and 255 is NaN.
struct E8m0 {
  template <class _Tp>
  static __HEDDLE_PORTABLE unsigned __encode(_Tp __value, __nv_saturation_t __how = __NV_SATFINITE,
                                             cudaRoundMode __mode = cudaRoundPosInf) {
    const float __x = __toOdd(__value);
    const unsigned __size = __sameBits<unsigned>(__x) & 0x7fffffff;
    const bool __goesUp = __mode == cudaRoundPosInf && __size > 0x400000;
    const unsigned __power = (__size + (__goesUp ? 0x7fffff : 0)) >> 23;
    return __x != __x ? 0xff : __power < 0xff ? __power : 0xfe + (__how == __NV_NOSAT);
  }

  static __HEDDLE_PORTABLE float __decode(unsigned char __bits) {
    return __sameBits<float>(__bits == 0 ? 0x400000 : __bits == 0xff ? 0x7fff0000 : __bits << 23);
  }
};

}  // namespace __heddle

// A pair's parts are `Part{__x.x}` and `Part{__x.y}`.
#define __HEDDLE_TO_FLOAT8(name, Part, pairName, Pair)                         \
  __HEDDLE_PORTABLE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(               \
      Part __x, __nv_saturation_t __how, __nv_fp8_interpretation_t __format) { \
    return __format == __NV_E4M3 ? __heddle::E4m3::__encode(__x, __how)        \
                                 : __heddle::E5m2::__encode(__x, __how);       \
  }                                                                            \
  __HEDDLE_PORTABLE __nv_fp8x2_storage_t __nv_cvt_##pairName##_to_fp8x2(       \
      Pair __x, __nv_saturation_t __how, __nv_fp8_interpretation_t __format) { \
    return __nv_cvt_##name##_to_fp8(Part{__x.x}, __how, __format) |            \
           __nv_cvt_##name##_to_fp8(Part{__x.y}, __how, __format) << 8;        \
  }
__HEDDLE_TO_FLOAT8(float, float, float2, float2)
__HEDDLE_TO_FLOAT8(double, double, double2, double2)
__HEDDLE_TO_FLOAT8(halfraw, __half_raw, halfraw2, __half2_raw)
__HEDDLE_TO_FLOAT8(bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, __nv_bfloat162_raw)
#undef __HEDDLE_TO_FLOAT8

// The mode is cudaRoundZero or cudaRoundPosInf.
#define __HEDDLE_TO_SCALE(name, Part, pairName, Pair)                     \
  __HEDDLE_PORTABLE __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(         \
      Part __x, __nv_saturation_t __how, cudaRoundMode __mode) {          \
    return __heddle::E8m0::__encode(__x, __how, __mode);                  \
  }                                                                       \
  __HEDDLE_PORTABLE __nv_fp8x2_storage_t __nv_cvt_##pairName##_to_e8m0x2( \
      Pair __x, __nv_saturation_t __how, cudaRoundMode __mode) {          \
    return __nv_cvt_##name##_to_e8m0(Part{__x.x}, __how, __mode) |        \
           __nv_cvt_##name##_to_e8m0(Part{__x.y}, __how, __mode) << 8;    \
  }
__HEDDLE_TO_SCALE(float, float, float2, float2)
__HEDDLE_TO_SCALE(double, double, double2, double2)
__HEDDLE_TO_SCALE(bfloat16raw, __nv_bfloat16_raw, bfloat162raw, __nv_bfloat162_raw)
#undef __HEDDLE_TO_SCALE

__HEDDLE_PORTABLE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __x,
                                                     __nv_fp8_interpretation_t __format) {
  return __float2half(__format == __NV_E4M3 ? __heddle::E4m3::__decode(__x)
                                            : __heddle::E5m2::__decode(__x));
}
__HEDDLE_PORTABLE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __x,
                                                         __nv_fp8_interpretation_t __format) {
  return {__nv_cvt_fp8_to_halfraw(__x, __format).x, __nv_cvt_fp8_to_halfraw(__x >> 8, __format).x};
}
__HEDDLE_PORTABLE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __x) {
  return __float2bfloat16_rz(__heddle::E8m0::__decode(__x));
}
__HEDDLE_PORTABLE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __x) {
  return {__nv_cvt_e8m0_to_bf16raw(__x).x, __nv_cvt_e8m0_to_bf16raw(__x >> 8).x};
}

// The classes. Their constructors saturate.
#ifdef __CUDA_NO_FP8_CONVERSIONS__
#define __HEDDLE_CONSTRUCTORS(...)
#else
#define __HEDDLE_CONSTRUCTORS(...) __VA_ARGS__
#endif
#if defined(__CUDA_NO_FP8_CONVERSIONS__) || defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
#define __HEDDLE_CONVERSIONS(...)
#else
#define __HEDDLE_CONVERSIONS(...) __VA_ARGS__
#endif

#define __HEDDLE_ENCODE(value, byte) _Format::__encode(value) << 8 * byte
#define __HEDDLE_DECODE(byte) _Format::__decode(__x >> 8 * byte)
#define __HEDDLE_FROM(Class, parameters, bits) \
  __HEDDLE_PORTABLE explicit Class parameters : __x(bits) {}
#define __HEDDLE_TO(Type, ...) \
  __HEDDLE_PORTABLE explicit operator Type() const { return __VA_ARGS__; }

#define __HEDDLE_FROM_ONE(Class, Type) __HEDDLE_FROM(Class, (Type __a), __HEDDLE_ENCODE(__a, 0))
#define __HEDDLE_FROM_INTEGERS(Class, Type) \
  __HEDDLE_FROM_ONE(Class, Type) __HEDDLE_FROM_ONE(Class, unsigned Type)
#define __HEDDLE_TO_INTEGER(Type) \
  __HEDDLE_TO(Type, __heddle::__toInteger<Type>(__HEDDLE_DECODE(0), cudaRoundZero))
#define __HEDDLE_TO_INTEGERS(Type) \
  __HEDDLE_TO_INTEGER(signed Type) __HEDDLE_TO_INTEGER(unsigned Type)
#define __HEDDLE_FROM_TWO(Class, Type) \
  __HEDDLE_FROM(Class, (Type __a), __HEDDLE_ENCODE(__a.x, 0) | __HEDDLE_ENCODE(__a.y, 1))
#define __HEDDLE_FROM_FOUR(Class, parameters, a, b, c, d)                               \
  __HEDDLE_FROM(Class, parameters,                                                      \
                __HEDDLE_ENCODE(a, 0) | __HEDDLE_ENCODE(b, 1) | __HEDDLE_ENCODE(c, 2) | \
                    __HEDDLE_ENCODE(d, 3))
#define __HEDDLE_FROM_VECTOR(Class, Type) \
  __HEDDLE_FROM_FOUR(Class, (const Type& __a), __a.x, __a.y, __a.z, __a.w)
#define __HEDDLE_FROM_PAIRS(Class, Type) \
  __HEDDLE_FROM_FOUR(Class, (Type __a, Type __b), __a.x, __a.y, __b.x, __b.y)

// clang-format off
#define __HEDDLE_FLOAT8_CLASSES(One, Two, Four, Format)                                       \
  struct One {                                                                                \
    typedef Format _Format;                                                                   \
    __nv_fp8_storage_t __x;                                                                   \
    One() = default;                                                                          \
    __HEDDLE_CONSTRUCTORS(                                                                    \
        __HEDDLE_FROM_ONE(One, __half) __HEDDLE_FROM_ONE(One, __nv_bfloat16)                  \
        __HEDDLE_FROM_ONE(One, float) __HEDDLE_FROM_ONE(One, double)                          \
        __HEDDLE_FROM_INTEGERS(One, short) __HEDDLE_FROM_INTEGERS(One, int)                   \
        __HEDDLE_FROM_INTEGERS(One, long) __HEDDLE_FROM_INTEGERS(One, long long))             \
    __HEDDLE_CONVERSIONS(                                                                     \
        __HEDDLE_TO(__half, __float2half(__HEDDLE_DECODE(0)))                                 \
        __HEDDLE_TO(__nv_bfloat16, __float2bfloat16(__HEDDLE_DECODE(0)))                      \
        __HEDDLE_TO(float, __HEDDLE_DECODE(0))                                                \
        __HEDDLE_TO(double, __HEDDLE_DECODE(0))                                               \
        __HEDDLE_TO(bool, __HEDDLE_DECODE(0) != 0)                                            \
        __HEDDLE_TO_INTEGER(char) __HEDDLE_TO_INTEGERS(char) __HEDDLE_TO_INTEGERS(short)      \
        __HEDDLE_TO_INTEGERS(int) __HEDDLE_TO_INTEGERS(long) __HEDDLE_TO_INTEGERS(long long)) \
  };                                                                                          \
  struct Two {                                                                                \
    typedef Format _Format;                                                                   \
    __nv_fp8x2_storage_t __x;                                                                 \
    Two() = default;                                                                          \
    __HEDDLE_CONSTRUCTORS(                                                                    \
        __HEDDLE_FROM_TWO(Two, __half2) __HEDDLE_FROM_TWO(Two, __nv_bfloat162)                \
        __HEDDLE_FROM_TWO(Two, float2) __HEDDLE_FROM_TWO(Two, double2))                       \
    __HEDDLE_CONVERSIONS(                                                                     \
        __HEDDLE_TO(float2, {__HEDDLE_DECODE(0), __HEDDLE_DECODE(1)})                         \
        __HEDDLE_TO(__half2, __float22half2_rn(operator float2()))                            \
        __HEDDLE_TO(__nv_bfloat162, __float22bfloat162_rn(operator float2())))                \
  };                                                                                          \
  struct Four {                                                                               \
    typedef Format _Format;                                                                   \
    __nv_fp8x4_storage_t __x;                                                                 \
    Four() = default;                                                                         \
    __HEDDLE_CONSTRUCTORS(                                                                    \
        __HEDDLE_FROM_PAIRS(Four, __half2) __HEDDLE_FROM_PAIRS(Four, __nv_bfloat162)          \
        __HEDDLE_FROM_VECTOR(Four, float4) __HEDDLE_FROM_VECTOR(Four, double4)                \
        __HEDDLE_FROM_VECTOR(Four, double4_16a) __HEDDLE_FROM_VECTOR(Four, double4_32a))      \
    __HEDDLE_CONVERSIONS(                                                                     \
        __HEDDLE_TO(float4, {__HEDDLE_DECODE(0), __HEDDLE_DECODE(1),                          \
                             __HEDDLE_DECODE(2), __HEDDLE_DECODE(3)}))                        \
  };
// clang-format on
__HEDDLE_FLOAT8_CLASSES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __heddle::E4m3)
__HEDDLE_FLOAT8_CLASSES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __heddle::E5m2)
__HEDDLE_FLOAT8_CLASSES(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0, __heddle::E8m0)

#undef __HEDDLE_FLOAT8_CLASSES
#undef __HEDDLE_FROM_PAIRS
#undef __HEDDLE_FROM_VECTOR
#undef __HEDDLE_FROM_FOUR
#undef __HEDDLE_FROM_TWO
#undef __HEDDLE_TO_INTEGERS
#undef __HEDDLE_TO_INTEGER
#undef __HEDDLE_FROM_INTEGERS
#undef __HEDDLE_FROM_ONE
#undef __HEDDLE_TO
#undef __HEDDLE_FROM
#undef __HEDDLE_DECODE
#undef __HEDDLE_ENCODE
#undef __HEDDLE_CONVERSIONS
#undef __HEDDLE_CONSTRUCTORS
