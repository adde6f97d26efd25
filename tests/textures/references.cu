// CUDA 13 has no references to record, so each is compared with an object for the same texture.
#include "images.h"

texture<float> numbers;
static texture<uchar4, 2, cudaReadModeNormalizedFloat> colours;
texture<short2, cudaTextureType2D> pairs;
namespace scene {
texture<float, cudaTextureType3D> volume(1, cudaFilterModeLinear, cudaAddressModeMirror);
}
surface<void, 2> canvas;

__device__ __noinline__ float fetchThrough(texture<float> reference, int i) {
  return tex1Dfetch(reference, i);
}

__global__ void fetchNumbers(int shift, float* results) {
  results[threadIdx.x] = tex1Dfetch(numbers, threadIdx.x + shift) + fetchThrough(numbers, shift);
}

__global__ void compare(cudaTextureObject_t image, cudaTextureObject_t box, int* differences) {
  const float x = threadIdx.x * 0.11f - 1, y = threadIdx.x * 0.07f;
  const float4 a = tex2D(colours, x, y), b = tex2D<float4>(image, x, y);
  const float4 c = tex2Dgather(colours, x, y, 2), d = tex2Dgather<float4>(image, x, y, 2);
  const bool same =
      a.x == b.x && a.w == b.w && c.x == d.x && c.w == d.w &&
      __float_as_int(tex3D(scene::volume, x, y, x)) == __float_as_int(tex3D<float>(box, x, y, x));
  if (!same) atomicAdd(differences, 1);
}

__global__ void paint() {
  const int x = threadIdx.x, y = threadIdx.y;
  const short2 pair = tex2D(pairs, x, y);
  surf2Dwrite(pair.x + pair.y, canvas, 4 * x, y);
  int written;
  surf2Dread(&written, canvas, 4 * x, y, cudaBoundaryModeClamp);
  surf2Dwrite(written + surf2Dread<int>(canvas, 4 * x, y), canvas, 4 * x, y);
}

static void bindingMemory() {
  std::vector<float> values(200);
  for (size_t i = 0; i < values.size(); i++) values[i] = i;
  float *memory = upload(values), *results = upload(values);
  size_t offset = 1;
  FAILS(cudaErrorInvalidTextureBinding, cudaGetTextureAlignmentOffset(&offset, numbers));
  FAILS(cudaErrorInvalidValue, cudaBindTexture(nullptr, numbers, memory + 3, 40));
  FAILS(cudaErrorInvalidValue, cudaBindTexture(nullptr, numbers, values.data(), 40));
  // The first launch keeps its binding, though the second replaces it at once.
  MUST(cudaBindTexture(&offset, numbers, memory + 3, 40));
  CHECK(offset == 12);
  fetchNumbers<<<1, 11>>>(offset / 4, results);
  MUST(cudaBindTexture(0, numbers, memory + 128));
  fetchNumbers<<<1, 80>>>(0, results + 11);
  MUST(cudaUnbindTexture(numbers));
  values = download(results, 91);
  CHECK(values[0] == 6 && values[9] == 15 && values[10] == 3);
  CHECK(values[11] == 256 && values[11 + 71] == 327 && values[11 + 72] == 128);

  const textureReference* found = nullptr;
  MUST(cudaGetTextureReference(&found, &numbers));
  CHECK(found == &numbers && found->channelDesc.x == 32);
  const textureReference stray = {};
  FAILS(cudaErrorInvalidTexture, cudaBindTexture(0, &stray, memory, &numbers.channelDesc, 40));
}

static void bindingArrays() {
  const auto image = randomArray(cudaCreateChannelDesc<uchar4>(), {7, 5, 0});
  const auto box = randomArray(cudaCreateChannelDesc<float>(), {3, 4, 5});
  MUST(cudaBindTextureToArray(colours, image.res.array.array));
  MUST(cudaBindTextureToArray(scene::volume, box.res.array.array, scene::volume.channelDesc));
  const auto mirror = cudaAddressModeMirror, clamp = cudaAddressModeClamp;
  const auto boxObject = textureOf(
      box, {{mirror, mirror, mirror}, cudaFilterModeLinear, cudaReadModeElementType, 0, {}, 1});
  cudaTextureDesc d = {{clamp, clamp}, cudaFilterModePoint, cudaReadModeNormalizedFloat};
  int* differences = upload(std::vector<int>(1));
  compare<<<1, 64>>>(textureOf(image, d), boxObject, differences);
  // Fields count as they are at the launch.
  colours.filterMode = d.filterMode = cudaFilterModeLinear;
  colours.addressMode[0] = d.addressMode[0] = cudaAddressModeWrap;
  colours.normalized = d.normalizedCoords = 1;
  compare<<<1, 64>>>(textureOf(image, d), boxObject, differences);
  CHECK(fetch(differences) == 0);

  pairs.filterMode = cudaFilterModeLinear;
  FAILS(cudaErrorInvalidFilterSetting, cudaBindTextureToArray(pairs, image.res.array.array));
  pairs.filterMode = cudaFilterModePoint;
}

static void painting() {
  std::vector<short2> source(8 * 3);
  for (short i = 0; i < 8 * 3; i++) source[i] = {i, -100};
  MUST(cudaBindTexture2D(nullptr, pairs, upload(source), 5, 3, 32));
  const auto target =
      randomArray(cudaCreateChannelDesc<int>(), {5, 3, 0}, cudaArraySurfaceLoadStore);
  MUST(cudaBindSurfaceToArray(canvas, target.res.array.array));
  paint<<<1, dim3(5, 3)>>>();
  int painted[15];
  MUST(cudaMemcpyFromArray(painted, target.res.array.array, 0, 0, 60, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 15; i++) CHECK(painted[i] == 2 * (i / 5 * 8 + i % 5 - 100));
}

int main() {
  bindingMemory();
  bindingArrays();
  painting();
  MUST(cudaDeviceReset());
  painting();
}
