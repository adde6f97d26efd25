// Hashes of surface reads and writes of every size and geometry, inside and beyond the edges.
#include "images.h"

enum Geometry { k1D, k2D, k3D, k1DLayered, k2DLayered, kCube, kCubeLayered };

template <class T>
__global__ void readAt(int geometry, cudaSurfaceObject_t s, cudaSurfaceBoundaryMode mode,
                       const int3* places, T* results) {
  const auto [x, y, z] = places[threadIdx.x];
  T* to = &results[threadIdx.x];
  switch (geometry) {
    case k1D: return surf1Dread(to, s, x, mode);
    case k2D: return surf2Dread(to, s, x, y, mode);
    case k3D: return surf3Dread(to, s, x, y, z, mode);
    case k1DLayered: return surf1DLayeredread(to, s, x, z, mode);
    case k2DLayered: return surf2DLayeredread(to, s, x, y, z, mode);
    case kCube: return surfCubemapread(to, s, x, y, z, mode);
    default: *to = surfCubemapLayeredread<T>(s, x, y, z, mode);
  }
}

// All threads write one value, since several may reach the same place.
template <class T>
__global__ void writeAt(int geometry, cudaSurfaceObject_t s, cudaSurfaceBoundaryMode mode,
                        const int3* places, T value) {
  const auto [x, y, z] = places[threadIdx.x];
  switch (geometry) {
    case k1D: return surf1Dwrite(value, s, x, mode);
    case k2D: return surf2Dwrite(value, s, x, y, mode);
    case k3D: return surf3Dwrite(value, s, x, y, z, mode);
    case k1DLayered: return surf1DLayeredwrite(value, s, x, z, mode);
    case k2DLayered: return surf2DLayeredwrite(value, s, x, y, z, mode);
    case kCube: return surfCubemapwrite(value, s, x, y, z, mode);
    default: return surfCubemapLayeredwrite(value, s, x, y, z, mode);
  }
}

constexpr struct {
  cudaExtent extent;
  unsigned flags;
} kShapes[] = {{{21, 0, 0}},
               {{7, 5, 0}},
               {{7, 5, 3}},
               {{7, 0, 3}, cudaArrayLayered},
               {{7, 5, 3}, cudaArrayLayered},
               {{5, 5, 6}, cudaArrayCubemap},
               {{5, 5, 12}, cudaArrayCubemap | cudaArrayLayered}};

template <class T>
static void access(const char* name, cudaChannelFormatDesc format, T value) {
  constexpr int kPlaces = 50;
  const int texelBytes = (format.x + format.y + format.z + format.w) / 8;
  for (const auto mode : {cudaBoundaryModeTrap, cudaBoundaryModeZero, cudaBoundaryModeClamp}) {
    printf("%s, mode %d:", name, mode);
    for (int geometry = k1D; geometry <= kCubeLayered; geometry++) {
      const auto [extent, flags] = kShapes[geometry];
      const cudaResourceDesc array = randomArray(format, extent, flags | cudaArraySurfaceLoadStore);
      const auto along = [&](size_t size) {
        const int beyond = mode == cudaBoundaryModeTrap ? 0 : 2;
        return randomIn(-beyond, std::max<int>(size, 1) - 1 + beyond);
      };
      std::vector<int3> places(kPlaces);
      for (int3& place : places) {
        place = {along(extent.width * texelBytes / sizeof(T)) * int(sizeof(T)),
                 along(extent.height), along(extent.depth)};
      }
      T* results = upload(std::vector<T>(kPlaces));
      readAt<<<1, kPlaces>>>(geometry, surfaceOf(array), mode, upload(places), results);
      writeAt<<<1, kPlaces / 4>>>(geometry, surfaceOf(array), mode, upload(places), value);
      Hash hash;
      hash.add(download(results, kPlaces));
      hash.add(contentsOf(array.res.array.array));
      printf(" %08x", hash.value);
    }
    printf("\n");
  }
}

int main() {
  access("char", cudaCreateChannelDesc<char>(), char(-3));
  access("uchar2", cudaCreateChannelDesc<uchar2>(), uchar2{1, 2});
  access("float", cudaCreateChannelDesc<float>(), 1.5f);
  access("long long", cudaCreateChannelDesc<int2>(), 0x123456789ALL);
  access("float4", cudaCreateChannelDesc<float4>(), float4{1, 2, 3, 4});
  access("a byte of a uint", cudaCreateChannelDesc<unsigned>(), uchar1{9});
  access("two uints", cudaCreateChannelDesc<unsigned>(), uint2{7, 8});
}
