// Texture and surface references, built on objects. The compiler makes the device's side of a
// reference an ordinary 64-bit variable, and binding stores the handle of a new object in it.
//
// Kernels that are already queued must keep the old binding, so a change waits for the device.
// Programs often bind the same memory again before every launch, and that changes nothing.

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "runtime/allocations.h"
#include "runtime/programs.h"
#include "runtime/tables.h"
#include "runtime/textures.h"

namespace heddle::runtime {
namespace {

struct Binding {
  Owner owner = nullptr;
  ObjectKind kind = ObjectKind::Texture;
  std::uint64_t object = 0;
  cudaResourceDesc resource{};
  textureReference fields{};  // As they were when the object was made.
  std::size_t shift = 0;
  bool isBound = false;  // Unbinding leaves the object, as it left the hardware's state.
};

struct Bindings {
  std::mutex mutex;
  std::map<std::pair<const Context*, const void*>, Binding> all;
};

constinit std::atomic<bool> anyBindings = false;

cudaTextureDesc samplingOf(const textureReference& fields, const cudaResourceDesc& resource) {
  // Linear memory is never filtered.
  const bool filters = resource.resType != cudaResourceTypeLinear;
  return {.addressMode = {fields.addressMode[0], fields.addressMode[1], fields.addressMode[2]},
          .filterMode = filters ? fields.filterMode : cudaFilterModePoint,
          .readMode = fields.__readMode,
          .sRGB = fields.sRGB,
          .normalizedCoords = fields.normalized,
          .maxAnisotropy = fields.maxAnisotropy,
          .mipmapFilterMode = fields.mipmapFilterMode,
          .mipmapLevelBias = fields.mipmapLevelBias,
          .minMipmapLevelClamp = fields.minMipmapLevelClamp,
          .maxMipmapLevelClamp = fields.maxMipmapLevelClamp,
          .disableTrilinearOptimization = fields.disableTrilinearOptimization};
}

// A difference in padding only costs a new object.
template <class T>
bool haveSameBytes(const T& a, const T& b) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
  return std::memcmp(&a, &b, sizeof(T)) == 0;
}

Address variableOf(Context& context, const void* reference, cudaError_t unknown) {
  try {
    return findVariable(context, reference).address;
  } catch (const Failure& failure) {
    fail(failure.error == cudaErrorInvalidSymbol ? unknown : failure.error);
  }
}

// Goes straight to the device, so that a stream's capture does not record it.
void replaceObject(Context& context, Address variable, Binding& binding, std::uint64_t object) {
  constexpr std::size_t kBytes = sizeof(object);
  const std::uint64_t old = std::exchange(binding.object, object);
  context.check(context.use().synchronize());
  context.check(context.use().copy({.to = {variable, MemoryKind::Device, kBytes, kBytes},
                                    .from = {addressOf(&object), {}, kBytes, kBytes},
                                    .extent = {kBytes},
                                    .wait = true},
                                   device::kLegacyStream));
  destroyObject(binding.kind, old);
}

void rebind(Context& context, const textureReference& reference, Binding& binding,
            const cudaResourceDesc& resource) {
  const Address variable = variableOf(context, &reference, cudaErrorInvalidTexture);
  const cudaTextureDesc sampling = samplingOf(reference, resource);
  requireSuitableModes(resource, sampling);
  replaceObject(context, variable, binding, createTexture(resource, sampling, nullptr));
  std::memcpy(&binding.resource, &resource, sizeof(resource));
  binding.fields = reference;
}

// Moves the start of the memory back to an aligned address, and returns how far.
std::size_t align(const Context& context, cudaResourceDesc& resource) {
  const bool isLinear = resource.resType == cudaResourceTypeLinear;
  if (!isLinear && resource.resType != cudaResourceTypePitch2D) return 0;
  void*& pointer = isLinear ? resource.res.linear.devPtr : resource.res.pitch2D.devPtr;
  const Address address = addressOf(pointer);
  const auto allocation = AllocationTable::instance().find(address);
  if (!allocation) fail(cudaErrorInvalidValue);
  const std::size_t shift = address % context.attribute(cudaDevAttrTextureAlignment);
  pointer = pointerTo(address - shift);
  if (isLinear) {
    std::size_t& bytes = resource.res.linear.sizeInBytes;
    bytes = shift + std::min(bytes, allocation->base + allocation->bytes - address);
  } else {
    resource.res.pitch2D.width += shift / checkedFormat(resource.res.pitch2D.desc).bytes();
  }
  return shift;
}

template <class Body>
auto withBinding(const void* reference, cudaError_t unknown, Body body) {
  require(reference != nullptr, unknown);
  Context& context = currentContext();
  auto& bindings = immortal<Bindings>();
  const std::scoped_lock lock(bindings.mutex);
  anyBindings = true;
  return body(context, bindings.all[{&context, reference}]);
}

}  // namespace

std::size_t bindTexture(const textureReference* reference, cudaResourceDesc resource,
                        bool mayShift) {
  return withBinding(reference, cudaErrorInvalidTexture, [&](Context& context, Binding& binding) {
    const std::size_t shift = align(context, resource);
    require(shift == 0 || mayShift);
    if (binding.object == 0 || !haveSameBytes(binding.resource, resource) ||
        !haveSameBytes(binding.fields, *reference)) {
      rebind(context, *reference, binding, resource);
      binding.owner = currentOwner();
    }
    binding.isBound = true;
    return binding.shift = shift;
  });
}

void unbindTexture(const textureReference* reference) {
  withBinding(reference, cudaErrorInvalidTexture, [&](Context& context, Binding& binding) {
    variableOf(context, reference, cudaErrorInvalidTexture);
    binding.isBound = false;
  });
}

std::size_t shiftOfBinding(const textureReference* reference) {
  return withBinding(reference, cudaErrorInvalidTexture, [](Context&, const Binding& binding) {
    require(binding.isBound, cudaErrorInvalidTextureBinding);
    return binding.shift;
  });
}

void bindSurface(const surfaceReference* reference, cudaArray_const_t array) {
  withBinding(reference, cudaErrorInvalidSurface, [&](Context& context, Binding& binding) {
    const Address variable = variableOf(context, reference, cudaErrorInvalidSurface);
    binding.owner = currentOwner();
    binding.kind = ObjectKind::Surface;
    replaceObject(context, variable, binding,
                  createSurface({cudaResourceTypeArray, {{const_cast<cudaArray_t>(array)}}}));
  });
}

void refreshBindings(Context& context) {
  if (!anyBindings.load(std::memory_order_relaxed)) return;
  auto& bindings = immortal<Bindings>();
  const std::scoped_lock lock(bindings.mutex);
  for (auto& [key, binding] : bindings.all) {
    // The reference is gone if its library has been unloaded.
    if (key.first != &context || !binding.isBound || !isRegisteredVariable(key.second)) continue;
    const auto& reference = *static_cast<const textureReference*>(key.second);
    if (haveSameBytes(binding.fields, reference)) continue;
    try {
      rebind(context, reference, binding, cudaResourceDesc(binding.resource));
    } catch (const Failure& failure) {
      if (failure.error != cudaErrorInvalidResourceHandle) throw;
      binding.isBound = false;  // Its array has been freed.
    }
  }
}

void forgetBindings(Context& context, std::optional<Owner> owner) {
  auto& bindings = immortal<Bindings>();
  const std::scoped_lock lock(bindings.mutex);
  std::erase_if(bindings.all, [&](const auto& entry) {
    return entry.first.first == &context && (!owner || entry.second.owner == *owner);
  });
}

}  // namespace heddle::runtime
