// Per-byte and per-halfword SIMD intrinsics, dp4a and dp2a, and the DPX min/max functions, over
// edge values.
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
T* upload(const vector<T>& v) {
  T* p;
  CK(cudaMalloc(&p, v.size() * sizeof(T)));
  CK(cudaMemcpy(p, v.data(), v.size() * sizeof(T), cudaMemcpyHostToDevice));
  CK(cudaDeviceSynchronize());
  return p;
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

#define OPS \
  X(__vabs2(x))         \
  X(__vabsss4(x))         \
  X(__vneg4(x))         \
  X(__vnegss2(x))         \
  X(__vadd2(x, y))         \
  X(__vadd4(x, y))         \
  X(__vaddss2(x, y))         \
  X(__vaddss4(x, y))         \
  X(__vaddus2(x, y))         \
  X(__vaddus4(x, y))         \
  X(__vsub4(x, y))         \
  X(__vsubss2(x, y))         \
  X(__vsubus4(x, y))         \
  X(__vavgs2(x, y))         \
  X(__vavgs4(x, y))         \
  X(__vavgu4(x, y))         \
  X(__vhaddu4(x, y))         \
  X(__vabsdiffs2(x, y))         \
  X(__vabsdiffs4(x, y))         \
  X(__vabsdiffu4(x, y))         \
  X(__vsads4(x, y))         \
  X(__vsadu2(x, y))         \
  X(__vsadu4(x, y))         \
  X(__vmaxs4(x, y))         \
  X(__vminu2(x, y))         \
  X(__vcmpeq4(x, y))         \
  X(__vcmpgts4(x, y))         \
  X(__vcmpleu2(x, y))         \
  X(__vsetne2(x, y))         \
  X(__vsetlts4(x, y))         \
  X(__vsetgeu4(x, y))         \
  X(__dp4a(a, b, c))         \
  X(__dp4a(x, y, z))         \
  X(__dp4a(make_char4(a, b, c, -128), make_char4(c, 127, a, b), 1))         \
  X(__dp2a_lo(a, b, c))         \
  X(__dp2a_hi(a, b, c))         \
  X(__dp2a_hi(x, y, z))         \
  X(__vimax3_s32(a, b, c))         \
  X(__vimin3_u16x2(x, y, z))         \
  X(__vimax_s16x2_relu(x, y))         \
  X(__viaddmax_s32(a / 2, b / 2, c))         \
  X(__viaddmin_s16x2_relu(x & 0x3fff3fff, y & 0x3fff3fff, z))
constexpr int E = 12, N = E * E * E;

__global__ void table(const unsigned* in, unsigned* out) {
  int i = (blockIdx.x * E + threadIdx.y) * E + threadIdx.x, row = 0;
  unsigned x = in[threadIdx.x], y = in[threadIdx.y], z = in[blockIdx.x];
  int a = x, b = y, c = z;
#define X(...) out[N * row++ + i] = (__VA_ARGS__);
  OPS
#undef X
}

int main() {
  unsigned* out = zeros<unsigned>(N * 44);
  int row = 0;
  table<<<E, dim3(E, E)>>>(upload(vector<unsigned>{0x01ff7f80, 0, 0xffffffff, 0x80808080,
                                                   0x7f7f7f7f, 0x80007fff, 0x7fff8000, 0x00010001,
                                                   0x12345678, 0xfe02fd03, 0xdeadbeef, 0x00ff00ff}),
                           out);
#define X(...) digest(#__VA_ARGS__, out + N * row++, N);
  OPS
}
