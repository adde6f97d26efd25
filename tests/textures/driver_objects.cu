// nvcc: -lcuda
// Arrays, textures and surfaces through the driver API.
#include <cuda.h>

#include "images.h"

#define TELL(...) printf("%s: %d\n", #__VA_ARGS__, int(__VA_ARGS__))

__global__ void sample(CUtexObject t, float* results) {
  results[threadIdx.x] = tex2D<float>(t, threadIdx.x * 0.25f, 0.25f);
}

__global__ void fetchAndStore(CUtexObject t, CUsurfObject s) {
  surf1Dwrite(tex1Dfetch<unsigned char>(t, 7 - threadIdx.x), s, threadIdx.x);
}

static void print(CUarray array) {
  unsigned char bytes[8] = {};
  TELL(cuMemcpyAtoH(bytes, array, 0, 8));
  for (const int byte : bytes) printf(" %d", byte);
  printf("\n");
}

int main() {
  MUST(cudaFree(nullptr));
  const unsigned char bytes[16] = {0, 51, 102, 255, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const auto memory = CUdeviceptr(upload(std::vector(bytes, bytes + 16)));
  CUarray line, other, plane, volume;
  CUDA_ARRAY_DESCRIPTOR flat = {8, 0, CU_AD_FORMAT_UNSIGNED_INT8, 3};
  TELL(cuArrayCreate(&line, &flat));
  flat.NumChannels = 1;
  TELL(cuArrayCreate(&line, &flat));
  TELL(cuArrayCreate(&other, &flat));
  flat = {4, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  TELL(cuArrayCreate(&plane, &flat));
  CUDA_ARRAY3D_DESCRIPTOR deep = {4, 3, 2, CU_AD_FORMAT_HALF, 2, CUDA_ARRAY3D_SURFACE_LDST};
  TELL(cuArray3DCreate(&volume, &deep));
  TELL(cuArrayGetDescriptor(&flat, volume));
  TELL(cuArrayGetDescriptor(&flat, line));
  printf("%zu %zu %d %u\n", flat.Width, flat.Height, flat.Format, flat.NumChannels);
  CUmipmappedArray mipmap;
  CUarray level;
  TELL(cuMipmappedArrayCreate(&mipmap, &deep, 2));
  TELL(cuMipmappedArrayGetLevel(&level, mipmap, 2));
  TELL(cuMipmappedArrayGetLevel(&level, mipmap, 1));
  TELL(cuArray3DGetDescriptor(&deep, level));
  printf("%zu %zu %zu %d %u %u\n", deep.Width, deep.Height, deep.Depth, deep.Format,
         deep.NumChannels, deep.Flags);
  TELL(cuMipmappedArrayDestroy(mipmap));

  TELL(cuMemcpyHtoA(line, 0, bytes, 8));
  TELL(cuMemcpyHtoA(line, 4, bytes, 8));
  TELL(cuMemcpyDtoA(other, 0, memory + 8, 8));
  TELL(cuMemcpyAtoA(other, 5, line, 1, 3));
  print(other);
  CUDA_MEMCPY2D rows = {.srcXInBytes = 1,
                        .srcMemoryType = CU_MEMORYTYPE_HOST,
                        .srcHost = bytes,
                        .srcPitch = 8,
                        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                        .dstArray = plane,
                        .WidthInBytes = 4,
                        .Height = 2};
  TELL(cuMemcpy2D(&rows));

  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
  resource.res.array.hArray = plane;
  CUDA_TEXTURE_DESC sampling = {{CU_TR_ADDRESS_MODE_MIRROR}, CU_TR_FILTER_MODE_LINEAR};
  sampling.flags = CU_TRSF_NORMALIZED_COORDINATES;
  CUtexObject texture;
  TELL(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  float* results = upload(std::vector<float>(8));
  sample<<<1, 8>>>(texture, results);
  for (const float result : download(results, 8)) printf(" %.9g", result);
  sampling = {};
  TELL(cuTexObjectGetTextureDesc(&sampling, texture));
  printf("%d %d %u\n", sampling.addressMode[0], sampling.filterMode, sampling.flags);
  TELL(cuTexObjectDestroy(texture));

  CUsurfObject surface;
  resource.res.array.hArray = line;
  TELL(cuSurfObjectCreate(&surface, &resource));
  resource.resType = CU_RESOURCE_TYPE_LINEAR;
  resource.res.linear = {memory, CU_AD_FORMAT_UNSIGNED_INT8, 1, 6};
  sampling = {.flags = CU_TRSF_READ_AS_INTEGER};
  TELL(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  fetchAndStore<<<1, 8>>>(texture, surface);
  print(line);
  TELL(cuTexObjectGetResourceDesc(&resource, texture));
  printf("%d %u %zu\n", resource.res.linear.format, resource.res.linear.numChannels,
         resource.res.linear.sizeInBytes);
  TELL(cuSurfObjectGetResourceDesc(&resource, surface));
  VALUE(resource.res.array.hArray == line);
  TELL(cuSurfObjectDestroy(surface));
  TELL(cuArrayDestroy(line));
  TELL(cuArrayDestroy(nullptr));
}
