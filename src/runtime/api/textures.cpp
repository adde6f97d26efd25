// Entry points for arrays, texture and surface objects, and references.

#include "runtime/textures.h"

#include <cuda_runtime_api.h>

#include "runtime/platform.h"
#include "runtime/programs.h"

using namespace heddle::runtime;

namespace {

// A program that takes no offset can't allow for a shift.
void bindMemory(size_t* offset, const textureReference* reference,
                const cudaResourceDesc& resource) {
  const size_t shift = bindTexture(reference, resource, offset != nullptr);
  if (offset != nullptr) *offset = shift;
}

cudaResourceDesc emptyResource(cudaResourceType type) { return {type, {.reserved = {}}}; }

template <class Reference>
cudaError_t findReference(const Reference** reference, const void* symbol, cudaError_t unknown) {
  return answer(reference, [&] {
    require(isRegisteredVariable(symbol), unknown);
    return static_cast<const Reference*>(symbol);
  });
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return answer(array, [&] { return allocateArray(required(format), extent, flags); });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap,
                                     const cudaChannelFormatDesc* format, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
  return answer(mipmap, [&] { return allocateMipmap(required(format), extent, levels, flags); });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
  return answer(array, [&] {
    const auto whole = findMipmap(mipmap);
    require(level < whole->levels.size());
    return whole->levels[level];
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return guard([&] { freeArray(array); });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return guard([&] { freeMipmap(mipmap); });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return guard([&] {
    const auto found = findArray(array);
    if (format != nullptr) *format = found->channels;
    if (extent != nullptr) *extent = found->shape().extentAt(found->level);
    if (flags != nullptr) *flags = found->shape().flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return answer(format, [&] { return findArray(array)->channels; });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  return answer(object, [&] {
    require(resource != nullptr);
    require(sampling != nullptr, cudaErrorInvalidResourceHandle);
    requireSuitableModes(*resource, *sampling);
    return createTexture(*resource, *sampling, view);
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return guard([&] { destroyObject(ObjectKind::Texture, object); });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t object) {
  return answer(resource, [&] { return findObject(ObjectKind::Texture, object)->resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t object) {
  return answer(sampling, [&] { return findObject(ObjectKind::Texture, object)->sampling; });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view,
                                                 cudaTextureObject_t object) {
  return answer(view, [&] {
    return findObject(ObjectKind::Texture, object)->view.value_or(cudaResourceViewDesc{});
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  return answer(object, [&] { return createSurface(required(resource)); });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return guard([&] { destroyObject(ObjectKind::Surface, object); });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t object) {
  return answer(resource, [&] { return findObject(ObjectKind::Surface, object)->resource; });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels,
                                                 const cudaChannelFormatDesc* format, int device) {
  return answer(texels, [&] { return maxLinearTexels(contextAt(device), required(format)); });
}

// Clang also passes the reference's shape and read mode, which the host's side knows as well.
__HEDDLE_API void __cudaRegisterTexture(Program* program, const void* reference,
                                        const char* /*hostName*/, const char* name) {
  registerVariable(*program, reference, name);
}

__HEDDLE_API void __cudaRegisterSurface(Program* program, const void* reference,
                                        const char* /*hostName*/, const char* name) {
  registerVariable(*program, reference, name);
}

cudaError_t cudaBindTexture(size_t* offset, const textureReference* reference, const void* pointer,
                            const cudaChannelFormatDesc* format, size_t bytes) {
  return guard([&] {
    cudaResourceDesc resource = emptyResource(cudaResourceTypeLinear);
    resource.res.linear = {const_cast<void*>(pointer), required(format), bytes};
    bindMemory(offset, reference, resource);
  });
}

cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* reference,
                              const void* pointer, const cudaChannelFormatDesc* format,
                              size_t width, size_t height, size_t pitch) {
  return guard([&] {
    cudaResourceDesc resource = emptyResource(cudaResourceTypePitch2D);
    resource.res.pitch2D = {const_cast<void*>(pointer), required(format), width, height, pitch};
    bindMemory(offset, reference, resource);
  });
}

cudaError_t cudaBindTextureToArray(const textureReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* /*format*/) {
  cudaResourceDesc resource = emptyResource(cudaResourceTypeArray);
  resource.res.array = {const_cast<cudaArray_t>(array)};
  return guard([&] { bindTexture(reference, resource); });
}

cudaError_t cudaBindTextureToMipmappedArray(const textureReference* reference,
                                            cudaMipmappedArray_const_t mipmap,
                                            const cudaChannelFormatDesc* /*format*/) {
  cudaResourceDesc resource = emptyResource(cudaResourceTypeMipmappedArray);
  resource.res.mipmap = {const_cast<cudaMipmappedArray_t>(mipmap)};
  return guard([&] { bindTexture(reference, resource); });
}

cudaError_t cudaUnbindTexture(const textureReference* reference) {
  return guard([&] { unbindTexture(reference); });
}

cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const textureReference* reference) {
  return answer(offset, [&] { return shiftOfBinding(reference); });
}

cudaError_t cudaGetTextureReference(const textureReference** reference, const void* symbol) {
  return findReference(reference, symbol, cudaErrorInvalidTexture);
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* /*format*/) {
  return guard([&] { bindSurface(reference, array); });
}

cudaError_t cudaGetSurfaceReference(const surfaceReference** reference, const void* symbol) {
  return findReference(reference, symbol, cudaErrorInvalidSurface);
}
