// The rules for texture and surface objects, as an H100 applies them (tests/textures/objects.cu).
// Like a GPU, they don't ask whether the memory under a texture exists.

#include "runtime/textures.h"

#include "device/texture_formats.h"
#include "runtime/allocations.h"
#include "runtime/tables.h"

namespace heddle::runtime {
namespace {

using ObjectTable = SharedTable<std::uint64_t, const TextureObject>;

// Each device numbers its objects by itself, in fewer than 48 bits.
std::uint64_t keyOf(const Context& context, ObjectKind kind, std::uint64_t handle) {
  require(handle >> 48 == 0);
  return handle | std::uint64_t(kind) << 48 | std::uint64_t(context.number()) << 49;
}

std::uint64_t add(ObjectKind kind, TextureObject object) {
  const std::uint64_t handle = object.native->handle();
  const std::uint64_t key = keyOf(object.context, kind, handle);
  immortal<ObjectTable>().insert(key, std::make_shared<TextureObject>(std::move(object)));
  return handle;
}

// Null for linear and pitched memory.
std::shared_ptr<const Array> arrayOf(const cudaResourceDesc& resource) {
  switch (resource.resType) {
    case cudaResourceTypeArray: return findArray(resource.res.array.array);
    case cudaResourceTypeMipmappedArray: return findMipmap(resource.res.mipmap.mipmap);
    case cudaResourceTypeLinear:
    case cudaResourceTypePitch2D: return nullptr;
  }
  fail(cudaErrorInvalidValue);
}

cudaChannelFormatDesc channelsOf(const cudaResourceDesc& resource) {
  if (const auto array = arrayOf(resource)) return array->channels;
  return resource.resType == cudaResourceTypeLinear ? resource.res.linear.desc
                                                    : resource.res.pitch2D.desc;
}

device::Place memoryAt(const Context& context, const void* pointer) {
  const Address address = addressOf(pointer);
  require(address != 0 && address % context.attribute(cudaDevAttrTextureAlignment) == 0);
  const auto allocation = AllocationTable::instance().find(address);
  return {address, allocation ? allocation->kind : MemoryKind::Pageable};
}

void describeMemory(Context& context, const cudaResourceDesc& resource,
                    device::TextureSource& source) {
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& [pointer, channels, bytes] = resource.res.linear;
    source.memory = memoryAt(context, pointer);
    source.width = bytes / source.format.bytes();
    require(source.width <= maxLinearTexels(context, channels));
    return;
  }
  const auto limit = [&](cudaDeviceAttr name) { return std::size_t(context.attribute(name)); };
  const auto& [pointer, channels, width, height, pitch] = resource.res.pitch2D;
  require(width <= limit(cudaDevAttrMaxTexture2DLinearWidth) &&
          height <= limit(cudaDevAttrMaxTexture2DLinearHeight) &&
          pitch <= limit(cudaDevAttrMaxTexture2DLinearPitch) &&
          pitch % limit(cudaDevAttrTexturePitchAlignment) == 0);
  source.memory = memoryAt(context, pointer);
  source.memory.rowPitch = pitch;
  source.width = width;
  source.height = height;
}

// A view gives the texels another format of the same size, and may leave out levels and layers.
void applyView(const Array& array, const cudaResourceViewDesc& view,
               device::TextureSource& source) {
  if (view.format >= cudaResViewFormatUnsignedBlockCompressed1 &&
      view.format <= cudaResViewFormatUnsignedBlockCompressed7) {
    failUnsupported("a block-compressed resource view");
  }
  const auto format = device::formatOf(view.format);
  if (!format || format->bytes() != source.format.bytes()) fail(cudaErrorInvalidValue);
  const cudaExtent extent = array.shape().extentAt(array.level);
  require(view.width == extent.width && view.height == extent.height && view.depth == extent.depth);
  require(view.firstMipmapLevel <= view.lastMipmapLevel && view.firstLayer <= view.lastLayer);
  require(view.lastMipmapLevel == 0 || source.type == cudaResourceTypeMipmappedArray);
  require(view.lastLayer == 0 || array.shape().isLayered());
  source.format = *format;
  source.view = view;
}

}  // namespace

void requireSuitableModes(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
  const cudaChannelFormatDesc channels = channelsOf(resource);
  const device::TexelFormat format = checkedFormat(channels);
  if (device::isAlwaysNormalised(channels)) return;
  const bool normalises = sampling.readMode == cudaReadModeNormalizedFloat;
  if (sampling.filterMode == cudaFilterModeLinear) {
    require(format.isFloat() || (normalises && format.canBeNormalised()),
            cudaErrorInvalidFilterSetting);
  }
  require(!normalises || format.canBeNormalised(), cudaErrorInvalidNormSetting);
}

cudaTextureObject_t createTexture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling,
                                  const cudaResourceViewDesc* view) {
  Context& context = currentContext();
  const cudaChannelFormatDesc channels = channelsOf(resource);
  device::TextureSource source = {resource.resType, checkedFormat(channels)};
  const auto array = arrayOf(resource);
  if (array) {
    require(&array->context == &context, cudaErrorInvalidResourceHandle);
    source.array = array->storage.get();
    source.level = array->level;
    if (view != nullptr) applyView(*array, *view, source);
  } else {
    describeMemory(context, resource, source);
  }
  for (const unsigned mode : sampling.addressMode) require(mode <= cudaAddressModeBorder);
  require(unsigned(sampling.filterMode) <= cudaFilterModeLinear &&
          unsigned(sampling.mipmapFilterMode) <= cudaFilterModeLinear);
  require(sampling.seamlessCubemap == 0 || (array && array->shape().isCubemap()));

  cudaTextureDesc applied = sampling;
  if (device::isAlwaysNormalised(channels)) applied.readMode = cudaReadModeNormalizedFloat;
  TextureObject object = {context, currentOwner(), nullptr, resource, sampling, source.view};
  context.check(context.use().textures().createTexture(source, applied, object.native));
  return add(ObjectKind::Texture, std::move(object));
}

cudaSurfaceObject_t createSurface(const cudaResourceDesc& resource) {
  Context& context = currentContext();
  require(resource.resType == cudaResourceTypeArray);
  const auto array = arrayOf(resource);
  require(&array->context == &context, cudaErrorInvalidResourceHandle);
  TextureObject object = {context, currentOwner(), nullptr, resource};
  context.check(
      context.use().textures().createSurface(*array->storage, array->level, object.native));
  return add(ObjectKind::Surface, std::move(object));
}

std::shared_ptr<const TextureObject> findObject(ObjectKind kind, std::uint64_t handle) {
  auto object = immortal<ObjectTable>().find(keyOf(currentContext(), kind, handle));
  require(object != nullptr);
  return object;
}

void destroyObject(ObjectKind kind, std::uint64_t handle) {
  Context& context = currentContext();
  context.use();
  immortal<ObjectTable>().remove(keyOf(context, kind, handle));
}

std::size_t maxLinearTexels(Context& context, const cudaChannelFormatDesc& channels) {
  std::size_t texels = 0;
  context.check(context.device().textures().maxLinearTexels(checkedFormat(channels), texels));
  return texels;
}

void releaseTextures(Context& context, std::optional<Owner> owner) {
  forgetBindings(context, owner);
  immortal<ObjectTable>().removeIf([&](const TextureObject& object) {
    return &object.context == &context && (!owner || object.owner == *owner);
  });
  releaseArrays(context, owner);
}

}  // namespace heddle::runtime
