// A cooperative launch whose blocks keep registers and shared memory across many grid-wide
// barriers.
#include <cooperative_groups.h>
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
#define REPORT(label, call) printf("%s: %s\n", label, cudaGetErrorName(call))

static unsigned rnd() {
  static unsigned s = 483296663u;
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

namespace cg = cooperative_groups;

__global__ void mix(unsigned* a, unsigned* b, int n, int rounds, unsigned* totals) {
  cg::grid_group grid = cg::this_grid();
  __shared__ unsigned sum;
  if (threadIdx.x == 0) sum = 0;
  unsigned mine = 0;
  __syncthreads();
  for (int r = 0; r < rounds; r++) {
    for (int i = grid.thread_rank(); i < n; i += grid.size()) {
      b[i] = a[n - 1 - i] * 3 + a[(i * 7 + r) % n];
      mine += b[i];
    }
    atomicAdd(&sum, mine);
    grid.sync();
    unsigned* t = a;
    a = b;
    b = t;
  }
  if (threadIdx.x == 0) atomicAdd(totals, sum);
  grid.sync();
  if (grid.thread_rank() == grid.size() - 1)
    totals[1] = totals[0] + 1, totals[2] = grid.is_valid(), totals[3] = grid.num_blocks();
}

int main() {
  int supported, n = 3001, rounds = 20;
  CK(cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0));
  printf("supported: %d\n", supported);
  auto input = randoms<unsigned>(n, 0, 999);
  unsigned *a, *b = zeros<unsigned>(n), *totals;
  void* args[] = {&a, &b, &n, &rounds, &totals};
  for (int2 shape : {int2{1, 64}, int2{5, 33}, int2{16, 128}}) {
    a = upload(input);
    totals = zeros<unsigned>(4);
    CK(cudaLaunchCooperativeKernel((void*)mix, shape.x, shape.y, args));
    printf("%d x %d ", shape.x, shape.y);
    digest("data", a, n);
    show("  sum, sum + 1, valid, blocks", totals, 4);
  }
  REPORT("too many blocks", cudaLaunchCooperativeKernel((void*)mix, 1 << 20, 1024, args));
}
