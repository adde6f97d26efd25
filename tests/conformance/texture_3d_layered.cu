// 3D textures (point and trilinear, one address mode per axis) and 1D and 2D layered textures.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <vector>
using std::vector;

#define CK(call)                                               \
  do {                                                         \
    cudaError_t e_ = (call);                                   \
    if (e_ != cudaSuccess) {                                   \
      printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      exit(1);                                                 \
    }                                                          \
  } while (0)

static unsigned rnd() {
  static unsigned s = 2449437569u;
  s ^= s << 13;
  s ^= s >> 17;
  s ^= s << 5;
  return s;
}

template <class T>
vector<T> randoms(size_t n, int lo, int hi) {
  vector<T> v(n);
  for (auto& x : v) x = T(lo + int(rnd() % unsigned(hi - lo + 1)));
  return v;
}

template <class T>
T* zeros(size_t n) {
  T* p;
  CK(cudaMalloc(&p, n * sizeof(T)));
  CK(cudaMemset(p, 0, n * sizeof(T)));
  CK(cudaDeviceSynchronize());
  return p;
}

template <class T>
vector<T> download(const T* p, size_t n) {
  vector<T> v(n);
  CK(cudaGetLastError());
  CK(cudaMemcpy(v.data(), p, n * sizeof(T), cudaMemcpyDeviceToHost));
  return v;
}

template <class T>
unsigned long long fnv(const vector<T>& v) {
  unsigned long long h = 0xcbf29ce484222325ull;
  for (size_t i = 0; i < v.size() * sizeof(T); i++)
    h = (h ^ ((const unsigned char*)v.data())[i]) * 0x100000001b3ull;
  return h;
}

template <class T>
void put(T x) {
  if constexpr (std::is_floating_point_v<T>)
    x != x ? printf(" nan") : printf(" %.*g", sizeof(T) == 4 ? 9 : 17, double(x));
  else if constexpr (std::is_signed_v<T>)
    printf(" %lld", (long long)x);
  else
    printf(" %llu", (unsigned long long)x);
}

template <class T>
void show(const char* label, const T* dev, size_t n) {
  printf("%s:", label);
  for (T x : download(dev, n)) put(x);
  printf("\n");
}

// Prints a hash of a device array (all NaNs count as equal) and four samples.
template <class T>
void digest(const char* label, const T* dev, size_t n) {
  vector<T> v = download(dev, n);
  if constexpr (std::is_floating_point_v<T>)
    for (T& x : v)
      if (x != x) x = T(NAN);
  printf("%s: fnv %016llx samples", label, fnv(v));
  for (size_t i : {size_t(0), n / 3, n * 5 / 7, n - 1}) put(v[i]);
  printf("\n");
}

__global__ void volume(cudaTextureObject_t t, float3 step, float* out) {
  out[(threadIdx.z * 9 + threadIdx.y) * 11 + threadIdx.x] =
      tex3D<float>(t, (threadIdx.x - 2.5f) * step.x, (threadIdx.y - 2.5f) * step.y,
                   (threadIdx.z - 2.5f) * step.z);
}

__global__ void layers2d(cudaTextureObject_t t, float* out) {
  out[(threadIdx.z * 9 + threadIdx.y) * 11 + threadIdx.x] =
      tex2DLayered<float>(t, threadIdx.x * 0.75f, threadIdx.y * 0.5f, threadIdx.z);
}

__global__ void layers1d(cudaTextureObject_t t, float* out) {
  out[threadIdx.x] = tex1DLayered<float>(t, 2.75f, threadIdx.x);
}

static cudaArray_t makeArray(vector<float>& v, cudaExtent e, unsigned flags) {
  cudaChannelFormatDesc f = cudaCreateChannelDesc<float>();
  cudaArray_t a;
  CK(cudaMalloc3DArray(&a, &f, e, flags));
  if (!e.height) e.height = 1;
  cudaMemcpy3DParms p = {};
  p.srcPtr = make_cudaPitchedPtr(v.data(), 4 * e.width, e.width, e.height);
  p.dstArray = a;
  p.extent = e;
  p.kind = cudaMemcpyHostToDevice;
  CK(cudaMemcpy3D(&p));
  return a;
}

static cudaTextureObject_t make(cudaArray_t a, bool linear, bool normalised) {
  cudaResourceDesc r = {};
  r.resType = cudaResourceTypeArray;
  r.res.array.array = a;
  cudaTextureDesc d = {};
  d.addressMode[0] = normalised ? cudaAddressModeWrap : cudaAddressModeClamp;
  d.addressMode[1] = normalised ? cudaAddressModeMirror : cudaAddressModeClamp;
  d.addressMode[2] = cudaAddressModeBorder;
  d.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
  d.normalizedCoords = normalised;
  cudaTextureObject_t t;
  CK(cudaCreateTextureObject(&t, &r, &d, nullptr));
  return t;
}

int main() {
  auto v = randoms<float>(8 * 4 * 4, 0, 255);
  float* out = zeros<float>(792);
  dim3 block(11, 9, 8);
  cudaArray_t cube = makeArray(v, {8, 4, 4}, 0), stack = makeArray(v, {8, 4, 4}, cudaArrayLayered);
  volume<<<1, block>>>(make(cube, false, false), {1, 1, 1}, out);
  digest("3D point", out, 792);
  volume<<<1, block>>>(make(cube, false, true), {0.375f, 0.25f, 0.25f}, out);
  digest("3D point, normalised", out, 792);
  volume<<<1, block>>>(make(cube, true, false), {1.5f, 0.5f, 1.5f}, out);
  digest("trilinear", out, 792);
  show("  one row", out + 11 * (9 * 4 + 5), 11);
  layers2d<<<1, dim3(11, 9, 4)>>>(make(stack, true, false), out);
  digest("2D layered", out, 396);
  layers1d<<<1, 5>>>(make(makeArray(v, {8, 0, 5}, cudaArrayLayered), true, false), out);
  show("1D layered", out, 5);
  cudaChannelFormatDesc f;
  cudaExtent e;
  unsigned flags;
  CK(cudaArrayGetInfo(&f, &e, &flags, stack));
  printf("info: bits %d %d kind %d extent %zu %zu %zu flags %u\n", f.x, f.y, f.f, e.width, e.height,
         e.depth, flags);
}
