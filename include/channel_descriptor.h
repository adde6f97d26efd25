/* cudaCreateChannelDesc<T>(), and the table of the types that a texel can have. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

namespace __heddle {

template <class _Tp>
struct Texel {
  enum { __bits = 0, __channels = 0, __kind = cudaChannelFormatKindNone };
};

/* Normalized is what cudaReadModeNormalizedFloat gives, and Gathered what tex2Dgather does. */
#define __HEDDLE_TEXEL(type, family, channel, kind, count, normalized) \
  template <>                                                          \
  struct Texel<type> {                                                 \
    typedef channel Channel;                                           \
    typedef normalized Normalized;                                     \
    typedef family##4 Gathered;                                        \
    enum {                                                             \
      __bits = 8 * sizeof(channel),                                    \
      __channels = count,                                              \
      __kind = cudaChannelFormatKind##kind                             \
    };                                                                 \
  };
#define __HEDDLE_TEXELS(family, channel, kind)                \
  __HEDDLE_TEXEL(channel, family, channel, kind, 1, float)    \
  __HEDDLE_TEXEL(family##1, family, channel, kind, 1, float1) \
  __HEDDLE_TEXEL(family##2, family, channel, kind, 2, float2) \
  __HEDDLE_TEXEL(family##4, family, channel, kind, 4, float4)

__HEDDLE_TEXELS(char, signed char, Signed)
__HEDDLE_TEXELS(uchar, unsigned char, Unsigned)
__HEDDLE_TEXELS(short, short, Signed)
__HEDDLE_TEXELS(ushort, unsigned short, Unsigned)
__HEDDLE_TEXELS(int, int, Signed)
__HEDDLE_TEXELS(uint, unsigned int, Unsigned)
__HEDDLE_TEXELS(float, float, Float)
#ifdef __CHAR_UNSIGNED__
__HEDDLE_TEXEL(char, uchar, char, Unsigned, 1, float)
#else
__HEDDLE_TEXEL(char, char, char, Signed, 1, float)
#endif
#undef __HEDDLE_TEXELS
#undef __HEDDLE_TEXEL

inline cudaChannelFormatDesc describeChannels(int __bits, int __count, int __kind) {
  const cudaChannelFormatDesc __format = {__bits, __count > 1 ? __bits : 0,
                                          __count > 2 ? __bits : 0, __count > 2 ? __bits : 0,
                                          static_cast<cudaChannelFormatKind>(__kind)};
  return __format;
}

}  // namespace __heddle

/* A type that no texel can have, such as float3 or double, gives cudaChannelFormatKindNone. */
template <class _Tp>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef __heddle::Texel<_Tp> _Texel;
  return __heddle::describeChannels(_Texel::__bits, _Texel::__channels, _Texel::__kind);
}

/* The normalised kinds run through 1, 2 and 4 channels of 8 bits, and then of 16. */
template <cudaChannelFormatKind _Kind>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  const int __place = _Kind - cudaChannelFormatKindUnsignedNormalized8X1;
  if (__place < 0 || _Kind > cudaChannelFormatKindSignedNormalized16X4) {
    return __heddle::describeChannels(0, 0, _Kind);
  }
  return __heddle::describeChannels(__place % 6 < 3 ? 8 : 16, __place % 3 + 1, _Kind);
}

#define __HEDDLE_HALF_CHANNELS(suffix, count)                                 \
  inline cudaChannelFormatDesc cudaCreateChannelDesc##suffix() {              \
    return __heddle::describeChannels(16, count, cudaChannelFormatKindFloat); \
  }
__HEDDLE_HALF_CHANNELS(Half, 1)
__HEDDLE_HALF_CHANNELS(Half1, 1)
__HEDDLE_HALF_CHANNELS(Half2, 2)
__HEDDLE_HALF_CHANNELS(Half4, 4)
#undef __HEDDLE_HALF_CHANNELS
}
#endif

#endif
