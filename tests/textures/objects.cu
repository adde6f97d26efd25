// What creating, describing and destroying texture and surface objects answers.
#include "../runtime/probe.h"

static const cudaChannelFormatDesc kFloat = cudaCreateChannelDesc<float>();
static const cudaChannelFormatDesc kBytes = cudaCreateChannelDesc<uchar4>();
static const cudaChannelFormatDesc kInt = cudaCreateChannelDesc<int>();

static cudaResourceDesc array(cudaChannelFormatDesc format, cudaExtent extent = {8, 4, 0},
                              unsigned flags = 0) {
  cudaResourceDesc r = {cudaResourceTypeArray};
  MUST(cudaMalloc3DArray(&r.res.array.array, &format, extent, flags));
  return r;
}

static cudaResourceDesc mipmap(cudaChannelFormatDesc format) {
  cudaResourceDesc r = {cudaResourceTypeMipmappedArray};
  MUST(cudaMallocMipmappedArray(&r.res.mipmap.mipmap, &format, {8, 4, 0}, 3));
  return r;
}

static cudaResourceDesc linear(void* memory, size_t bytes, cudaChannelFormatDesc format = kFloat) {
  cudaResourceDesc r = {cudaResourceTypeLinear};
  r.res.linear = {memory, format, bytes};
  return r;
}

static cudaResourceDesc pitched(void* memory, size_t width, size_t height, size_t pitch) {
  cudaResourceDesc r = {cudaResourceTypePitch2D};
  r.res.pitch2D = {memory, kFloat, width, height, pitch};
  return r;
}

static cudaError_t create(cudaResourceDesc resource, cudaTextureDesc sampling = {},
                          const cudaResourceViewDesc* view = nullptr) {
  cudaTextureObject_t object = 0;
  const cudaError_t error = cudaCreateTextureObject(&object, &resource, &sampling, view);
  return error != cudaSuccess ? error : cudaDestroyTextureObject(object);
}

static cudaError_t view(cudaResourceDesc resource, cudaResourceViewDesc description) {
  return create(resource, {}, &description);
}

static cudaError_t createSurface(cudaResourceDesc resource) {
  cudaSurfaceObject_t object = 0;
  const cudaError_t error = cudaCreateSurfaceObject(&object, &resource);
  return error != cudaSuccess ? error : cudaDestroySurfaceObject(object);
}

#define WITH(...)           \
  [] {                      \
    cudaTextureDesc d = {}; \
    __VA_ARGS__;            \
    return d;               \
  }()

static void creating() {
  char *memory, *pinned;
  alignas(512) static char pageable[512];
  MUST(cudaMalloc(&memory, 4096));
  MUST(cudaMallocHost(&pinned, 4096));
  SHOW(create(linear(memory, 4096)));
  SHOW(create(linear(memory, 4095)));
  SHOW(create(linear(memory, 8192)));
  SHOW(create(linear(memory, 0)));
  SHOW(create(linear(memory, 2)));
  SHOW(create(linear(memory + 4, 64)));
  SHOW(create(linear(memory + 32, 64)));
  SHOW(create(linear(memory + 256, 64)));
  SHOW(create(linear(memory + 512, 64)));
  SHOW(create(linear(nullptr, 64)));
  SHOW(create(linear(pinned, 64)));
  SHOW(create(linear(pageable, 64)));
  SHOW(create(linear(memory, size_t(4) << 29)));
  SHOW(create(linear(memory, 96, cudaCreateChannelDesc<float3>())));
  SHOW(create(linear(memory, 64), WITH(d.filterMode = cudaFilterModeLinear)));
  SHOW(create(linear(memory, 64, kInt), WITH(d.filterMode = cudaFilterModeLinear)));
  SHOW(create(linear(memory, 64), WITH(d.normalizedCoords = 1)));
  SHOW(create(pitched(memory, 8, 4, 32)));
  SHOW(create(pitched(memory, 9, 4, 32)));
  SHOW(create(pitched(memory, 8, 4, 48)));
  SHOW(create(pitched(memory, 8, 400, 32)));
  SHOW(create(pitched(memory, 0, 4, 32)));
  SHOW(create(pitched(memory, 8, 0, 32)));
  SHOW(create(pitched(memory, 8, 65537, 32)));
  SHOW(create(pitched(memory + 32, 8, 4, 32)));
  SHOW(create(pitched(pageable, 8, 4, 32)));
  SHOW(create({cudaResourceTypeArray}));
  SHOW(create({cudaResourceTypeMipmappedArray}));
  SHOW(create({cudaResourceType(7)}));
  SHOW(create(array(kFloat), WITH(d.readMode = cudaReadModeNormalizedFloat)));
  SHOW(create(array(cudaCreateChannelDescHalf()), WITH(d.readMode = cudaReadModeNormalizedFloat)));
  SHOW(create(array(kInt), WITH(d.readMode = cudaReadModeNormalizedFloat)));
  SHOW(create(array(kInt), WITH(d.filterMode = cudaFilterModeLinear)));
  SHOW(create(array(kBytes), WITH(d.filterMode = cudaFilterModeLinear)));
  SHOW(create(array(kBytes), WITH(d.mipmapFilterMode = cudaFilterModeLinear)));
  SHOW(create(mipmap(kBytes), WITH(d.mipmapFilterMode = cudaFilterModeLinear)));
  SHOW(create(array(kFloat), WITH(d.addressMode[1] = cudaTextureAddressMode(4))));
  SHOW(create(array(kFloat), WITH(d.filterMode = cudaTextureFilterMode(2))));
  SHOW(create(array(kBytes), WITH(d.readMode = cudaTextureReadMode(2))));
  SHOW(create(array(kFloat), WITH(d.maxAnisotropy = 99)));
  SHOW(create(array(kFloat), WITH(d.seamlessCubemap = 1)));
  SHOW(create(array(kFloat), WITH(d.sRGB = 1)));
  SHOW(create(array(kFloat), WITH(d.mipmapFilterMode = cudaTextureFilterMode(2))));
  SHOW(create(linear(memory, size_t(4) << 30)));
  SHOW(create(linear(memory, (size_t(4) << 30) + 4)));
  SHOW(create(pitched(memory, 8, 65001, 32)));
  SHOW(view(array(kBytes), {cudaResViewFormatFloat1, 8, 4}));
  SHOW(view(array(kBytes), {cudaResViewFormatFloat2, 8, 4}));
  SHOW(view(array(kBytes), {cudaResViewFormatFloat1, 4, 4}));
  SHOW(view(array(kBytes), {cudaResViewFormatFloat1, 8, 4, 1}));
  SHOW(view(array(kBytes), {cudaResViewFormatNone, 8, 4}));
  SHOW(view(array(kBytes), {cudaResViewFormatFloat1, 8, 4, 0, 0, 1}));
  SHOW(view(array(kBytes), {cudaResViewFormatFloat1, 8, 4, 0, 0, 0, 0, 1}));
  SHOW(view(mipmap(kBytes), {cudaResViewFormatFloat1, 8, 4, 0, 1, 2}));
  SHOW(view(mipmap(kBytes), {cudaResViewFormatFloat1, 8, 4, 0, 1, 3}));
  SHOW(view(mipmap(kBytes), {cudaResViewFormatFloat1, 8, 4, 0, 2, 1}));
  const cudaResourceDesc layers = array(kBytes, {8, 4, 3}, cudaArrayLayered);
  SHOW(view(layers, {cudaResViewFormatFloat1, 8, 4, 3, 0, 0, 1, 2}));
  SHOW(view(layers, {cudaResViewFormatFloat1, 8, 4, 3, 0, 0, 1, 3}));
  SHOW(view(layers, {cudaResViewFormatFloat1, 8, 4, 3, 0, 0, 2, 1}));
  SHOW(view(linear(memory, 64), {cudaResViewFormatFloat1, 16}));
  SHOW(createSurface(array(kFloat, {8, 4, 0}, cudaArraySurfaceLoadStore)));
  SHOW(createSurface(array(kFloat)));
  SHOW(createSurface(mipmap(kFloat)));
  SHOW(createSurface(linear(memory, 64)));
  SHOW(createSurface({cudaResourceTypeArray}));
  size_t width = 0;
  SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&width, &kFloat, 0));
  VALUE(width);
}

static void describing() {
  const cudaResourceDesc resource = mipmap(kBytes);
  const cudaTextureDesc sampling = {
      {cudaAddressModeMirror, cudaAddressModeBorder, cudaAddressModeWrap},
      cudaFilterModeLinear,
      cudaReadModeNormalizedFloat,
      1,
      {0.25f, 0.5f, 0.75f, 1},
      1,
      1,
      cudaFilterModeLinear,
      0.5f,
      1,
      2,
      1,
      0};
  const cudaResourceViewDesc part = {cudaResViewFormatUnsignedChar4, 8, 4, 0, 1, 2};
  cudaTextureObject_t texture;
  SHOW(cudaCreateTextureObject(nullptr, &resource, &sampling, nullptr));
  SHOW(cudaCreateTextureObject(&texture, nullptr, &sampling, nullptr));
  SHOW(cudaCreateTextureObject(&texture, &resource, nullptr, nullptr));
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, &part));
  cudaResourceDesc r;
  cudaTextureDesc d;
  cudaResourceViewDesc v;
  SHOW(cudaGetTextureObjectResourceDesc(&r, texture));
  VALUE(r.resType == resource.resType && r.res.mipmap.mipmap == resource.res.mipmap.mipmap);
  SHOW(cudaGetTextureObjectTextureDesc(&d, texture));
  CHECK(d.addressMode[1] == cudaAddressModeBorder && d.mipmapLevelBias == 0.5f);
  SHOW(cudaGetTextureObjectResourceViewDesc(&v, texture));
  VALUE(v.format == part.format && v.width == 8 && v.lastMipmapLevel == 2);
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  SHOW(cudaGetTextureObjectResourceViewDesc(&v, texture));
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaGetTextureObjectResourceDesc(&r, texture));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaDestroySurfaceObject(0));
  const cudaResourceDesc image = array(kFloat, {8, 4, 0}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface;
  MUST(cudaCreateSurfaceObject(&surface, &image));
  SHOW(cudaGetSurfaceObjectResourceDesc(&r, surface));
  VALUE(r.res.array.array == image.res.array.array);
  SHOW(cudaFreeArray(image.res.array.array));
  SHOW(cudaDestroySurfaceObject(surface));
  SHOW(cudaDestroySurfaceObject(surface));
  SHOW(cudaGetSurfaceObjectResourceDesc(&r, surface));
}

int main() {
  VALUE(sizeof(cudaResourceDesc));
  VALUE(sizeof(cudaTextureDesc));
  VALUE(sizeof(cudaResourceViewDesc));
  VALUE(cudaResViewFormatUnsignedBlockCompressed7);
  VALUE(cudaChannelFormatKindUnsignedBlockCompressed7SRGB);
  VALUE(cudaBoundaryModeTrap);
  VALUE(cudaTextureTypeCubemapLayered);
  creating();
  describing();
}
