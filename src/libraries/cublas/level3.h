// Level 3 apart from gemm, and the two extensions that work element by element.
#pragma once

#include <vector>

#include "libraries/cublas/openblas.h"

namespace heddle::library::blas {

template <class T, bool Hermitian = false>
void symm(Call& call, Side side, Fill uplo, int m, int n, const T* alpha, const T* a, int lda,
          const T* b, int ldb, const T* beta, T* c, int ldc) {
  const int order = option(side) == CblasLeft ? m : n;
  const Scalar<T> keep = call.scalar("beta", beta);
  call.run(kFlops<T> * m * n * order, Hermitian ? HEDDLE_CBLAS_OR(symm, hemm) : HEDDLE_CBLAS(symm),
           CblasColMajor, option(side), option(uplo), m, n, call.scalar("alpha", alpha),
           triangle<const T>("A", {a}, order, lda), lda, matrix<const T>("B", {b}, m, n, ldb), ldb,
           keep, matrix<T>("C", {c}, m, n, ldc).times(keep), ldc);
}

template <class T>
void hemm(Call& call, Side side, Fill uplo, int m, int n, const T* alpha, auto... rest) {
  symm<T, true>(call, side, uplo, m, n, alpha, rest...);
}

// Updates of rank k. A Hermitian one has a real beta, and conjugates whatever it transposes.

template <class T, class Beta>
inline constexpr bool kIsHermitian = !std::is_same_v<T, Beta>;

// cuBLAS takes either transposing option to mean the one that makes sense.
template <class T, class Beta>
CBLAS_TRANSPOSE rankOption(Op trans) {
  if (option(trans) == CblasNoTrans) return CblasNoTrans;
  return kIsHermitian<T, Beta> ? CblasConjTrans : CblasTrans;
}

template <class T, class S>
void syrk(Call& call, Fill uplo, Op trans, int n, int k, const S* alpha, const T* a, int lda,
          const S* beta, T* c, int ldc) {
  const auto function =
      std::get<kIsHermitian<T, S>>(std::pair(HEDDLE_CBLAS(syrk), HEDDLE_CBLAS_OR(syrk, herk)));
  const Scalar<S> keep = call.scalar("beta", beta);
  call.run(kFlops<T> / 2 * n * n * k, function, CblasColMajor, option(uplo),
           rankOption<T, S>(trans), n, k, call.scalar("alpha", alpha),
           operated<const T>("A", {a}, trans, n, k, lda), lda, keep,
           triangle<T>("C", {c}, n, ldc).times(keep), ldc);
}

// Runs a function that has syr2k's parameters.
template <class T, class S>
void updateFromTwo(Call& call, auto function, Fill uplo, Op trans, int n, int k, const T* alpha,
                   const T* a, int lda, const T* b, int ldb, const S* beta, T* c, int ldc) {
  const Scalar<S> keep = call.scalar("beta", beta);
  call.run(kFlops<T> * n * n * k, function, CblasColMajor, option(uplo), rankOption<T, S>(trans), n,
           k, call.scalar("alpha", alpha), operated<const T>("A", {a}, trans, n, k, lda), lda,
           operated<const T>("B", {b}, trans, n, k, ldb), ldb, keep,
           triangle<T>("C", {c}, n, ldc).times(keep), ldc);
}

template <class T>
void syr2k(Call& call, Fill uplo, Op trans, int n, int k, const T* alpha, auto... rest) {
  updateFromTwo(call, HEDDLE_CBLAS(syr2k), uplo, trans, n, k, alpha, rest...);
}

template <class T>
void her2k(Call& call, Fill uplo, Op trans, int n, int k, const T* alpha, auto... rest) {
  updateFromTwo(call, HEDDLE_CBLAS_OR(syr2k, her2k), uplo, trans, n, k, alpha, rest...);
}

// One triangle of alpha A B^T + beta C.
template <class T>
void syrkx(Call& call, Fill uplo, Op trans, int n, int k, const T* alpha, auto... rest) {
  const auto body = []<class S>(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, int n,
                                int k, Value<T> alpha, const T* a, int lda, const T* b, int ldb,
                                Value<S> beta, T* c, int ldc) {
    std::vector<T> product(std::size_t(n) * n);
    HEDDLE_CBLAS(gemm)(order, trans,
                       rankOption<T, S>(trans == CblasNoTrans ? CUBLAS_OP_T : CUBLAS_OP_N), n, n, k,
                       alpha, a, lda, b, ldb, Value<T>{}, product.data(), std::max(n, 1));
    forTriangle(uplo, n, [&](int i, int j) {
      T& element = Grid{c, ldc}(i, j);
      element = Grid{product.data(), n}(i, j) + scaled(beta.value, element);
      if (kIsHermitian<T, S> && i == j) element = std::real(element);
    });
  };
  updateFromTwo(call, body, uplo, trans, n, k, alpha, rest...);
}

HEDDLE_SAME_ROUTINE(herk, syrk)
HEDDLE_SAME_ROUTINE(herkx, syrkx)

// Unlike BLAS's, it leaves its result in C, which may be B.
template <class T>
void trmm(Call& call, Side side, Fill uplo, Op trans, Diag diag, int m, int n, const T* alpha,
          const T* a, int lda, const T* b, int ldb, T* c, int ldc) {
  const int order = option(side) == CblasLeft ? m : n;
  const auto body = [=](const T* b, T* c, const auto&... head) {
    copyMatrix<T>(m, n, {b, ldb}, {c, ldc});
    HEDDLE_CBLAS(trmm)(CblasColMajor, head..., lda, c, ldc);
  };
  call.run(kFlops<T> / 2 * m * n * order, body, matrix<const T>("B", {b}, m, n, ldb),
           matrix<T>("C", {c}, m, n, ldc).overwritten(), option(side), option(uplo), option(trans),
           option(diag), m, n, call.scalar("alpha", alpha),
           triangle<const T>("A", {a}, order, lda));
}

template <class T>
void trsm(Call& call, Side side, Fill uplo, Op trans, Diag diag, int m, int n, const T* alpha,
          In<T> a, int lda, Out<T> b, int ldb, int count = 1) {
  const int order = option(side) == CblasLeft ? m : n;
  call.repeat(count);
  call.run(kFlops<T> / 2 * m * n * order, HEDDLE_CBLAS(trsm), CblasColMajor, option(side),
           option(uplo), option(trans), option(diag), m, n, call.scalar("alpha", alpha),
           triangle<const T>("A", a, order, lda), lda, matrix<T>("B", b, m, n, ldb), ldb);
}

HEDDLE_SAME_ROUTINE(trsmBatched, trsm)

// C = alpha op(A) + beta op(B). Programs transpose with it, so it goes tile by tile.
template <class T>
void geam(Call& call, Op transa, Op transb, int m, int n, const T* alpha, const T* a, int lda,
          const T* beta, const T* b, int ldb, T* c, int ldc) {
  const auto clashes = [&](const T* input, Op op, int ld) {
    return input == c && (op != CUBLAS_OP_N || ld != ldc);
  };
  require(!clashes(a, transa, lda) && !clashes(b, transb, ldb), kInvalid,
          "an input that is also C can't be transposed, or have another leading dimension");
  const auto body = [=](T alpha, const T* a, T beta, const T* b, T* c) {
    const auto term = [](T factor, Grid<const T> input, Op op, int i, int j) {
      if (input.array == nullptr) return T{};
      return factor * (op == CUBLAS_OP_N   ? input(i, j)
                       : op == CUBLAS_OP_T ? input(j, i)
                                           : conjugate(input(j, i)));
    };
    const int tileRows = transa == CUBLAS_OP_N && transb == CUBLAS_OP_N ? m : 32;
    for (int top = 0, bottom = 0; top < m; top = bottom) {
      bottom += std::min(tileRows, m - top);
      for (int j = 0; j < n; ++j) {
        for (int i = top; i < bottom; ++i) {
          Grid{c, ldc}(i, j) =
              term(alpha, {a, lda}, transa, i, j) + term(beta, {b, ldb}, transb, i, j);
        }
      }
    }
  };
  const Scalar<T> timesA = call.scalar("alpha", alpha), timesB = call.scalar("beta", beta);
  call.run(1.5 * kFlops<T> * m * n, body, timesA,
           operated<const T>("A", {a}, transa, m, n, lda).times(timesA), timesB,
           operated<const T>("B", {b}, transb, m, n, ldb).times(timesB),
           matrix<T>("C", {c}, m, n, ldc).overwritten());
}

// C = diag(x) A, or A diag(x).
template <class T>
void dgmm(Call& call, Side side, int m, int n, const T* a, int lda, const T* x, int incx, T* c,
          int ldc) {
  const bool left = option(side) == CblasLeft;
  const auto body = [=](const T* a, const T* xs, T* c) {
    const Strided x(xs, left ? m : n, incx);
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < m; ++i) Grid{c, ldc}(i, j) = Grid{a, lda}(i, j) * x[left ? i : j];
    }
  };
  call.run(kFlops<T> / 2 * m * n, body, matrix<const T>("A", {a}, m, n, lda),
           anyVector<const T>("x", {x}, left ? m : n, incx),
           matrix<T>("C", {c}, m, n, ldc).overwritten());
}

}  // namespace heddle::library::blas
