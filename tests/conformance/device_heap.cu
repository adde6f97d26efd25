// malloc, free, new and delete in kernels: lifetime across launches, 16-byte alignment, reuse, and
// the heap limit.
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
  static unsigned s = 873527259u;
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

struct Node {
  Node* next;
  int value;

  __device__ Node(Node* n, int v) : next(n), value(v) {}
};

__global__ void build(const int* in, Node** heads, int* misaligned) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Node* head = nullptr;
  for (int k = 0; k < in[i] % 7; k++) {
    head = new Node(head, in[i] + k);
    if (size_t(head) % 16) atomicAdd(misaligned, 1);
  }
  heads[i] = head;
}

__global__ void consume(Node** heads, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, h = 0;
  for (Node* p = heads[n - 1 - i]; p;) {
    h = h * 3 + p->value;
    Node* next = p->next;
    delete p;
    p = next;
  }
  out[i] = h;
}

__global__ void perBlock(int* out) {
  __shared__ int* buffer;
  int t = threadIdx.x;
  if (t == 0) buffer = new int[blockDim.x]();
  __syncthreads();
  buffer[t] += t * blockIdx.x;
  __syncthreads();
  out[blockIdx.x * blockDim.x + t] = buffer[blockDim.x - 1 - t];
  __syncthreads();
  if (t == 1) delete[] buffer;
}

__global__ void limits(size_t megabyte, char* volatile* slot, int* out) {
  *slot = (char*)malloc(64 * megabyte);
  out[0] = *slot == nullptr;
  free(*slot);
  out[1] = 0;
  for (int i = 0; i < 50; i++) {
    *slot = (char*)malloc(megabyte);
    if (*slot) (*slot)[megabyte - 1] = 1, out[1]++;
    free(*slot);
  }
}

int main() {
  size_t limit;
  CK(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
  printf("default heap: %zu\n", limit);
  CK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  CK(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
  printf("heap: %zu\n", limit);
  Node** heads = zeros<Node*>(330);
  int* out = zeros<int>(330);
  build<<<10, 33>>>(upload(randoms<int>(330, 0, 999)), heads, out);
  show("misaligned", out, 1);
  consume<<<3, 110>>>(heads, out, 330);
  digest("lists", out, 330);
  perBlock<<<6, 55>>>(out);
  digest("per block", out, 330);
  limits<<<1, 1>>>(1 << 20, zeros<char*>(1), out);
  show("oversized is null, reuses", out, 2);
  REPORT("resize after use", cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
}
