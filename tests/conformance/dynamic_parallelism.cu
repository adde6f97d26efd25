// nvcc: -rdc=true -lcudadevrt
// Device-side launches (CDP2): recursion, stream order, tail and fire-and-forget launches, and
// device-side errors.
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
  static unsigned s = 3422862707u;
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

__global__ void append(int* p, int digit) { *p = *p * 10 + digit; }

__global__ void tree(const int* in, int lo, int hi, int depth, int* stats) {
  if (hi - lo <= 40) {
    if (lo + threadIdx.x < hi) atomicAdd(stats, in[lo + threadIdx.x]);
    if (threadIdx.x == 0) atomicAdd(stats + 1, 1), atomicMax(stats + 2, depth);
    return;
  }
  int cut = lo + (hi - lo) / 3;
  if (threadIdx.x < 2)
    tree<<<1, 40, 0, cudaStreamFireAndForget>>>(in, threadIdx.x ? cut : lo, threadIdx.x ? hi : cut,
                                                depth + 1, stats);
}

__global__ void ordered(int* p) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(p, 4);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(p, 5);
  *p = 1;
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  append<<<1, 1, 0, s>>>(p, 2);
  append<<<1, 1, 0, s>>>(p, 3);
  cudaStreamDestroy(s);
}

__global__ void reverse(int* row) {
  extern __shared__ int s[];
  s[threadIdx.x] = row[threadIdx.x];
  __syncthreads();
  row[threadIdx.x] = s[blockDim.x - 1 - threadIdx.x];
}

__global__ void perRow(int* rows) {
  int width = 10 + 9 * threadIdx.x, *row = rows + 64 * threadIdx.x;
  for (int i = 0; i < width; i++) row[i] = i + width;
  reverse<<<1, width, width * sizeof(int)>>>(row);
}

__global__ void badLaunch(int* p, int threads) {
  append<<<1, threads>>>(p + 2, 9);
  p[0] = cudaGetLastError();
  p[1] = cudaGetLastError();
}

int main() {
  int* stats = zeros<int>(3);
  tree<<<1, 40>>>(upload(randoms<int>(1000, 0, 999)), 0, 1000, 0, stats);
  show("sum, leaves, depth", stats, 3);
  ordered<<<1, 1>>>(stats);
  append<<<1, 1>>>(stats, 6);
  show("order", stats, 1);
  int* rows = zeros<int>(64 * 7);
  perRow<<<1, 7>>>(rows);
  show("row 0", rows, 11);
  digest("rows", rows, 64 * 7);
  int* e = zeros<int>(3);
  badLaunch<<<1, 1>>>(e, 2000);
  show("error, error again, output", e, 3);
}
