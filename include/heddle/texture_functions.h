// Texture fetches. Each comes in three forms:
//
//   float v = tex2D<float>(object, x, y);
//   tex2D(&v, object, x, y);
//   v = tex2D(reference, x, y);
//
// The instruction returns four 32-bit channels in the texture's own type, whatever type it names.
#pragma once
#pragma clang system_header

#include "texture_references.h"

namespace __heddle {

template <class _Tp>
__HEDDLE_DEVICE _Tp texelFrom(const uint4& __words) {
  static_assert(Texel<_Tp>::__channels != 0,
                "a texel is 1, 2 or 4 floats, or integers of up to 32 bits. Fetch a half as a "
                "float, and a double as an int2");
  typedef typename Texel<_Tp>::Channel _Channel;
  const unsigned __word[] = {__words.x, __words.y, __words.z, __words.w};
  _Channel __channel[4];
  __builtin_memcpy(&__channel[0], &__word[0], sizeof(_Channel));
  __builtin_memcpy(&__channel[1], &__word[1], sizeof(_Channel));
  __builtin_memcpy(&__channel[2], &__word[2], sizeof(_Channel));
  __builtin_memcpy(&__channel[3], &__word[3], sizeof(_Channel));
  _Tp __texel;
  __builtin_memcpy(&__texel, __channel, sizeof(_Tp));
  return __texel;
}

}  // namespace __heddle

#define __HEDDLE_LIST(...) __VA_ARGS__

// `text` follows the handle in the instruction, and names its inputs as %[x].
#define __HEDDLE_TEXTURE_ASM(mnemonic, text, ...)              \
  __asm__(mnemonic " {%0, %1, %2, %3}, [%4, " text ";"         \
          : "=r"(__v.x), "=r"(__v.y), "=r"(__v.z), "=r"(__v.w) \
          : "l"(__object), __VA_ARGS__)

// `parameters` and `arguments` are in parentheses. The statements at the end set __v.
#define __HEDDLE_FETCH(name, shape, Result, parameters, arguments, ...)                          \
  template <class _Tp>                                                                           \
  __HEDDLE_DEVICE _Tp name(cudaTextureObject_t __object, __HEDDLE_LIST parameters) {             \
    uint4 __v;                                                                                   \
    __VA_ARGS__;                                                                                 \
    return __heddle::texelFrom<_Tp>(__v);                                                        \
  }                                                                                              \
  template <class _Tp>                                                                           \
  __HEDDLE_DEVICE void name(_Tp* __to, cudaTextureObject_t __object, __HEDDLE_LIST parameters) { \
    *__to = name<_Tp>(__object, __HEDDLE_LIST arguments);                                        \
  }                                                                                              \
  template <class _Tp, cudaTextureReadMode _Mode,                                                \
            class _Fetched = typename __heddle::Fetched<_Tp, _Mode>::type>                       \
  __HEDDLE_DEVICE Result name(const __heddle::texture<_Tp, shape, _Mode>& __reference,           \
                              __HEDDLE_LIST parameters) {                                        \
    return name<Result>(__heddle::objectOf(__reference), __HEDDLE_LIST arguments);               \
  }

// One geometry's plain, Lod and Grad fetches. A gradient has `axes` axes.
#define __HEDDLE_FETCHES(Shape, geometry, axes, parameters, arguments, place, ...)              \
  __HEDDLE_FETCH(tex##Shape, cudaTextureType##Shape, _Fetched, parameters, arguments,           \
                 __HEDDLE_TEXTURE_ASM("tex." geometry ".v4.u32.f32", place "]", __VA_ARGS__))   \
  __HEDDLE_FETCH(tex##Shape##Lod, cudaTextureType##Shape, _Fetched,                             \
                 (__HEDDLE_LIST parameters, float __level), (__HEDDLE_LIST arguments, __level), \
                 __HEDDLE_TEXTURE_ASM("tex.level." geometry ".v4.u32.f32", place "], %[__e]",   \
                                      __VA_ARGS__, [__e] "f"(__level)))                         \
  __HEDDLE_FETCH(                                                                               \
      tex##Shape##Grad, cudaTextureType##Shape, _Fetched,                                       \
      (__HEDDLE_LIST parameters, __HEDDLE_SLOPE##axes __dx, __HEDDLE_SLOPE##axes __dy),         \
      (__HEDDLE_LIST arguments, __dx, __dy),                                                    \
      __HEDDLE_TEXTURE_ASM(                                                                     \
          "tex.grad." geometry ".v4.u32.f32",                                                   \
          place "], " __HEDDLE_SLOPE_TEXT##axes(__dx) ", " __HEDDLE_SLOPE_TEXT##axes(__dy),     \
          __VA_ARGS__, __HEDDLE_SLOPE_INPUTS##axes(__dx), __HEDDLE_SLOPE_INPUTS##axes(__dy)))

// clang-format off
#define __HEDDLE_SLOPE1 float
#define __HEDDLE_SLOPE2 float2
#define __HEDDLE_SLOPE3 float4
#define __HEDDLE_SLOPE_TEXT1(d) "{%[" #d "]}"
#define __HEDDLE_SLOPE_TEXT2(d) "{%[" #d "0], %[" #d "1]}"
#define __HEDDLE_SLOPE_TEXT3(d) "{%[" #d "0], %[" #d "1], %[" #d "2], %[" #d "2]}"
#define __HEDDLE_SLOPE_INPUTS1(d) [d] "f"(d)
#define __HEDDLE_SLOPE_INPUTS2(d) [d##0] "f"(d.x), [d##1] "f"(d.y)
#define __HEDDLE_SLOPE_INPUTS3(d) __HEDDLE_SLOPE_INPUTS2(d), [d##2] "f"(d.z)

__HEDDLE_FETCHES(1D, "1d", 1, (float __x), (__x), "{%5}", "f"(__x))
__HEDDLE_FETCHES(2D, "2d", 2, (float __x, float __y), (__x, __y), "{%5, %6}", "f"(__x), "f"(__y))
__HEDDLE_FETCHES(3D, "3d", 3, (float __x, float __y, float __z), (__x, __y, __z),
                 "{%5, %6, %7, %7}", "f"(__x), "f"(__y), "f"(__z))
__HEDDLE_FETCHES(Cubemap, "cube", 3, (float __x, float __y, float __z), (__x, __y, __z),
                 "{%5, %6, %7, %7}", "f"(__x), "f"(__y), "f"(__z))
__HEDDLE_FETCHES(1DLayered, "a1d", 1, (float __x, int __layer), (__x, __layer),
                 "{%5, %6}", "r"(__layer), "f"(__x))
__HEDDLE_FETCHES(2DLayered, "a2d", 2, (float __x, float __y, int __layer), (__x, __y, __layer),
                 "{%5, %6, %7, %7}", "r"(__layer), "f"(__x), "f"(__y))
__HEDDLE_FETCHES(CubemapLayered, "acube", 3, (float __x, float __y, float __z, int __layer),
                 (__x, __y, __z, __layer),
                 "{%5, %6, %7, %8}", "r"(__layer), "f"(__x), "f"(__y), "f"(__z))

__HEDDLE_FETCH(tex1Dfetch, cudaTextureType1D, _Fetched, (int __x), (__x),
               __HEDDLE_TEXTURE_ASM("tex.1d.v4.u32.s32", "{%5}]", "r"(__x)))

#define __HEDDLE_GATHER(channel) \
  __HEDDLE_TEXTURE_ASM("tld4." channel ".2d.v4.u32.f32", "{%5, %6}]", "f"(__x), "f"(__y))
__HEDDLE_FETCH(tex2Dgather, cudaTextureType2D, typename __heddle::Texel<_Fetched>::Gathered,
               (float __x, float __y, int __channel = 0), (__x, __y, __channel),
               switch (__channel) {
                 case 1: __HEDDLE_GATHER("g"); break;
                 case 2: __HEDDLE_GATHER("b"); break;
                 case 3: __HEDDLE_GATHER("a"); break;
                 default: __HEDDLE_GATHER("r");
               })
// clang-format on
