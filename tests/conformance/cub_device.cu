// CUB device-wide algorithms with the two-call temporary storage protocol.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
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
  static unsigned s = 2630907947u;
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

#define RUN(algorithm, ...)                  \
  do {                                       \
    size_t bytes = 0;                        \
    void* temp = nullptr;                    \
    CK(algorithm(temp, bytes, __VA_ARGS__)); \
    CK(cudaMalloc(&temp, bytes));            \
    CK(algorithm(temp, bytes, __VA_ARGS__)); \
    CK(cudaFree(temp));                      \
  } while (0)

struct Above {
  int limit;

  __device__ bool operator()(int x) const { return x > limit; }
};

int main() {
  const int n = 20011;
  int *in = upload(randoms<int>(n, -100, 155)), *out = zeros<int>(n), *more = zeros<int>(n),
      *lengths = zeros<int>(n), *count = zeros<int>(1);
  RUN(cub::DeviceReduce::Sum, in, out, n);
  RUN(cub::DeviceReduce::Min, in, out + 1, n);
  show("sum, min", out, 2);
  RUN(cub::DeviceScan::InclusiveSum, in, out, n);
  digest("scan", out, n);
  RUN(cub::DeviceSelect::If, in, out, count, n, Above{100});
  show("selected", count, 1);
  digest("select", out, download(count, 1)[0]);
  int* offsets = upload(vector<int>{0, 0, 1, 34, 5000, n});
  RUN(cub::DeviceSegmentedReduce::Sum, in, out, 5, offsets, offsets + 1);
  show("segments", out, 5);
  RUN(cub::DeviceHistogram::HistogramEven, in, out, 9, -100, 156, n);
  show("histogram", out, 8);
  auto keys = randoms<float>(n, -3000, 3000);
  keys[5] = -INFINITY;
  keys[6] = INFINITY;
  keys[7] = 1e-45f;
  float *deviceKeys = upload(keys), *sortedKeys = zeros<float>(n);
  RUN(cub::DeviceRadixSort::SortPairsDescending, deviceKeys, sortedKeys, in, out, n);
  digest("float keys", sortedKeys, n);
  digest("their values", out, n);
  RUN(cub::DeviceRadixSort::SortKeys, in, out, n);
  RUN(cub::DeviceRunLengthEncode::Encode, out, more, lengths, count, n);
  show("runs", count, 1);
  digest("run lengths", lengths, download(count, 1)[0]);
}
