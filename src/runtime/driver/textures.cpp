// The driver API's entry points for arrays, textures and surfaces. Its handles are the runtime's.

#include "runtime/textures.h"

#include "device/texture_formats.h"
#include "runtime/driver/entry.h"

using namespace heddle::runtime;
namespace device = heddle::device;

namespace {

cudaChannelFormatDesc checkedChannels(CUarray_format format, unsigned count) {
  const auto channels = device::channelsOf(format, count);
  if (!channels) fail(cudaErrorInvalidValue);
  return *channels;
}

CUDA_ARRAY3D_DESCRIPTOR describe(CUarray handle) {
  const auto array = findArray(convert<cudaArray_t>(handle));
  const device::ArrayShape& shape = array->shape();
  const auto [width, height, depth] = shape.extentAt(array->level);
  return {width,      height, depth, device::toDriver(array->channels), shape.format.channels,
          shape.flags};
}

cudaResourceDesc toRuntime(const CUDA_RESOURCE_DESC& from) {
  require(from.flags == 0);
  auto to = convert<cudaResourceDesc>(from);  // Right as it is for arrays.
  if (from.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& [address, format, count, bytes] = from.res.linear;
    to.res.linear = {convert<void*>(address), checkedChannels(format, count), bytes};
  } else if (from.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& [address, format, count, width, height, pitch] = from.res.pitch2D;
    to.res.pitch2D = {convert<void*>(address), checkedChannels(format, count), width, height,
                      pitch};
  }
  return to;
}

CUDA_RESOURCE_DESC resourceOf(ObjectKind kind, std::uint64_t object) {
  const cudaResourceDesc from = findObject(kind, object)->resource;
  auto to = convert<CUDA_RESOURCE_DESC>(from);
  if (from.resType == cudaResourceTypeLinear) {
    const auto& [pointer, channels, bytes] = from.res.linear;
    to.res.linear = {convert<CUdeviceptr>(pointer), device::toDriver(channels),
                     checkedFormat(channels).channels, bytes};
  } else if (from.resType == cudaResourceTypePitch2D) {
    const auto& [pointer, channels, width, height, pitch] = from.res.pitch2D;
    to.res.pitch2D = {convert<CUdeviceptr>(pointer),
                      device::toDriver(channels),
                      checkedFormat(channels).channels,
                      width,
                      height,
                      pitch};
  }
  return to;
}

}  // namespace

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  return driverGuard([&] {
    const auto& [width, height, format, count] = required(shape);
    const CUDA_ARRAY3D_DESCRIPTOR flat = {width, height, 0, format, count, 0};
    check(cuArray3DCreate(array, &flat));
  });
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  return driverAnswer(array, [&] {
    const auto& [width, height, depth, format, count, flags] = required(shape);
    return convert<CUarray>(
        allocateArray(checkedChannels(format, count), {width, height, depth}, flags));
  });
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  return driverAnswer(shape, [&] {
    const auto [width, height, depth, format, count, flags] = describe(array);
    return CUDA_ARRAY_DESCRIPTOR{width, height, format, count};
  });
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) {
  return driverAnswer(shape, [&] { return describe(array); });
}

CUresult cuArrayDestroy(CUarray array) {
  return driverGuard([&] {
    require(array != nullptr, cudaErrorInvalidResourceHandle);
    freeArray(convert<cudaArray_t>(array));
  });
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* shape,
                                unsigned levels) {
  return driverAnswer(mipmap, [&] {
    const auto& [width, height, depth, format, count, flags] = required(shape);
    return convert<CUmipmappedArray>(
        allocateMipmap(checkedChannels(format, count), {width, height, depth}, levels, flags));
  });
}

CUresult cuMipmappedArrayGetLevel(CUarray* array, CUmipmappedArray mipmap, unsigned level) {
  return forward(cudaGetMipmappedArrayLevel, array, mipmap, level);
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap) {
  return forward(cudaFreeMipmappedArray, mipmap);
}

CUresult cuTexObjectCreate(CUtexObject* object, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view) {
  return driverAnswer(object, [&] {
    return createTexture(toRuntime(required(resource)), device::toRuntime(required(sampling)),
                         convert<const cudaResourceViewDesc*>(view));
  });
}

CUresult cuTexObjectDestroy(CUtexObject object) {
  return forward(cudaDestroyTextureObject, object);
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUtexObject object) {
  return driverAnswer(resource, [&] { return resourceOf(ObjectKind::Texture, object); });
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC* sampling, CUtexObject object) {
  return driverAnswer(sampling, [&] {
    return device::toDriver(findObject(ObjectKind::Texture, object)->sampling);
  });
}

CUresult cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC* view, CUtexObject object) {
  return forward(cudaGetTextureObjectResourceViewDesc, view, object);
}

CUresult cuSurfObjectCreate(CUsurfObject* object, const CUDA_RESOURCE_DESC* resource) {
  return driverAnswer(object, [&] { return createSurface(toRuntime(required(resource))); });
}

CUresult cuSurfObjectDestroy(CUsurfObject object) {
  return forward(cudaDestroySurfaceObject, object);
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUsurfObject object) {
  return driverAnswer(resource, [&] { return resourceOf(ObjectKind::Surface, object); });
}

CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t* texels, CUarray_format format,
                                            unsigned channels, CUdevice device) {
  return driverAnswer(texels, [&] {
    return maxLinearTexels(contextAt(device), checkedChannels(format, channels));
  });
}
