// The forms of the texture and surface instructions that only inline PTX reaches, and fetches whose
// handle differs between the threads of a warp.
#include "images.h"

#define RESULTS "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)

__global__ void fetchForms(cudaTextureObject_t plane, cudaTextureObject_t mipmap,
                           cudaTextureObject_t cube, uint4* results) {
  const int t = threadIdx.x, i = t % 13 - 2, j = t / 13 - 1;
  const float x = t * 0.046875f - 1, y = t * 0.015625f;
  uint4 v;
  asm("tex.2d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}];" : RESULTS : "l"(plane), "r"(i), "r"(j));
  results[t] = v;
  asm("tex.level.2d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}], %7;"
      : RESULTS
      : "l"(mipmap), "r"(i), "r"(j), "r"(t % 4));
  results[t + 64] = v;
  asm("tex.base.2d.v4.u32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}], {%7, %8};"
      : RESULTS
      : "l"(plane), "f"(x), "f"(y), "r"(t % 16 - 8), "r"(j));
  results[t + 128] = v;
  asm("tld4.g.cube.v4.u32.f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];"
      : RESULTS
      : "l"(cube), "f"(x / 2), "f"(y * 2 - 1), "f"(-1.f));
  results[t + 192] = v;
  asm("tex.2d.v2.f16x2.f32 {%0, %1}, [%2, {%3, %4}];"
      : "=r"(v.x), "=r"(v.y)
      : "l"(plane), "f"(x), "f"(y));
  results[t + 256] = v;
}

__global__ void fetchEach(const cudaTextureObject_t* textures, float4* results) {
  if (threadIdx.x % 5 == 0) return;
  results[threadIdx.x] = tex2D<float4>(textures[threadIdx.x % 3], threadIdx.x / 64.f, 0.3f);
}

#define QUERY(name, handle) asm(name ".b32 %0, [%1];" : "=r"(*results++) : "l"(handle))

__global__ void query(cudaTextureObject_t t, int* results) {
  QUERY("txq.width", t);
  QUERY("txq.height", t);
  QUERY("txq.depth", t);
  QUERY("txq.array_size", t);
  QUERY("txq.num_mipmap_levels", t);
  asm("txq.level.width.b32 %0, [%1], 1;" : "=r"(*results) : "l"(t));
}

__global__ void reduce(cudaSurfaceObject_t s) {
  const int t = threadIdx.x;
  asm volatile("sured.b.add.2d.u32.trap [%0, {%1, 0}], %2;" ::"l"(s), "r"(t % 4 * 4), "r"(t));
  asm volatile("sured.b.max.2d.s32.clamp [%0, {%1, 1}], %2;" ::"l"(s), "r"(t * 4), "r"(t << 24));
  asm volatile("sured.b.or.2d.b32.zero [%0, {%1, 2}], %2;" ::"l"(s), "r"(t * 4), "r"(t * 257));
}

template <class T>
static void print(const char* name, const std::vector<T>& values) {
  Hash hash;
  hash.add(values);
  printf("%s: %08x\n", name, hash.value);
}

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  cudaTextureDesc d = {.filterMode = cudaFilterModeLinear,
                       .readMode = cudaReadModeNormalizedFloat,
                       .normalizedCoords = 1,
                       .maxMipmapLevelClamp = 9};
  const auto plane = textureOf(randomArray(format, {9, 3, 0}), d);
  const auto mipmap = textureOf(randomMipmap(format, {9, 6, 0}, 3), d);
  const auto volume = textureOf(randomArray(format, {2, 3, 4}), d);
  const auto layers = textureOf(randomArray(format, {2, 3, 5}, cudaArrayLayered), d);
  const auto line = textureOf(randomArray(format, {7, 0, 0}), d);
  d.seamlessCubemap = 1;
  const auto cube = textureOf(randomArray(format, {2, 2, 6}, cudaArrayCubemap), d);

  uint4* results = upload(std::vector<uint4>(320));
  fetchForms<<<1, 64>>>(plane, mipmap, cube, results);
  int first = 0;
  for (const char* name : {"integers", "integer level", "offsets", "cube gather", "halves"}) {
    print(name, download(results + 64 * first++, 64));
  }
  float4* colours = upload(std::vector<float4>(64));
  fetchEach<<<1, 64>>>(upload(std::vector{plane, mipmap, layers}), colours);
  print("varying handles", download(colours, 64));

  const auto image =
      randomArray(cudaCreateChannelDesc<int>(), {6, 3, 0}, cudaArraySurfaceLoadStore);
  reduce<<<1, 64>>>(surfaceOf(image));
  MUST(cudaGetLastError());
  print("reductions", contentsOf(image.res.array.array));

  // NVIDIA's driver refuses this kernel, so its answers come from the PTX ISA.
  if (cudaFuncAttributes unused; cudaFuncGetAttributes(&unused, query) != cudaSuccess) return 0;
  int* answers = upload(std::vector<int>(6));
  const auto sizes = [&](cudaTextureObject_t texture) {
    query<<<1, 1>>>(texture, answers);
    return download(answers, 6);
  };
  CHECK(sizes(line)[0] == 7);
  CHECK(sizes(mipmap) == std::vector{9, 6, 1, 0, 3, 4});
  CHECK(sizes(volume) == std::vector{2, 3, 4, 0, 1, 2});
  CHECK(sizes(layers)[3] == 5);
}
