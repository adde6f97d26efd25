// Stream capture with a fork and a join, replay, whole-graph update, and the errors that invalidate
// a capture.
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

__global__ void affine(int* p, int mul, int add) { *p = *p * mul + add; }

__global__ void sum(int* p) { p[2] += p[0] + p[1]; }

static cudaStream_t a, b;
static cudaEvent_t forked, joined;

static void status(const char* label, cudaStream_t s) {
  cudaStreamCaptureStatus st;
  CK(cudaStreamIsCapturing(s, &st));
  printf("%s: capture status %d\n", label, st);
}

static cudaGraph_t capture(int* v, int add, bool extra) {
  CK(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  CK(cudaMemsetAsync(v + 1, 0, 4, a));
  CK(cudaEventRecord(forked, a));
  CK(cudaStreamWaitEvent(b, forked));
  status("forked stream", b);
  affine<<<1, 1, 0, a>>>(v, 2, add);
  affine<<<1, 1, 0, b>>>(v + 1, 1, 100 * add);
  CK(cudaEventRecord(joined, b));
  CK(cudaStreamWaitEvent(a, joined));
  sum<<<1, 1, 0, a>>>(v);
  if (extra) sum<<<1, 1, 0, a>>>(v);
  CK(cudaMemcpyAsync(v + 3, v + 2, 4, cudaMemcpyDeviceToDevice, a));
  cudaGraph_t g;
  CK(cudaStreamEndCapture(a, &g));
  return g;
}

int main() {
  CK(cudaStreamCreate(&a));
  CK(cudaStreamCreate(&b));
  CK(cudaEventCreate(&forked));
  CK(cudaEventCreate(&joined));
  int* v = zeros<int>(4);
  cudaGraph_t g = capture(v, 1, false);
  status("afterwards", b);
  show("nothing has run", v, 4);
  size_t nodes, edges;
  CK(cudaGraphGetNodes(g, nullptr, &nodes));
  CK(cudaGraphGetEdges(g, nullptr, nullptr, nullptr, &edges));
  printf("nodes %zu edges %zu\n", nodes, edges);
  cudaGraphExec_t exec;
  CK(cudaGraphInstantiate(&exec, g));
  for (int i = 0; i < 5; i++) CK(cudaGraphLaunch(exec, b));
  show("five replays", v, 4);
  cudaGraphExecUpdateResultInfo info;
  REPORT("update", cudaGraphExecUpdate(exec, capture(v, 7, false), &info));
  CK(cudaGraphLaunch(exec, a));
  show("updated", v, 4);
  REPORT("update with another shape", cudaGraphExecUpdate(exec, capture(v, 7, true), &info));
  printf("result %d\n", info.result);
  REPORT("end without begin", cudaStreamEndCapture(a, &g));
  REPORT("capture the legacy stream", cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  CK(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  REPORT("sync while capturing", cudaStreamSynchronize(a));
  status("after the sync", a);
  REPORT("more work", cudaMemsetAsync(v, 0, 4, a));
  REPORT("end", cudaStreamEndCapture(a, &g));
  status("after the end", a);
  cudaGetLastError();
  show("unchanged", v, 4);
}
