// Stream-ordered allocation: across streams, from an explicit pool with usage counters, and inside
// a captured graph.
#include <cstdint>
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

__global__ void fill(int* p, int n, int seed) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) p[i] = i * seed % 101;
}

__global__ void total(const int* p, int n, int* out) {
  int s = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) s += p[i];
  atomicAdd(out, s);
}

int main() {
  cudaStream_t a, b;
  CK(cudaStreamCreate(&a));
  CK(cudaStreamCreate(&b));
  cudaEvent_t ready;
  CK(cudaEventCreate(&ready));
  int *out = zeros<int>(8), *p;
  for (int i = 0; i < 6; i++) {
    int n = 1 + i * 7001;
    CK(cudaMallocAsync(&p, n * sizeof(int), a));
    fill<<<1, 100, 0, a>>>(p, n, i + 2);
    CK(cudaEventRecord(ready, a));
    CK(cudaStreamWaitEvent(b, ready));
    total<<<1, 33, 0, b>>>(p, n, out + i);
    CK(cudaFreeAsync(p, b));
  }
  show("across streams", out, 6);
  cudaMemPoolProps props = {};
  props.allocType = cudaMemAllocationTypePinned;
  props.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool;
  CK(cudaMemPoolCreate(&pool, &props));
  uint64_t value = 1 << 26;
  CK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &value));
  auto print = [&](const char* label, cudaMemPoolAttr attr) {
    CK(cudaStreamSynchronize(a));
    CK(cudaMemPoolGetAttribute(pool, attr, &value));
    printf("%s: %llu\n", label, (unsigned long long)value);
  };
  print("threshold", cudaMemPoolAttrReleaseThreshold);
  CK(cudaMallocFromPoolAsync(&p, 1 << 20, pool, a));
  fill<<<1, 64, 0, a>>>(p, 1000, 5);
  total<<<1, 64, 0, a>>>(p, 1000, out + 6);
  print("in use", cudaMemPoolAttrUsedMemCurrent);
  CK(cudaFreeAsync(p, a));
  print("in use after free", cudaMemPoolAttrUsedMemCurrent);
  print("high-water mark", cudaMemPoolAttrUsedMemHigh);
  CK(cudaMemPoolTrimTo(pool, 0));
  CK(cudaMemPoolDestroy(pool));
  cudaGraph_t g;
  cudaGraphExec_t exec;
  CK(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  CK(cudaMallocAsync(&p, 4000, a));
  fill<<<1, 64, 0, a>>>(p, 1000, 5);
  total<<<1, 64, 0, a>>>(p, 1000, out + 7);
  CK(cudaFreeAsync(p, a));
  CK(cudaStreamEndCapture(a, &g));
  CK(cudaGraphInstantiate(&exec, g));
  for (int i = 0; i < 3; i++) CK(cudaGraphLaunch(exec, a));
  show("pool once, graph three times", out + 6, 2);
  CK(cudaMallocAsync(&p, 64, a));
  CK(cudaStreamSynchronize(a));
  REPORT("cudaFree of an async allocation", cudaFree(p));
}
