// What the runtime asks of a device for arrays, textures and surfaces. The runtime has checked
// every shape, format and mode before it calls.
#pragma once

#include "device/device.h"

namespace heddle::device {

struct TexelFormat {
  cudaChannelFormatKind kind = cudaChannelFormatKindFloat;  // Signed, Unsigned or Float.
  unsigned bits = 32;                                       // Of each channel.
  unsigned channels = 1;

  [[nodiscard]] unsigned bytes() const { return bits / 8 * channels; }
  [[nodiscard]] bool isFloat() const { return kind == cudaChannelFormatKindFloat; }
  [[nodiscard]] bool canBeNormalised() const { return !isFloat() && bits < 32; }
};

// A height or depth of 0 means that the array lacks that axis. The depth of a layered array or a
// cubemap counts its layers or faces.
struct ArrayShape {
  TexelFormat format;
  cudaExtent extent{};
  unsigned flags = 0;
  unsigned mipmapLevels = 0;  // 0 for a plain array.

  [[nodiscard]] bool isLayered() const { return (flags & cudaArrayLayered) != 0; }
  [[nodiscard]] bool isCubemap() const { return (flags & cudaArrayCubemap) != 0; }
  [[nodiscard]] bool isVolume() const { return extent.depth != 0 && !isLayered() && !isCubemap(); }
  [[nodiscard]] unsigned levels() const { return mipmapLevels != 0 ? mipmapLevels : 1; }
  [[nodiscard]] cudaExtent extentAt(unsigned level) const;
  [[nodiscard]] Extent bytesAt(unsigned level) const;
};

// No queued work uses it when it is destroyed, unless the program is wrong.
class Array {
 public:
  explicit Array(const ArrayShape& shape) : shape_(shape) {}
  virtual ~Array() = default;

  [[nodiscard]] const ArrayShape& shape() const { return shape_; }
  // A level's first byte, for copies. Its rows and slices have no gaps between them.
  [[nodiscard]] virtual Place origin(unsigned level) const = 0;

 private:
  ArrayShape shape_;
};

struct TextureSource {
  cudaResourceType type = cudaResourceTypeArray;
  TexelFormat format;  // The view's, if there is one.
  const Array* array = nullptr;
  unsigned level = 0;  // For cudaResourceTypeArray.
  std::optional<cudaResourceViewDesc> view;
  // For linear and pitched memory.
  Place memory;
  std::size_t width = 0;
  std::size_t height = 0;
};

// Kernels that are already queued may still use it after it has been destroyed.
class TextureObject {
 public:
  virtual ~TextureObject() = default;
  [[nodiscard]] virtual std::uint64_t handle() const = 0;  // As kernels know it. Never 0.
};

class Textures {
 public:
  virtual ~Textures() = default;
  virtual Error createArray(const ArrayShape& shape, std::unique_ptr<Array>& array) = 0;
  // The read mode is ignored if the format can't be normalised.
  virtual Error createTexture(const TextureSource& source, const cudaTextureDesc& sampling,
                              std::unique_ptr<TextureObject>& object) = 0;
  virtual Error createSurface(const Array& array, unsigned level,
                              std::unique_ptr<TextureObject>& object) = 0;
  virtual Error maxLinearTexels(TexelFormat format, std::size_t& texels) = 0;
};

}  // namespace heddle::device
