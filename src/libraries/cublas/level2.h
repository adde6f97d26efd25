// Level 2: a matrix and a vector. The real symmetric routines are the Hermitian ones, and the
// complex symmetric ones, which CBLAS lacks, are loops.
#pragma once

#include "libraries/cublas/openblas.h"

namespace heddle::library::blas {

// The arguments that end y = alpha A x + beta y.
template <class T>
struct ProductTail {
  In<T> x;
  int incx;
  const T* beta;
  Out<T> y;
  int incy;
};

// Runs function(head..., x, incx, beta, y, incy), for an A of these rows and columns after its op.
template <class T>
void multiplyVector(Call& call, double entries, int rows, int columns, const ProductTail<T>& tail,
                    auto function, const auto&... head) {
  const Scalar<T> beta = call.scalar("beta", tail.beta);
  call.run(kFlops<T> * entries, function, CblasColMajor, head...,
           vector<const T>("x", tail.x, columns, tail.incx), tail.incx, beta,
           vector<T>("y", tail.y, rows, tail.incy).times(beta), tail.incy);
}

template <class T>
void gemv(Call& call, Op trans, int m, int n, const T* alpha, In<T> a, int lda, auto... tail) {
  const bool plain = trans == CUBLAS_OP_N;
  multiplyVector<T>(call, double(m) * n, plain ? m : n, plain ? n : m, {tail...},
                    HEDDLE_CBLAS(gemv), option(trans), m, n, call.scalar("alpha", alpha),
                    matrix<const T>("A", a, m, n, lda), lda);
}

template <class T>
void gemvBatched(Call& call, Op trans, int m, int n, const T* alpha, In<T> a, int lda, In<T> x,
                 int incx, const T* beta, Out<T> y, int incy, int count) {
  call.repeat(count);
  gemv(call, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
}

template <class T>
void gemvStridedBatched(Call& call, Op trans, int m, int n, const T* alpha, const T* a, int lda,
                        long long strideA, const T* x, int incx, long long strideX, const T* beta,
                        T* y, int incy, long long strideY, int count) {
  gemvBatched(call, trans, m, n, alpha, {a, strideA}, lda, {x, strideX}, incx, beta, {y, strideY},
              incy, count);
}

template <class T>
void gbmv(Call& call, Op trans, int m, int n, int kl, int ku, const T* alpha, const T* a, int lda,
          auto... tail) {
  const bool plain = trans == CUBLAS_OP_N;
  multiplyVector<T>(call, (kl + 1.0 + ku) * n, plain ? m : n, plain ? n : m, {tail...},
                    HEDDLE_CBLAS(gbmv), option(trans), m, n, kl, ku, call.scalar("alpha", alpha),
                    band<T>({a}, kl, ku, n, lda), lda);
}

template <class T, bool Hermitian = true>
void hemv(Call& call, Fill uplo, int n, const T* alpha, const T* a, int lda, auto... tail) {
  const auto function = [] {
    if constexpr (Hermitian) {
      return HEDDLE_CBLAS_OR(symv, hemv);
    } else {
      return [](CBLAS_ORDER, CBLAS_UPLO uplo, int n, T alpha, const T* as, int lda, const T* xs,
                int incx, T beta, T* ys, int incy) {
        const Grid a{as, lda};
        const Strided x(xs, n, incx);
        const Strided y(ys, n, incy);
        for (int i = 0; i < n; ++i) y[i] = scaled(beta, y[i]);
        forTriangle(uplo, n, [&](int i, int j) {
          y[i] += alpha * a(i, j) * x[j];
          if (i != j) y[j] += alpha * a(i, j) * x[i];
        });
      };
    }
  }();
  multiplyVector<T>(call, double(n) * n, n, n, {tail...}, function, option(uplo), n,
                    call.scalar("alpha", alpha), triangle<const T>("A", {a}, n, lda), lda);
}

template <class T>
void symv(Call& call, Fill uplo, int n, const T* alpha, auto... rest) {
  hemv<T, !kIsComplex<T>>(call, uplo, n, alpha, rest...);
}

template <class T>
void hbmv(Call& call, Fill uplo, int n, int k, const T* alpha, const T* a, int lda, auto... tail) {
  multiplyVector<T>(call, (2.0 * k + 1) * n, n, n, {tail...}, HEDDLE_CBLAS_OR(sbmv, hbmv),
                    option(uplo), n, k, call.scalar("alpha", alpha), band<T>({a}, k, 0, n, lda),
                    lda);
}

template <class T>
void hpmv(Call& call, Fill uplo, int n, const T* alpha, const T* ap, auto... tail) {
  multiplyVector<T>(call, double(n) * n, n, n, {tail...}, HEDDLE_CBLAS_OR(spmv, hpmv), option(uplo),
                    n, call.scalar("alpha", alpha), packed<const T>({ap}, n));
}

HEDDLE_SAME_ROUTINE(sbmv, hbmv)
HEDDLE_SAME_ROUTINE(spmv, hpmv)

// Triangular products (mv) and solutions (sv), with the matrix whole, banded or packed.
#define HEDDLE_TRIANGULAR(job)                                                                   \
  template <class T>                                                                             \
  void tr##job(Call& call, Fill uplo, Op trans, Diag diag, int n, const T* a, int lda, T* x,     \
               int incx) {                                                                       \
    call.run(kFlops<T> / 2 * n * n, HEDDLE_CBLAS(tr##job), CblasColMajor, option(uplo),          \
             option(trans), option(diag), n, triangle<const T>("A", {a}, n, lda), lda,           \
             vector<T>("x", {x}, n, incx), incx);                                                \
  }                                                                                              \
  template <class T>                                                                             \
  void tb##job(Call& call, Fill uplo, Op trans, Diag diag, int n, int k, const T* a, int lda,    \
               T* x, int incx) {                                                                 \
    call.run(kFlops<T> * n * (k + 1.0), HEDDLE_CBLAS(tb##job), CblasColMajor, option(uplo),      \
             option(trans), option(diag), n, k, band<T>({a}, k, 0, n, lda), lda,                 \
             vector<T>("x", {x}, n, incx), incx);                                                \
  }                                                                                              \
  template <class T>                                                                             \
  void tp##job(Call& call, Fill uplo, Op trans, Diag diag, int n, const T* ap, T* x, int incx) { \
    call.run(kFlops<T> / 2 * n * n, HEDDLE_CBLAS(tp##job), CblasColMajor, option(uplo),          \
             option(trans), option(diag), n, packed<const T>({ap}, n),                           \
             vector<T>("x", {x}, n, incx), incx);                                                \
  }
HEDDLE_TRIANGULAR(mv)
HEDDLE_TRIANGULAR(sv)

// Updates of rank 1 and 2.

template <class T, bool Conjugated = false>
void ger(Call& call, int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a,
         int lda) {
  call.run(kFlops<T> * m * n, Conjugated ? HEDDLE_CBLAS_OR(ger, gerc) : HEDDLE_CBLAS_OR(ger, geru),
           CblasColMajor, m, n, call.scalar("alpha", alpha), vector<const T>("x", {x}, m, incx),
           incx, vector<const T>("y", {y}, n, incy), incy, matrix<T>("A", {a}, m, n, lda), lda);
}

HEDDLE_SAME_ROUTINE(geru, ger)

template <class T>
void gerc(Call& call, int m, int n, const T* alpha, auto... rest) {
  ger<T, true>(call, m, n, alpha, rest...);
}

template <class T>
void her(Call& call, Fill uplo, int n, const Real<T>* alpha, const T* x, int incx, T* a, int lda) {
  call.run(kFlops<T> / 2 * n * n, HEDDLE_CBLAS_OR(syr, her), CblasColMajor, option(uplo), n,
           call.scalar("alpha", alpha), vector<const T>("x", {x}, n, incx), incx,
           triangle<T>("A", {a}, n, lda), lda);
}

template <class T>
void hpr(Call& call, Fill uplo, int n, const Real<T>* alpha, const T* x, int incx, T* ap) {
  call.run(kFlops<T> / 2 * n * n, HEDDLE_CBLAS_OR(spr, hpr), CblasColMajor, option(uplo), n,
           call.scalar("alpha", alpha), vector<const T>("x", {x}, n, incx), incx,
           packed<T>({ap}, n));
}

template <class T>
void her2(Call& call, Fill uplo, int n, const T* alpha, const T* x, int incx, const T* y, int incy,
          T* a, int lda) {
  call.run(kFlops<T> * n * n, HEDDLE_CBLAS_OR(syr2, her2), CblasColMajor, option(uplo), n,
           call.scalar("alpha", alpha), vector<const T>("x", {x}, n, incx), incx,
           vector<const T>("y", {y}, n, incy), incy, triangle<T>("A", {a}, n, lda), lda);
}

template <class T>
void hpr2(Call& call, Fill uplo, int n, const T* alpha, const T* x, int incx, const T* y, int incy,
          T* ap) {
  call.run(kFlops<T> * n * n, HEDDLE_CBLAS_OR(spr2, hpr2), CblasColMajor, option(uplo), n,
           call.scalar("alpha", alpha), vector<const T>("x", {x}, n, incx), incx,
           vector<const T>("y", {y}, n, incy), incy, packed<T>({ap}, n));
}

HEDDLE_SAME_ROUTINE(spr, hpr)
HEDDLE_SAME_ROUTINE(spr2, hpr2)

// A += alpha x y^T, and if `both`, alpha y x^T.
template <class T>
void updateComplexSymmetric(Call& call, Fill uplo, int n, const T* alpha, const T* x, int incx,
                            const T* y, int incy, T* a, int lda, bool both) {
  const auto body = [=](CBLAS_UPLO uplo, T alpha, const T* xs, const T* ys, T* a) {
    const Strided x(xs, n, incx), y(ys, n, incy);
    forTriangle(uplo, n, [&](int i, int j) {
      Grid{a, lda}(i, j) += alpha * (both ? x[i] * y[j] + y[i] * x[j] : x[i] * y[j]);
    });
  };
  call.run(kFlops<T> / (both ? 1 : 2) * n * n, body, option(uplo), call.scalar("alpha", alpha),
           vector<const T>("x", {x}, n, incx), vector<const T>("y", {y}, n, incy),
           triangle<T>("A", {a}, n, lda));
}

template <class T>
void syr(Call& call, Fill uplo, int n, const T* alpha, const T* x, int incx, T* a, int lda) {
  if constexpr (kIsComplex<T>) {
    updateComplexSymmetric(call, uplo, n, alpha, x, incx, x, incx, a, lda, false);
  } else {
    her(call, uplo, n, alpha, x, incx, a, lda);
  }
}

template <class T>
void syr2(Call& call, Fill uplo, int n, const T* alpha, auto... rest) {
  if constexpr (kIsComplex<T>) {
    updateComplexSymmetric(call, uplo, n, alpha, rest..., true);
  } else {
    her2(call, uplo, n, alpha, rest...);
  }
}

// From packed to whole, and back.

template <class T>
void tpttr(Call& call, Fill uplo, int n, const T* ap, T* a, int lda) {
  const auto body = [=](CBLAS_UPLO uplo, const T* ap, T* a) {
    forTriangle(uplo, n, [&](int i, int j) { Grid{a, lda}(i, j) = *ap++; });
  };
  call.run(0, body, option(uplo), packed<const T>({ap}, n),
           triangle<T>("A", {a}, n, lda).overwritten());
}

template <class T>
void trttp(Call& call, Fill uplo, int n, const T* a, int lda, T* ap) {
  const auto body = [=](CBLAS_UPLO uplo, const T* a, T* ap) {
    forTriangle(uplo, n, [&](int i, int j) { *ap++ = Grid{a, lda}(i, j); });
  };
  call.run(0, body, option(uplo), triangle<const T>("A", {a}, n, lda),
           packed<T>({ap}, n).overwritten());
}

}  // namespace heddle::library::blas
