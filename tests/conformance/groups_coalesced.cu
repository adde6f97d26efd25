// Labelled and binary partitions of a warp, and warp-aggregated atomics built on coalesced_threads.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <algorithm>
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
  static unsigned s = 4270913155u;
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

namespace cg = cooperative_groups;

__global__ void partitions(const int* in, int* out) {
  int t = threadIdx.x, v = in[t];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::coalesced_group same = cg::labeled_partition(warp, v % 5),
                      half = cg::binary_partition(warp, v > 60);
  out[t] = same.size();
  out[32 + t] = same.thread_rank();
  out[64 + t] = same.shfl(t, same.size() - 1);
  out[96 + t] = cg::reduce(same, v, cg::plus<int>());
  out[128 + t] = cg::exclusive_scan(half, v);
  out[160 + t] = half.ballot(v & 1);
  out[192 + t] = half.shfl_up(t, 1);
}

__device__ int reserve(int* counter) {
  cg::coalesced_group g = cg::coalesced_threads();
  int base = 0;
  if (g.thread_rank() == 0) base = atomicAdd(counter, g.size());
  return g.shfl(base, 0) + g.thread_rank();
}

__global__ void expand(const int* in, int* counters, int* out) {
  int v = in[blockIdx.x * blockDim.x + threadIdx.x];
  for (int k = 0; k < v % 4; k++)
    if (v % 3)
      out[reserve(counters)] = v * 4 + k;
    else
      reserve(counters + 1);
}

int main() {
  int *in = upload(randoms<int>(900, 0, 99)), *out = zeros<int>(2700), *counters = zeros<int>(2);
  partitions<<<1, 32>>>(in, out);
  show("input", in, 32);
  int row = 0;
  for (const char* name :
       {"size", "rank", "last member", "sum", "exclusive scan", "ballot", "previous member"})
    show(name, out + 32 * row++, 32);
  expand<<<20, 45>>>(in, counters, out);
  show("reserved", counters, 2);
  auto kept = download(out, download(counters, 1)[0]);
  std::sort(kept.begin(), kept.end());
  printf("sorted: fnv %016llx\n", fnv(kept));
}
