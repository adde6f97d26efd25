// What allocating, describing and copying arrays answers.
#include <cstring>
#include <numeric>
#include <vector>

#include "../runtime/probe.h"

static const cudaChannelFormatDesc kFloat = cudaCreateChannelDesc<float>();

static void describe(cudaArray_t array) {
  cudaChannelFormatDesc f;
  cudaExtent e;
  unsigned flags;
  MUST(cudaArrayGetInfo(&f, &e, &flags, array));
  printf("  bits %d %d %d %d, kind %d, extent %zu %zu %zu, flags %u\n", f.x, f.y, f.z, f.w, f.f,
         e.width, e.height, e.depth, flags);
}

static cudaError_t shaped(size_t width, size_t height, size_t depth, unsigned flags = 0,
                          cudaChannelFormatDesc format = kFloat) {
  cudaArray_t array = nullptr;
  const cudaError_t error = cudaMalloc3DArray(&array, &format, {width, height, depth}, flags);
  if (error != cudaSuccess) return error;
  if (array != nullptr) describe(array);
  return cudaFreeArray(array);
}

static cudaError_t formatted(int x, int y, int z, int w, int kind) {
  return shaped(4, 4, 0, 0, cudaCreateChannelDesc(x, y, z, w, cudaChannelFormatKind(kind)));
}

static cudaError_t mipmapped(cudaExtent extent, unsigned levels, unsigned flags = 0) {
  cudaMipmappedArray_t mipmap = nullptr;
  const cudaError_t error = cudaMallocMipmappedArray(&mipmap, &kFloat, extent, levels, flags);
  if (error != cudaSuccess) return error;
  cudaArray_t level;
  cudaError_t end = cudaSuccess;
  for (unsigned i = 0; (end = cudaGetMipmappedArrayLevel(&level, mipmap, i)) == cudaSuccess; i++) {
    describe(level);
  }
  printf("  then %s\n", cudaGetErrorName(end));
  cudaGetLastError();
  return cudaFreeMipmappedArray(mipmap);
}

template <class... T>
static void descriptors() {
  for (const cudaChannelFormatDesc f : {cudaCreateChannelDesc<T>()...}) {
    printf("%d %d %d %d kind %d\n", f.x, f.y, f.z, f.w, f.f);
  }
}

static void allocating() {
  descriptors<char, signed char, unsigned char, char1, uchar2, char3, char4, short, ushort1, short2,
              ushort4, int, unsigned, uint2, int3, int4, long, ulong2, long long, float, float2,
              float3, float4, double, bool, dim3>();
  cudaArray_t array;
  SHOW(cudaMallocArray(nullptr, &kFloat, 4, 4));
  SHOW(cudaMallocArray(&array, nullptr, 4, 4));
  SHOW(cudaMallocArray(&array, &kFloat, 0, 0));
  SHOW(cudaMallocArray(&array, &kFloat, 4, 4, cudaArrayLayered));
  SHOW(cudaMallocArray(&array, &kFloat, 4, 4, cudaArrayCubemap));
  SHOW(cudaFreeArray(nullptr));
  SHOW(cudaFreeMipmappedArray(nullptr));
  SHOW(cudaArrayGetInfo(nullptr, nullptr, nullptr, nullptr));
  cudaChannelFormatDesc format;
  SHOW(cudaGetChannelDesc(&format, nullptr));
  MUST(cudaMallocArray(&array, &kFloat, 4));
  SHOW(cudaGetChannelDesc(nullptr, array));
  SHOW(cudaArrayGetInfo(nullptr, nullptr, nullptr, array));
  SHOW(shaped(0, 0, 0));
  SHOW(shaped(0, 4, 4));
  SHOW(shaped(5, 0, 0));
  SHOW(shaped(5, 1, 0));
  SHOW(shaped(5, 1, 1));
  SHOW(shaped(5, 0, 3));
  SHOW(shaped(5, 0, 3, cudaArrayLayered));
  SHOW(shaped(5, 4, 0, cudaArrayLayered));
  SHOW(shaped(4, 4, 6, cudaArrayCubemap));
  SHOW(shaped(4, 5, 6, cudaArrayCubemap));
  SHOW(shaped(4, 4, 12, cudaArrayCubemap));
  SHOW(shaped(4, 4, 12, cudaArrayCubemap | cudaArrayLayered));
  SHOW(shaped(4, 4, 13, cudaArrayCubemap | cudaArrayLayered));
  SHOW(shaped(4, 4, 0, cudaArrayTextureGather | cudaArraySurfaceLoadStore));
  SHOW(shaped(4, 0, 0, cudaArrayTextureGather));
  SHOW(shaped(4, 4, 4, cudaArrayTextureGather));
  SHOW(shaped(4, 4, 4, cudaArrayTextureGather | cudaArrayLayered));
  SHOW(shaped(4, 4, 0, cudaArrayColorAttachment));
  SHOW(shaped(4, 4, 0, 0x1000));
  SHOW(shaped(131072, 0, 0));
  SHOW(shaped(131073, 0, 0));
  SHOW(shaped(32769, 0, 0, cudaArraySurfaceLoadStore));
  SHOW(shaped(131073, 1, 0));
  SHOW(shaped(1, 65536, 0));
  SHOW(shaped(1, 65537, 0));
  SHOW(shaped(32769, 1, 0, cudaArrayTextureGather));
  SHOW(shaped(16385, 1, 1));
  SHOW(shaped(1, 1, 32768));
  SHOW(shaped(8193, 1, 16385));
  SHOW(shaped(1, 1, 16385, cudaArraySurfaceLoadStore));
  SHOW(shaped(1, 1, 2048, cudaArrayLayered));
  SHOW(shaped(1, 1, 2049, cudaArrayLayered));
  SHOW(shaped(32769, 0, 1, cudaArrayLayered));
  SHOW(shaped(1, 1, 2046, cudaArrayCubemap | cudaArrayLayered));
  SHOW(shaped(1, 1, 2052, cudaArrayCubemap | cudaArrayLayered));
  SHOW(shaped(16384, 16384, 16384));
  SHOW(formatted(8, 8, 8, 0, cudaChannelFormatKindUnsigned));
  SHOW(formatted(8, 16, 0, 0, cudaChannelFormatKindUnsigned));
  SHOW(formatted(8, 0, 8, 0, cudaChannelFormatKindUnsigned));
  SHOW(formatted(64, 0, 0, 0, cudaChannelFormatKindSigned));
  SHOW(formatted(8, 0, 0, 0, cudaChannelFormatKindFloat));
  SHOW(formatted(16, 16, 0, 0, cudaChannelFormatKindFloat));
  SHOW(formatted(32, 0, 0, 0, cudaChannelFormatKindNone));
  SHOW(formatted(0, 0, 0, 0, cudaChannelFormatKindFloat));
  SHOW(formatted(8, 0, 0, 0, cudaChannelFormatKindUnsignedNormalized8X1));
  SHOW(formatted(8, 8, 0, 0, cudaChannelFormatKindUnsignedNormalized8X1));
  SHOW(formatted(16, 16, 16, 16, cudaChannelFormatKindSignedNormalized16X4));
  SHOW(formatted(32, 0, 0, 0, 99));
  SHOW(mipmapped({20, 6, 0}, 99));
  SHOW(mipmapped({20, 0, 0}, 2));
  SHOW(mipmapped({20, 6, 0}, 0));
  SHOW(mipmapped({2, 3, 9}, 99));
  SHOW(mipmapped({2, 3, 9}, 99, cudaArrayLayered));
  SHOW(mipmapped({2, 2, 6}, 99, cudaArrayCubemap));
  SHOW(mipmapped({4, 4, 0}, 2, cudaArrayTextureGather));
  SHOW(mipmapped({32769, 1, 0}, 2));
  SHOW(mipmapped({0, 0, 0}, 2));
}

static cudaArray_t counting(cudaExtent extent, unsigned flags = 0) {
  cudaArray_t array;
  MUST(cudaMalloc3DArray(&array, &kFloat, extent, flags));
  extent = {extent.width, extent.height + !extent.height, extent.depth + !extent.depth};
  std::vector<float> values(extent.width * extent.height * extent.depth);
  std::iota(values.begin(), values.end(), 0.f);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = {values.data(), 4 * extent.width, extent.width, extent.height};
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyDefault;
  MUST(cudaMemcpy3D(&copy));
  return array;
}

static void print(const float* values, int count) {
  MUST(cudaDeviceSynchronize());
  for (int i = 0; i < count; i++) printf(" %g", values[i]);
  printf("\n");
}

static void print(cudaArray_t array) {
  float values[15];
  MUST(cudaMemcpy2DFromArray(values, 20, array, 0, 0, 20, 3, cudaMemcpyDeviceToHost));
  print(values, 15);
}

static void copyingRows() {
  const cudaMemcpyKind in = cudaMemcpyHostToDevice, out = cudaMemcpyDeviceToHost;
  const cudaMemcpyKind within = cudaMemcpyDeviceToDevice;
  cudaArray_t a = counting({5, 3, 0}), b = counting({5, 3, 0}), line = counting({9, 0, 0});
  cudaArray_t volume = counting({5, 3, 2});
  float host[64], *device;
  std::iota(host, host + 64, 100.f);
  MUST(cudaMalloc(&device, 256));
  SHOW(cudaMemcpy2DToArray(a, 4, 1, host, 16, 8, 2, in));
  print(a);
  SHOW(cudaMemcpy2DToArray(a, 16, 0, host, 16, 8, 1, in));
  SHOW(cudaMemcpy2DToArray(a, 0, 2, host, 16, 8, 2, in));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 4, 8, 2, in));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 4, 8, 1, in));
  SHOW(cudaMemcpy2DToArray(b, 2, 0, host, 16, 8, 1, in));
  SHOW(cudaMemcpy2DToArray(b, 0, 0, host, 16, 6, 1, in));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 0, 1, in));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, nullptr, 16, 8, 1, in));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 16, 8, 1, in));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 8, 1, out));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 8, 1, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 8, 1, within));
  SHOW(cudaMemcpy2DToArray(line, 0, 0, host, 16, 8, 0, in));
  SHOW(cudaMemcpy2DToArray(line, 0, 0, host, 16, 8, 2, in));
  SHOW(cudaMemcpy2DToArray(volume, 0, 0, host, 16, 8, 2, in));
  SHOW(cudaMemcpy2DFromArray(host, 16, a, 0, 0, 8, 1, in));
  SHOW(cudaMemcpy2DFromArrayAsync(device, 32, a, 4, 0, 12, 3, within));
  b = counting({5, 3, 0});
  SHOW(cudaMemcpy2DToArrayAsync(b, 0, 0, device, 32, 12, 3, cudaMemcpyDefault));
  print(b);
  SHOW(cudaMemcpy2DArrayToArray(b, 12, 2, line, 20, 0, 8, 1));
  SHOW(cudaMemcpy2DArrayToArray(b, 12, 2, line, 20, 0, 8, 1, in));
  print(b);

  // The older functions treat an array as its rows laid end to end.
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 60, in));
  SHOW(cudaMemcpyToArrayAsync(a, 12, 0, host + 30, 36, in));
  print(a);
  SHOW(cudaMemcpyFromArray(host, a, 8, 1, 28, out));
  SHOW(cudaMemcpyFromArrayAsync(host + 7, line, 8, 0, 12, out));
  print(host, 11);
  SHOW(cudaMemcpyArrayToArray(b, 8, 0, a, 16, 0, 44));
  print(b);
  SHOW(cudaMemcpyArrayToArray(b, 4, 1, line, 0, 0, 36));
  print(b);
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 64, in));
  SHOW(cudaMemcpyToArray(a, 20, 0, host, 4, in));
  SHOW(cudaMemcpyToArray(a, 0, 3, host, 4, in));
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 0, in));
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 6, in));
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 4, out));
  SHOW(cudaMemcpyToArray(volume, 0, 0, host, 60, in));
  SHOW(cudaMemcpyToArray(volume, 0, 0, host, 120, in));
}

static void copyingBoxes() {
  cudaArray_t volume = counting({5, 4, 3}), layers = counting({5, 0, 3}, cudaArrayLayered);
  cudaArray_t flat = counting({5, 3, 0}), bytes;
  const cudaChannelFormatDesc byte = cudaCreateChannelDesc<char>();
  MUST(cudaMalloc3DArray(&bytes, &byte, {32, 4, 3}));
  float host[64] = {};
  const cudaPitchedPtr none = {}, memory = {host, 12, 3, 2};
  const auto copy = [](cudaMemcpy3DParms parameters) { return cudaMemcpy3D(&parameters); };
  const cudaMemcpyKind out = cudaMemcpyDeviceToHost, within = cudaMemcpyDeviceToDevice;
  SHOW(copy({volume, {1, 2, 1}, none, nullptr, {4, 0, 0}, memory, {2, 2, 2}, out}));
  print(host, 12);
  SHOW(copy({volume, {1, 2, 1}, none, nullptr, {1, 0, 0}, memory, {2, 2, 2}, out}));
  print(host, 12);
  SHOW(copy({layers, {2, 0, 1}, none, nullptr, {}, memory, {3, 1, 2}, out}));
  print(host, 12);
  SHOW(copy({layers, {}, none, nullptr, {}, memory, {3, 0, 2}, out}));
  SHOW(copy({volume, {1, 1, 2}, none, flat, {2, 1, 0}, none, {3, 2, 1}, within}));
  print(flat);
  SHOW(copy({volume, {4, 0, 0}, none, nullptr, {}, memory, {2, 2, 2}, out}));
  SHOW(copy({volume, {0, 0, 2}, none, nullptr, {}, memory, {2, 2, 2}, out}));
  SHOW(copy({volume, {}, none, nullptr, {}, memory, {4, 2, 2}, out}));
  SHOW(copy({volume, {}, none, nullptr, {}, memory, {2, 3, 2}, out}));
  SHOW(copy({volume, {}, memory, nullptr, {}, memory, {2, 2, 2}, out}));
  SHOW(copy({volume, {}, none, nullptr, {}, none, {2, 2, 2}, out}));
  SHOW(copy({volume, {}, none, nullptr, {}, memory, {2, 2, 2}, cudaMemcpyHostToDevice}));
  SHOW(copy({volume, {}, none, nullptr, {}, memory, {2, 2, 2}, cudaMemcpyHostToHost}));
  SHOW(copy({volume, {}, none, bytes, {}, none, {2, 2, 2}, within}));
  SHOW(copy({volume, {}, none, flat, {}, none, {2, 2, 1}, out}));
  const cudaMemcpy3DPeerParms peer = {volume, {0, 0, 1}, none, 0, flat, {}, none, 0, {5, 2, 1}};
  SHOW(cudaMemcpy3DPeerAsync(&peer));
  print(flat);
}

int main() {
  allocating();
  copyingRows();
  copyingBoxes();
}
