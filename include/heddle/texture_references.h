// texture<> and surface<> variables, which CUDA 12 removed. On the device such a variable holds the
// handle of an object, which binding creates (src/runtime/texture_references.cpp).
//
// Programs written since then may have their own `texture` or `surface`, so these two are in a
// namespace, and the compiler turns to them only when it finds nothing else by that name.
#pragma once
#pragma clang system_header

#include "../channel_descriptor.h"
#include "attributes.h"

namespace __heddle {

template <class _Tp, int _Shape = cudaTextureType1D,
          cudaTextureReadMode _Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
  __host__ texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
                   cudaTextureAddressMode __address = cudaAddressModeClamp,
                   cudaChannelFormatDesc __format = cudaCreateChannelDesc<_Tp>())
      : textureReference{__normalized, __filter, {__address, __address, __address}, __format} {
    __readMode = _Mode;
  }
};

template <class _Tp, int _Shape = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {
  __host__ surface(cudaChannelFormatDesc __format = cudaCreateChannelDesc<_Tp>())
      : surfaceReference{__format} {}
  __HEDDLE_DEVICE operator cudaSurfaceObject_t() const {
    return *reinterpret_cast<const cudaSurfaceObject_t*>(this);
  }
};

__HEDDLE_DEVICE cudaTextureObject_t objectOf(const textureReference& __reference) {
  return *reinterpret_cast<const cudaTextureObject_t*>(&__reference);
}

// What a fetch through a reference returns.
template <class _Tp, cudaTextureReadMode _Mode>
struct Fetched {
  typedef _Tp type;
};
template <class _Tp>
struct Fetched<_Tp, cudaReadModeNormalizedFloat> {
  typedef typename Texel<_Tp>::Normalized type;
};

}  // namespace __heddle

extern "C++" {

inline cudaError_t cudaBindTexture(size_t* __offset, const textureReference& __reference,
                                   const void* __pointer, const cudaChannelFormatDesc& __format,
                                   size_t __bytes = ~0U) {
  return cudaBindTexture(__offset, &__reference, __pointer, &__format, __bytes);
}

inline cudaError_t cudaBindTexture(size_t* __offset, const textureReference& __reference,
                                   const void* __pointer, size_t __bytes = ~0U) {
  return cudaBindTexture(__offset, __reference, __pointer, __reference.channelDesc, __bytes);
}

inline cudaError_t cudaBindTexture2D(size_t* __offset, const textureReference& __reference,
                                     const void* __pointer, const cudaChannelFormatDesc& __format,
                                     size_t __width, size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, &__reference, __pointer, &__format, __width, __height,
                           __pitch);
}

inline cudaError_t cudaBindTexture2D(size_t* __offset, const textureReference& __reference,
                                     const void* __pointer, size_t __width, size_t __height,
                                     size_t __pitch) {
  return cudaBindTexture2D(__offset, __reference, __pointer, __reference.channelDesc, __width,
                           __height, __pitch);
}

inline cudaError_t cudaUnbindTexture(const textureReference& __reference) {
  return cudaUnbindTexture(&__reference);
}

// An array knows its own format, so these need none.
#define __HEDDLE_BIND(name, Reference, Array)                                                \
  inline cudaError_t name(const Reference& __reference, Array __array,                       \
                          const cudaChannelFormatDesc& __format = cudaChannelFormatDesc()) { \
    return name(&__reference, __array, &__format);                                           \
  }
__HEDDLE_BIND(cudaBindTextureToArray, textureReference, cudaArray_const_t)
__HEDDLE_BIND(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
__HEDDLE_BIND(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef __HEDDLE_BIND

inline cudaError_t cudaGetTextureAlignmentOffset(size_t* __offset,
                                                 const textureReference& __reference) {
  return cudaGetTextureAlignmentOffset(__offset, &__reference);
}
}
