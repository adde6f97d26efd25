// nvcc: --extended-lambda --expt-relaxed-constexpr
// C++17 in kernels: deduction, packs, specialisation, extended lambdas, constexpr library calls,
// __CUDA_ARCH__.
#include <algorithm>
#include <array>
#include <utility>

#include "conformance.h"

template <class F>
__global__ void each(int n, F f) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) f(i);
}

template <class T, class... Rest>
__global__ void fold(T* out, Rest... rest) {
  out[threadIdx.x] = (T(threadIdx.x) + ... + rest);
}

template <int N>
__global__ void pick(int* out) {
  if constexpr (N % 2)
    out[N] = N * N;
  else
    out[N] = -N;
}

template <>
__global__ void pick<2>(int* out) {
  out[2] = 222;
}

template <int... N>
void pickAll(int* out, std::integer_sequence<int, N...>) {
  ((pick<N><<<1, 1>>>(out)), ...);
}

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return -1;
#endif
}

namespace outer {
namespace {
__global__ void overloaded(int* p, int v = 5) { *p = v + side(); }

__global__ void overloaded(float* p) { *p = 1.5f; }
}  // namespace
}  // namespace outer

template <class T>
void scale(T* p, int n, T by) {
  each<<<2, 33>>>(n, [=] __device__(int i) { p[i] *= by; });
}

struct Offset {
  int by;

  void apply(int* p, int n) {
    each<<<2, 33>>>(n, [*this, p] __device__(int i) { p[i] += by; });
  }
};

int main() {
  randomState = 1471156289u;
  int* v = upload(randoms<int>(60, -50, 50));
  scale(v, 60, 3);
  Offset{7}.apply(v, 60);
  digest("captures", v, 60);
  auto square = [] __host__ __device__(int x) { return x * x; };
  std::array<int, 3> weights{2, square(3), 5};
  each<<<1, 64>>>(60, [=] __device__(int i) {
    int sum = 0;
    auto accumulate = [&sum](auto x) { sum += x; };
    auto [lo, hi] = std::pair<int, int>(std::min(v[i], i), std::max(v[i], i));
    accumulate(square(lo));
    accumulate(short(hi * weights[i % 3]));
    v[i] = sum;
  });
  digest("nested", v, 60);
  double* d = zeros<double>(3);
  fold<<<1, 3>>>(d, 'a', 0.25f, short(-7), 1ll << 40, true);
  show("fold", d, 3);
  pickAll(v, std::make_integer_sequence<int, 6>());
  show("pick", v, 6);
  float* f = zeros<float>(1);
  outer::overloaded<<<1, 1>>>(v);
  outer::overloaded<<<1, 1>>>(f);
  show("device side + 5", v, 1);
  show("float overload", f, 1);
  printf("host side: %d\n", side());
}
