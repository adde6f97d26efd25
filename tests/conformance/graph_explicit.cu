// A graph built node by node (memset, copy, kernel, child, host): arguments are copied, nodes can
// be updated or disabled.
#include <cstdio>
#include <cstdlib>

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

__global__ void affine(int* p, int mul, int add) { p[threadIdx.x] = p[threadIdx.x] * mul + add; }

__global__ void combine(const int* a, int* b) { b[threadIdx.x] += a[threadIdx.x]; }

static void CUDART_CB report(void* p) {
  int* v = (int*)p;
  printf("host node: %d %d %d\n", v[0], v[1], v[32]);
}

int main() {
  int *a = zeros<int>(33), *b = zeros<int>(33), *host, mul = 2, add = 1;
  CK(cudaMallocHost(&host, 132));
  for (int i = 0; i < 33; i++) host[i] = i;
  cudaGraph_t g, child;
  CK(cudaGraphCreate(&g, 0));
  CK(cudaGraphCreate(&child, 0));
  cudaGraphNode_t in, set, scale, inner, join, out, call;
  CK(cudaGraphAddMemcpyNode1D(&in, g, nullptr, 0, a, host, 132, cudaMemcpyHostToDevice));
  cudaMemsetParams m = {};
  m.dst = b;
  m.value = 1000;
  m.elementSize = 4;
  m.width = 33;
  m.height = 1;
  CK(cudaGraphAddMemsetNode(&set, g, nullptr, 0, &m));
  void *args[] = {&a, &mul, &add}, *pair[] = {&a, &b};
  cudaKernelNodeParams k = {};
  k.func = (void*)combine;
  k.gridDim = 1;
  k.blockDim = 33;
  k.kernelParams = pair;
  CK(cudaGraphAddKernelNode(&inner, child, nullptr, 0, &k));
  k.func = (void*)affine;
  k.kernelParams = args;
  CK(cudaGraphAddKernelNode(&scale, g, &in, 1, &k));
  mul = -1;
  cudaGraphNode_t both[] = {scale, set};
  CK(cudaGraphAddChildGraphNode(&join, g, both, 2, child));
  cudaHostNodeParams h = {report, host};
  CK(cudaGraphAddHostNode(&call, g, nullptr, 0, &h));
  CK(cudaGraphAddMemcpyNode1D(&out, g, &join, 1, host, b, 132, cudaMemcpyDeviceToHost));
  CK(cudaGraphAddDependencies(g, &out, &call, nullptr, 1));
  size_t nodes, roots, edges;
  CK(cudaGraphGetNodes(g, nullptr, &nodes));
  CK(cudaGraphGetRootNodes(g, nullptr, &roots));
  CK(cudaGraphGetEdges(g, nullptr, nullptr, nullptr, &edges));
  printf("nodes %zu roots %zu edges %zu types", nodes, roots, edges);
  for (cudaGraphNode_t n : {in, set, scale, join, call}) {
    cudaGraphNodeType type;
    CK(cudaGraphNodeGetType(n, &type));
    printf(" %d", type);
  }
  printf("\n");
  cudaGraphExec_t exec;
  CK(cudaGraphInstantiate(&exec, g));
  CK(cudaGraphLaunch(exec, 0));
  CK(cudaGraphLaunch(exec, 0));
  CK(cudaDeviceSynchronize());
  CK(cudaGraphExecKernelNodeSetParams(exec, scale, &k));
  CK(cudaGraphLaunch(exec, 0));
  CK(cudaDeviceSynchronize());
  CK(cudaGraphNodeSetEnabled(exec, scale, 0));
  CK(cudaGraphLaunch(exec, 0));
  CK(cudaDeviceSynchronize());
  cudaGraphExec_t cyclic;
  CK(cudaGraphAddDependencies(g, &call, &in, nullptr, 1));
  REPORT("instantiate a cycle", cudaGraphInstantiate(&cyclic, g));
  CK(cudaGraphDestroy(g));
  CK(cudaGraphLaunch(exec, 0));
  CK(cudaDeviceSynchronize());
  CK(cudaGraphExecDestroy(exec));
}
