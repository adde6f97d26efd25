// The general matrix product, in all its forms.
//
// OpenBLAS has none for 16-bit floats or for integers. Those matrices are widened, multiplied, and
// rounded once at the end, which costs little beside the product itself.
#pragma once

#include <cstdint>
#include <vector>

#include "libraries/cublas/openblas.h"

namespace heddle::library::blas {

template <class Wide, class T>
std::vector<Wide> widen(const T* array, int rows, int columns, int ld) {
  std::vector<Wide> wide(std::size_t(rows) * columns);
  auto next = wide.begin();
  for (int column = 0; column < columns && rows > 0; ++column) {
    const T* start = &Grid{array, ld}(0, column);
    next = std::transform(start, start + rows, next, [](T value) { return Wide(float(value)); });
  }
  return wide;
}

struct GemmShape {
  CBLAS_TRANSPOSE transa, transb;
  int m, n, k, lda, ldb, ldc;
};

template <class S, class A, class C>
void multiplyWidened(GemmShape s, S alpha, const A* a, const A* b, S beta, C* c) {
  // Doubles hold the sums of 8-bit integers exactly.
  using T = std::conditional_t<std::is_integral_v<S>, double, float>;
  using Sum = std::conditional_t<std::is_integral_v<S>, std::int64_t, float>;
  const auto [rowsA, columnsA] =
      s.transa == CblasNoTrans ? std::pair(s.m, s.k) : std::pair(s.k, s.m);
  const auto [rowsB, columnsB] =
      s.transb == CblasNoTrans ? std::pair(s.k, s.n) : std::pair(s.n, s.k);
  std::vector<T> product(std::size_t(s.m) * s.n);
  if (s.k > 0) {
    HEDDLE_CBLAS(gemm)(CblasColMajor, s.transa, s.transb, s.m, s.n, s.k, 1,
                       widen<T>(a, rowsA, columnsA, s.lda).data(), rowsA,
                       widen<T>(b, rowsB, columnsB, s.ldb).data(), rowsB, 0, product.data(), s.m);
  }
  const auto times = Sum(alpha), keep = Sum(beta);
  auto next = product.begin();
  for (int j = 0; j < s.n; ++j) {
    for (int i = 0; i < s.m; ++i) {
      C& element = Grid{c, s.ldc}(i, j);
      element = C(times * Sum(*next++) + scaled(keep, Sum(element)));
    }
  }
}

// The scalars are of type S, the factors of type A, and the result of type C.
template <class S, class A = S, class C = S>
void gemm(Call& call, Op transa, Op transb, int m, int n, int k, const S* alpha, In<A> a, int lda,
          In<A> b, int ldb, const S* beta, Out<C> c, int ldc) {
  const auto body = [](GemmShape s, Value<S> alpha, const A* a, const A* b, Value<S> beta, C* c) {
    if (a == nullptr) s.k = 0;
    if constexpr (sizeof(A) < sizeof(float)) {
      multiplyWidened(s, alpha.value, a, b, beta.value, c);
    } else {
      using T = S;
      HEDDLE_CBLAS(gemm)(CblasColMajor, s.transa, s.transb, s.m, s.n, s.k, alpha, a, s.lda, b,
                         s.ldb, beta, c, s.ldc);
    }
  };
  const Scalar<S> times = call.scalar("alpha", alpha), keep = call.scalar("beta", beta);
  call.run(kFlops<S> * m * n * k, body,
           GemmShape{option(transa), option(transb), m, n, k, lda, ldb, ldc}, times,
           operated<const A>("A", a, transa, m, k, lda).times(times),
           operated<const A>("B", b, transb, k, n, ldb).times(times), keep,
           matrix<C>("C", c, m, n, ldc).times(keep));
}

HEDDLE_SAME_ROUTINE(gemm3m, gemm)

template <class T>
void gemmBatched(Call& call, Op transa, Op transb, int m, int n, int k, const T* alpha, In<T> a,
                 int lda, In<T> b, int ldb, const T* beta, Out<T> c, int ldc, int count) {
  call.repeat(count);
  gemm(call, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

template <class T>
void gemmStridedBatched(Call& call, Op transa, Op transb, int m, int n, int k, const T* alpha,
                        const T* a, int lda, long long strideA, const T* b, int ldb,
                        long long strideB, const T* beta, T* c, int ldc, long long strideC,
                        int count) {
  gemmBatched(call, transa, transb, m, n, k, alpha, {a, strideA}, lda, {b, strideB}, ldb, beta,
              {c, strideC}, ldc, count);
}

}  // namespace heddle::library::blas
