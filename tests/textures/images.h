// Arrays of random texels, and hashes of what kernels read from them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "../runtime/probe.h"

inline uint32_t randomBits() {
  static uint32_t state = 2463534242u;
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}

inline int randomIn(int low, int high) { return low + int(randomBits() % (high - low + 1)); }

template <class T>
T* upload(const std::vector<T>& values) {
  T* device;
  MUST(cudaMalloc(&device, values.size() * sizeof(T)));
  MUST(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
  return device;
}

template <class T>
std::vector<T> download(const T* device, size_t count) {
  std::vector<T> values(count);
  MUST(cudaGetLastError());
  MUST(cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDefault));
  return values;
}

struct Hash {
  uint32_t value = 2166136261u;

  template <class T>
  void add(const std::vector<T>& values) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
    for (size_t i = 0; i < values.size() * sizeof(T); i++) value = (value ^ bytes[i]) * 16777619u;
  }
};

// Floats are of similar size, so that every bit of a blend counts, with a few that are not finite.
inline std::vector<uint8_t> randomTexels(const cudaChannelFormatDesc& format, size_t bytes) {
  std::vector<uint8_t> texels(bytes);
  for (uint8_t& byte : texels) byte = randomBits();
  if (format.f != cudaChannelFormatKindFloat) return texels;
  const size_t step = format.x / 8;
  for (size_t top = step - 1; top < bytes; top += step) {
    if (randomIn(0, 9) == 0) continue;
    texels[top] = (texels[top] & 0x80) | (step == 4 ? randomIn(0x3E, 0x41) : randomIn(0x30, 0x48));
  }
  return texels;
}

// A copy of a whole array to or from dense rows, which lacks only its pointer and its array.
inline cudaMemcpy3DParms wholeArray(cudaArray_t array, cudaChannelFormatDesc& format) {
  cudaMemcpy3DParms copy = {};
  MUST(cudaArrayGetInfo(&format, &copy.extent, nullptr, array));
  const auto [width, height, depth] = copy.extent;
  copy.extent = {width, std::max<size_t>(height, 1), std::max<size_t>(depth, 1)};
  copy.srcPtr = copy.dstPtr = {nullptr, width * (format.x + format.y + format.z + format.w) / 8,
                               width, copy.extent.height};
  copy.kind = cudaMemcpyDefault;
  return copy;
}

inline void fillRandomly(cudaArray_t array) {
  cudaChannelFormatDesc format;
  cudaMemcpy3DParms copy = wholeArray(array, format);
  auto texels = randomTexels(format, copy.srcPtr.pitch * copy.extent.height * copy.extent.depth);
  copy.srcPtr.ptr = texels.data();
  copy.dstArray = array;
  MUST(cudaMemcpy3D(&copy));
}

inline std::vector<uint8_t> contentsOf(cudaArray_t array) {
  cudaChannelFormatDesc format;
  cudaMemcpy3DParms copy = wholeArray(array, format);
  std::vector<uint8_t> bytes(copy.dstPtr.pitch * copy.extent.height * copy.extent.depth);
  copy.dstPtr.ptr = bytes.data();
  copy.srcArray = array;
  MUST(cudaMemcpy3D(&copy));
  return bytes;
}

inline cudaResourceDesc randomArray(cudaChannelFormatDesc format, cudaExtent extent,
                                    unsigned flags = 0) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  MUST(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  fillRandomly(resource.res.array.array);
  return resource;
}

inline cudaResourceDesc randomMipmap(cudaChannelFormatDesc format, cudaExtent extent,
                                     unsigned levels, unsigned flags = 0) {
  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  MUST(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, levels, flags));
  for (unsigned level = 0; level < levels; level++) {
    cudaArray_t array;
    MUST(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    fillRandomly(array);
  }
  return resource;
}

inline cudaTextureObject_t textureOf(const cudaResourceDesc& resource,
                                     const cudaTextureDesc& sampling = {},
                                     const cudaResourceViewDesc* view = nullptr) {
  cudaTextureObject_t texture;
  MUST(cudaCreateTextureObject(&texture, &resource, &sampling, view));
  return texture;
}

inline cudaSurfaceObject_t surfaceOf(const cudaResourceDesc& resource) {
  cudaSurfaceObject_t surface;
  MUST(cudaCreateSurfaceObject(&surface, &resource));
  return surface;
}
