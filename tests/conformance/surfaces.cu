// Surface reads and writes with byte-addressed x, clamp and zero boundaries, 3D, and texture reads
// of the result.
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

template <class T>
void showHex(const char* label, const T* dev, size_t n) {
  printf("%s:", label);
  for (T x : download(dev, n)) printf(" %0*llx", int(2 * sizeof(T)), (unsigned long long)x);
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

__global__ void paint(cudaSurfaceObject_t s) {
  int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(make_uchar4(x, y, x * y, 255), s, x * 4, y, cudaBoundaryModeZero);
}

__global__ void probe(cudaSurfaceObject_t s, unsigned* out) {
  int x = int(threadIdx.x) * 5 - 5;
  out[threadIdx.x] = surf2Dread<unsigned>(s, x * 4, 3, cudaBoundaryModeClamp);
  surf2Dread(&out[6 + threadIdx.x], s, x * 4, 3, cudaBoundaryModeZero);
  out[12 + threadIdx.x] = surf2Dread<unsigned>(s, 8, x, cudaBoundaryModeClamp);
}

__global__ void viaTexture(cudaTextureObject_t t, int* out) {
  uchar4 p = tex2D<uchar4>(t, threadIdx.x + 0.5f, 5.5f);
  out[threadIdx.x] = p.z + p.y;
}

__global__ void fill3d(cudaSurfaceObject_t s) {
  surf3Dwrite(make_float2(threadIdx.x + 10 * threadIdx.y, threadIdx.z), s, threadIdx.x * 8,
              threadIdx.y, threadIdx.z);
}

__global__ void read3d(cudaSurfaceObject_t s, float* out) {
  float2 v = surf3Dread<float2>(s, (6 - threadIdx.x) * 8, threadIdx.y, 2 - threadIdx.z);
  out[(threadIdx.z * 5 + threadIdx.y) * 7 + threadIdx.x] = v.x + 100 * v.y;
}

int main() {
  const int w = 13, h = 9;
  cudaChannelFormatDesc f = cudaCreateChannelDesc<uchar4>();
  cudaResourceDesc r = {};
  r.resType = cudaResourceTypeArray;
  CK(cudaMallocArray(&r.res.array.array, &f, w, h, cudaArraySurfaceLoadStore));
  cudaSurfaceObject_t s;
  CK(cudaCreateSurfaceObject(&s, &r));
  paint<<<1, dim3(16, 16)>>>(s);
  unsigned* out = zeros<unsigned>(w * h);
  CK(cudaMemcpy2DFromArray(out, 4 * w, r.res.array.array, 0, 0, 4 * w, h,
                           cudaMemcpyDeviceToDevice));
  digest("painted", out, w * h);
  probe<<<1, 6>>>(s, out);
  showHex("clamp in x", out, 6);
  showHex("zero in x", out + 6, 6);
  showHex("clamp in y", out + 12, 6);
  cudaTextureDesc d = {};
  cudaTextureObject_t t;
  CK(cudaCreateTextureObject(&t, &r, &d, nullptr));
  viaTexture<<<1, w>>>(t, (int*)out);
  show("as a texture", out, w);
  CK(cudaDestroySurfaceObject(s));
  f = cudaCreateChannelDesc<float2>();
  CK(cudaMalloc3DArray(&r.res.array.array, &f, make_cudaExtent(7, 5, 3),
                       cudaArraySurfaceLoadStore));
  CK(cudaCreateSurfaceObject(&s, &r));
  float* v = zeros<float>(105);
  fill3d<<<1, dim3(7, 5, 3)>>>(s);
  read3d<<<1, dim3(7, 5, 3)>>>(s, v);
  digest("3D", v, 105);
}
