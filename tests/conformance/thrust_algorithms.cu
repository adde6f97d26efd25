// nvcc: --extended-lambda
// Thrust containers, fancy iterators and the common algorithms on the device.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>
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
  static unsigned s = 3582957159u;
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

using Ints = thrust::device_vector<int>;

static void print(const char* label, const Ints& v, size_t n) {
  digest(label, thrust::raw_pointer_cast(v.data()), n);
}

struct Square {
  __host__ __device__ long long operator()(int x) const { return (long long)x * x; }
};

struct Difference {
  template <class T>
  __device__ int operator()(T t) const {
    return thrust::get<0>(t) - thrust::get<1>(t);
  }
};

int main() {
  const int n = 10007;
  auto input = randoms<int>(n, -500, 500);
  Ints v(input.begin(), input.end()), order(n), out(n), counts(n);
  v[3] = 777;
  printf("reduce %d, squares %lld, max at %d\n", thrust::reduce(v.begin(), v.end()),
         thrust::transform_reduce(v.begin(), v.end(), Square(), 0ll, cuda::std::plus<long long>()),
         int(thrust::max_element(v.begin(), v.end()) - v.begin()));
  thrust::exclusive_scan(v.begin(), v.end(), out.begin(), 5);
  print("exclusive_scan", out, n);
  print("copy_if", out, thrust::copy_if(v.begin(), v.end(), out.begin(), [] __device__(int x) {
                          return x % 3 == 0;
                        }) - out.begin());
  thrust::sequence(order.begin(), order.end());
  auto zip = thrust::make_zip_iterator(v.begin(), order.begin());
  thrust::transform(zip, zip + n, out.begin(), Difference());
  print("zip", out, n);
  thrust::stable_sort_by_key(v.begin(), v.end(), order.begin());
  print("sorted keys", v, n);
  print("stable order", order, n);
  size_t runs = thrust::reduce_by_key(v.begin(), v.end(), thrust::make_constant_iterator(1),
                                      out.begin(), counts.begin())
                    .first -
                out.begin();
  printf("runs %zu\n", runs);
  print("run lengths", counts, runs);
  thrust::lower_bound(v.begin(), v.end(), thrust::make_counting_iterator(-600),
                      thrust::make_counting_iterator(600), out.begin());
  print("lower_bound", out, 1200);
  print("unique", v, thrust::unique(v.begin(), v.end()) - v.begin());
  int* raw = upload(input);
  thrust::stable_sort(thrust::device, raw, raw + n,
                      [] __device__(int a, int b) { return abs(a) > abs(b); });
  digest("custom comparator", raw, n);
  thrust::host_vector<int> back = order;
  printf("host copy %d %d\n", back.front(), back.back());
}
