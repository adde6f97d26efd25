// Linear filtering: texel centres at +0.5, weights with eight fractional bits, and blending across
// the edges.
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
  static unsigned s = 2932045649u;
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

__global__ void sweep(cudaTextureObject_t t, float from, float step, float* out) {
  out[threadIdx.x] = tex1D<float>(t, fmaf(threadIdx.x, step, from));
}

__global__ void sweep2d(cudaTextureObject_t t, float from, float step, float* out) {
  out[threadIdx.y * blockDim.x + threadIdx.x] =
      tex2D<float>(t, fmaf(threadIdx.x, step, from), fmaf(threadIdx.y, step, from));
}

static cudaTextureObject_t make(const vector<float>& v, int w, int h, cudaTextureAddressMode mode,
                                bool normalised) {
  cudaChannelFormatDesc f = cudaCreateChannelDesc<float>();
  cudaResourceDesc r = {};
  r.resType = cudaResourceTypeArray;
  CK(cudaMallocArray(&r.res.array.array, &f, w, h));
  CK(cudaMemcpy2DToArray(r.res.array.array, 0, 0, v.data(), 4 * w, 4 * w, h ? h : 1,
                         cudaMemcpyHostToDevice));
  cudaTextureDesc d = {};
  d.addressMode[0] = mode;
  if (h) d.addressMode[1] = mode;
  d.filterMode = cudaFilterModeLinear;
  d.normalizedCoords = normalised;
  cudaTextureObject_t t;
  CK(cudaCreateTextureObject(&t, &r, &d, nullptr));
  return t;
}

int main() {
  vector<float> line{0, 256, 1024, 512};
  float* out = zeros<float>(1024);
  cudaTextureObject_t t = make(line, 4, 0, cudaAddressModeClamp, false);
  sweep<<<1, 21>>>(t, -0.5f, 0.25f, out);
  show("quarter steps, clamp", out, 21);
  sweep<<<1, 16>>>(t, 0.5f, 1.f / 1024, out);
  show("steps of 1/1024", out, 16);
  sweep<<<1, 11>>>(t, 0.5f, 0.1f, out);
  show("steps of 0.1", out, 11);
  sweep<<<1, 1024>>>(t, 0.5f, 3.f / 1024, out);
  digest("fine sweep", out, 1024);
  sweep<<<1, 21>>>(make(line, 4, 0, cudaAddressModeBorder, false), -0.5f, 0.25f, out);
  show("border", out, 21);
  sweep<<<1, 21>>>(make(line, 4, 0, cudaAddressModeWrap, true), -0.75f, 0.0625f * 1.5f, out);
  show("wrap", out, 21);
  sweep<<<1, 21>>>(make(line, 4, 0, cudaAddressModeMirror, true), -0.75f, 0.0625f * 1.5f, out);
  show("mirror", out, 21);
  auto image = randoms<float>(64, 0, 255);
  sweep2d<<<1, dim3(32, 32)>>>(make(image, 8, 8, cudaAddressModeClamp, false), -0.25f, 5.f / 16,
                               out);
  digest("bilinear, clamp", out, 1024);
  sweep2d<<<1, dim3(32, 32)>>>(make(image, 8, 8, cudaAddressModeWrap, true), -0.25f, 3.f / 64, out);
  digest("bilinear, wrap", out, 1024);
}
