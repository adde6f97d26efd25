// Hashes of fetches in every geometry, format and mode. Coordinates favour texel edges and ties.
#include <cmath>

#include "images.h"

enum Fetch {
  kLinear,
  k1D,
  k2D,
  k3D,
  k1DLayered,
  k2DLayered,
  kCube,
  kCubeLayered,
  kGather,
  kLod = 16,
  kGrad = 32
};

struct Request {
  float x, y, z, level, slope;
  int layer;
};

template <class T>
__device__ T fetchPlain(int fetch, cudaTextureObject_t t, Request r) {
  switch (fetch) {
    case kLinear: return tex1Dfetch<T>(t, int(r.x));
    case k1D: return tex1D<T>(t, r.x);
    case k2D: return tex2D<T>(t, r.x, r.y);
    case k3D: return tex3D<T>(t, r.x, r.y, r.z);
    case k1DLayered: return tex1DLayered<T>(t, r.x, r.layer);
    case k2DLayered: return tex2DLayered<T>(t, r.x, r.y, r.layer);
    case kCube: return texCubemap<T>(t, r.x, r.y, r.z);
    case kCubeLayered: return texCubemapLayered<T>(t, r.x, r.y, r.z, r.layer);
    default: return tex2Dgather<T>(t, r.x, r.y, r.layer & 3);
  }
}

__global__ void sample(int fetch, cudaTextureObject_t t, const Request* requests, float4* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Request r = requests[i];
  const float2 along2 = {r.slope, 0};
  const float4 along3 = {r.slope, 0, 0, 0};
  float4* to = &results[i];
  switch (fetch) {
    case kLod + k1D: return tex1DLod(to, t, r.x, r.level);
    case kLod + k2D: return tex2DLod(to, t, r.x, r.y, r.level);
    case kLod + k3D: return tex3DLod(to, t, r.x, r.y, r.z, r.level);
    case kLod + k1DLayered: return tex1DLayeredLod(to, t, r.x, r.layer, r.level);
    case kLod + k2DLayered: return tex2DLayeredLod(to, t, r.x, r.y, r.layer, r.level);
    case kLod + kCube: return texCubemapLod(to, t, r.x, r.y, r.z, r.level);
    case kLod + kCubeLayered: return texCubemapLayeredLod(to, t, r.x, r.y, r.z, r.layer, r.level);
    case kGrad + k1D: return tex1DGrad(to, t, r.x, r.slope, 0);
    case kGrad + k2D: return tex2DGrad(to, t, r.x, r.y, {}, along2);
    case kGrad + k3D: return tex3DGrad(to, t, r.x, r.y, r.z, along3, {});
    case kGrad + k1DLayered: return tex1DLayeredGrad(to, t, r.x, r.layer, 0, r.slope);
    case kGrad + k2DLayered: return tex2DLayeredGrad(to, t, r.x, r.y, r.layer, along2, {});
    default: *to = fetchPlain<float4>(fetch, t, r);
  }
}

constexpr int kRequests = 480;

static float coordinate(size_t extent, bool normalised) {
  const float odd[] = {-0.f, NAN, INFINITY, -INFINITY, 1e-40f, -1e-30f, 3e9f, -8388607.5f, 1000.3f};
  if (randomIn(0, 19) == 0) return odd[randomIn(0, 8)];
  const int size = std::max<int>(extent, 1);
  const int whole = randomIn(0, 3) ? randomIn(-1, size) : randomIn(-2 * size, 3 * size);
  const int part = randomIn(0, 3) ? randomIn(0, 511) : 0;
  float x = (whole + part / 512.0) / (normalised ? size : 1);
  if (randomIn(0, 2) == 0) x = nextafterf(x, randomIn(0, 1) ? INFINITY : -INFINITY);
  return x;
}

// The largest component is a power of two, since a GPU divides by it approximately.
static void aim(Request& r) {
  float* components[] = {&r.x, &r.y, &r.z};
  for (float* component : components) *component = randomIn(-4096, 4096) / 2048.f;
  if (randomIn(0, 9) == 0) r.x = -2;
  const float side = randomIn(0, 1) ? 2 : -2;
  *components[randomIn(0, 2)] = side;
}

static void run(Hash& hash, int fetch, cudaTextureObject_t texture, cudaExtent extent,
                bool normalised) {
  std::vector<Request> requests(kRequests);
  for (Request& r : requests) {
    r = {coordinate(extent.width, normalised), coordinate(extent.height, normalised),
         coordinate(extent.depth, normalised), randomIn(-512, 2560) / 512.f,
         randomIn(1, 4096) / 8192.f,           randomIn(-1, 3)};
    if (fetch % kLod == kCube || fetch % kLod == kCubeLayered) aim(r);
  }
  static Request* const inputs = upload(requests);
  static float4* const results = upload(std::vector<float4>(kRequests));
  MUST(cudaMemcpy(inputs, requests.data(), kRequests * sizeof(Request), cudaMemcpyDefault));
  sample<<<kRequests / 60, 60>>>(fetch, texture, inputs, results);
  MUST(cudaDestroyTextureObject(texture));
  hash.add(download(results, kRequests));
}

struct Shape {
  const char* name;
  int fetch;
  cudaExtent extent;
  unsigned flags;
};

constexpr Shape kShapes[] = {
    {"1D", k1D, {16, 0, 0}},
    {"2D", k2D, {16, 7, 0}},
    {"3D", k3D, {8, 5, 3}},
    {"1D layered", k1DLayered, {16, 0, 3}, cudaArrayLayered},
    {"2D layered", k2DLayered, {8, 5, 3}, cudaArrayLayered},
    {"cubemap", kCube, {8, 8, 6}, cudaArrayCubemap},
    {"layered cubemap", kCubeLayered, {11, 11, 12}, cudaArrayCubemap | cudaArrayLayered},
    {"gather", kGather, {10, 7, 0}, cudaArrayTextureGather},
};

struct Format {
  const char* name;
  int bits;
  cudaChannelFormatKind kind;
  cudaTextureReadMode read;
  int sRGB;

  cudaChannelFormatDesc with(int channels) const {
    return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind};
  }
  bool blends() const { return kind == cudaChannelFormatKindFloat || read; }

  // The bits of `modes` choose the filter and the kind of coordinates, and then the address modes.
  cudaTextureDesc sampling(int modes) const {
    cudaTextureDesc d = {.readMode = read, .sRGB = sRGB, .borderColor = {0.3f, -0.7f, 1.7f, 0.5f}};
    d.filterMode = cudaTextureFilterMode(blends() && modes & 1);
    d.normalizedCoords = modes >> 1 & 1;
    for (int axis = 0; axis < 3; axis++) {
      d.addressMode[axis] = cudaTextureAddressMode(((modes >> 2) + axis * (modes >> 4)) & 3);
    }
    return d;
  }
};

constexpr auto kUnsigned = cudaChannelFormatKindUnsigned, kSigned = cudaChannelFormatKindSigned;
constexpr auto kNormalised = cudaReadModeNormalizedFloat;
constexpr Format kFormats[] = {
    {"float", 32, cudaChannelFormatKindFloat},
    {"half", 16, cudaChannelFormatKindFloat},
    {"unorm8", 8, kUnsigned, kNormalised},
    {"snorm8", 8, kSigned, kNormalised},
    {"unorm16", 16, kUnsigned, kNormalised},
    {"snorm16", 16, kSigned, kNormalised},
    {"sRGB", 8, kUnsigned, kNormalised, 1},
    {"uint8", 8, kUnsigned},
    {"int16", 16, kSigned},
    {"int32", 32, kSigned},
};

template <class Body>
static void forEachFormat(const char* title, const char* detail, Body body) {
  // A GPU takes a volume's gradients from differences of coordinates, which Heddle does not copy.
  const bool isExact = strcmp(title, "3D") != 0 || strcmp(detail, " with gradients") != 0;
  if (isExact) printf("%s%s:", title, detail);
  for (const Format& format : kFormats) {
    Hash hash;
    for (const int channels : {1, 2, 4}) body(hash, format, format.with(channels));
    if (isExact) printf(" %s %08x", format.name, hash.value);
  }
  if (isExact) printf("\n");
}

static void sampleArrays(const Shape& shape) {
  forEachFormat(shape.name, "", [&](Hash& hash, const Format& format, auto channels) {
    const cudaResourceDesc array = randomArray(channels, shape.extent, shape.flags);
    for (int modes = 0; modes < 32; modes++) {
      cudaTextureDesc d = format.sampling(modes);
      d.seamlessCubemap = (shape.flags & cudaArrayCubemap) && modes >= 24;
      run(hash, shape.fetch, textureOf(array, d), shape.extent, d.normalizedCoords);
    }
  });
}

static void sampleMipmaps(const Shape& shape, int kind, const char* detail) {
  forEachFormat(shape.name, detail, [&](Hash& hash, const Format& format, auto channels) {
    const cudaResourceDesc mipmap = randomMipmap(channels, shape.extent, 4, shape.flags);
    for (int variant = 0; variant < 8; variant++) {
      cudaTextureDesc d = format.sampling((randomIn(0, 31) & ~1) | (variant & 1));
      d.mipmapFilterMode = cudaTextureFilterMode(format.blends() && variant & 2);
      d.mipmapLevelBias = variant & 4 ? -0.3f : 0;
      d.minMipmapLevelClamp = variant & 4 ? 0.6f : 0;
      d.maxMipmapLevelClamp = variant & 4 ? 2.4f : 10;
      d.seamlessCubemap = (shape.flags & cudaArrayCubemap) && randomIn(0, 1);
      run(hash, shape.fetch + kind, textureOf(mipmap, d), shape.extent, true);
    }
  });
}

static void sampleMemory(Hash& hash, const Format& format, cudaChannelFormatDesc channels) {
  cudaResourceDesc memory = {cudaResourceTypeLinear};
  void* texels = upload(randomTexels(channels, 256 * 5));
  memory.res.linear = {texels, channels, 400};
  run(hash, kLinear, textureOf(memory, format.sampling(0)), {100}, false);
  memory.resType = cudaResourceTypePitch2D;
  memory.res.pitch2D = {texels, channels, 13, 5, 256};
  for (int modes = 0; modes < 16; modes++) {
    run(hash, k2D, textureOf(memory, format.sampling(modes)), {13, 5}, modes & 2);
  }
}

// A normalised coordinate keeps more bits in a larger texture.
static void sampleLargeArrays() {
  const Format& format = kFormats[2];
  for (const cudaExtent extent : {cudaExtent{8191},
                                  {8193},
                                  {32769},
                                  {65535},
                                  {65537},
                                  {3, 8193},
                                  {3, 2, 2047},
                                  {2049, 2, 3},
                                  {3, 4095, 2},
                                  {3, 2, 4097},
                                  {8191, 2, 3},
                                  {3, 8193, 2},
                                  {3, 2, 16383}}) {
    Hash hash;
    const cudaResourceDesc array = randomArray(format.with(1), extent);
    for (int modes = 0; modes < 16; modes++) {
      run(hash, extent.depth ? k3D : k2D, textureOf(array, format.sampling(modes)), extent,
          modes & 2);
    }
    printf("%zu x %zu x %zu: %08x\n", extent.width, extent.height, extent.depth, hash.value);
  }
}

static void sampleViewsAndMismatches() {
  const Format& format = kFormats[0];
  const cudaExtent extent = {8, 8, 5};
  const auto layers = randomMipmap(cudaCreateChannelDesc<uchar4>(), extent, 4, cudaArrayLayered);
  cudaTextureDesc d = {.normalizedCoords = 1, .maxMipmapLevelClamp = 9};
  Hash views;
  for (const auto as : {cudaResViewFormatHalf2, cudaResViewFormatSignedShort2}) {
    const cudaResourceViewDesc view = {as, 8, 8, 5, 1, 2, 2, 3};
    run(views, kLod + k2DLayered, textureOf(layers, d, &view), extent, true);
  }
  printf("views: %08x\n", views.value);
  for (const Shape& shape : kShapes) {
    Hash hash;
    const cudaResourceDesc array = randomArray(format.with(4), shape.extent, shape.flags);
    for (int fetch = kLinear; fetch <= kGather; fetch++) {
      run(hash, fetch, textureOf(array, format.sampling(5)), shape.extent, false);
    }
    printf("every fetch from %s: %08x\n", shape.name, hash.value);
  }
}

int main() {
  for (const Shape& shape : kShapes) {
    sampleArrays(shape);
    if (shape.fetch == kGather) continue;
    sampleMipmaps(shape, kLod, " with a level");
    if (shape.fetch < kCube) sampleMipmaps(shape, kGrad, " with gradients");
  }
  forEachFormat("linear and pitched memory", "", sampleMemory);
  sampleLargeArrays();
  sampleViewsAndMismatches();
}
