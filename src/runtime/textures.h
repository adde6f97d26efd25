// Texture and surface objects, and the references that are built on them.
#pragma once

#include "runtime/arrays.h"

namespace heddle::runtime {

enum class ObjectKind : std::uint8_t { Texture, Surface };

struct TextureObject {
  Context& context;
  Owner owner;
  std::unique_ptr<device::TextureObject> native;
  // As the program gave them.
  cudaResourceDesc resource;
  cudaTextureDesc sampling{};
  std::optional<cudaResourceViewDesc> view;
};

// The runtime API refuses modes that make no sense for the format. The driver API ignores them.
void requireSuitableModes(const cudaResourceDesc& resource, const cudaTextureDesc& sampling);

cudaTextureObject_t createTexture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling,
                                  const cudaResourceViewDesc* view);
cudaSurfaceObject_t createSurface(const cudaResourceDesc& resource);
std::shared_ptr<const TextureObject> findObject(ObjectKind kind, std::uint64_t handle);
void destroyObject(ObjectKind kind, std::uint64_t handle);
std::size_t maxLinearTexels(Context& context, const cudaChannelFormatDesc& channels);

// For the end of one context or of all, when the device is idle: bindings, objects and arrays.
void releaseTextures(Context& context, std::optional<Owner> owner = {});

// Binding memory returns how many bytes before it the texture starts, for the sake of alignment.
// That must be 0 unless `mayShift`.
std::size_t bindTexture(const textureReference* reference, cudaResourceDesc resource,
                        bool mayShift = false);
void unbindTexture(const textureReference* reference);
std::size_t shiftOfBinding(const textureReference* reference);
void bindSurface(const surfaceReference* reference, cudaArray_const_t array);
// A program may change a reference's fields after binding it, so each launch looks at them again.
void refreshBindings(Context& context);
void forgetBindings(Context& context, std::optional<Owner> owner);

}  // namespace heddle::runtime
