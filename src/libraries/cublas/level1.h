// Level 1: vectors. A length of 0 or less is no error, and leaves nothing to do.
#pragma once

#include <array>
#include <cmath>

#include "libraries/cublas/openblas.h"

namespace heddle::library::blas {

// The routines with one vector take an increment that is not positive to mean an empty vector.
inline int usedLength(int n, int incx) { return incx > 0 ? std::max(n, 0) : 0; }

template <class T, class Answer, class Function>
void reduce(Call& call, int n, const T* x, int incx, Answer* result, Function function) {
  n = usedLength(n, incx);
  const auto body = [=](const T* x, Answer* result) { *result = n > 0 ? function(n, x, incx) : 0; };
  call.run(kFlops<T> * n, body, anyVector<const T>("x", {x}, n, incx),
           call.result("result", result));
}

// Indices count from 1. A complex number's size is |re| + |im|.
template <class T>
void amax(Call& call, int n, const T* x, int incx, auto* result) {
  reduce(call, n, x, incx, result, [](auto... arguments) {
    return pick<T>(cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax)(arguments...) + 1;
  });
}

// CBLAS has none.
template <class T>
void amin(Call& call, int n, const T* x, int incx, auto* result) {
  reduce(call, n, x, incx, result, [](int n, const T* x, std::ptrdiff_t incx) {
    const auto size = [&](int i) {
      return std::abs(std::real(x[i * incx])) + std::abs(std::imag(x[i * incx]));
    };
    int least = 0;
    for (int i = 1; i < n; ++i) least = size(i) < size(least) ? i : least;
    return least + 1;
  });
}

template <class T>
void asum(Call& call, int n, const T* x, int incx, Real<T>* result) {
  reduce(call, n, x, incx, result, pick<T>(cblas_sasum, cblas_dasum, cblas_scasum, cblas_dzasum));
}

template <class T>
void nrm2(Call& call, int n, const T* x, int incx, Real<T>* result) {
  reduce(call, n, x, incx, result, pick<T>(cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2));
}

template <class T, bool Conjugated = false>
void dot(Call& call, int n, const T* x, int incx, const T* y, int incy, T* result) {
  const auto body = [=](const T* x, const T* y, T* result) {
    const auto function =
        Conjugated ? HEDDLE_CBLAS_OR(dot, dotc_sub) : HEDDLE_CBLAS_OR(dot, dotu_sub);
    if constexpr (kIsComplex<T>) {
      function(n, x, incx, y, incy, result);
    } else {
      *result = function(n, x, incx, y, incy);
    }
  };
  call.run(kFlops<T> * n, body, anyVector<const T>("x", {x}, n, incx),
           anyVector<const T>("y", {y}, n, incy), call.result("result", result));
}

HEDDLE_SAME_ROUTINE(dotu, dot)

template <class T>
void dotc(Call& call, int n, const T* x, int incx, const T* y, int incy, T* result) {
  dot<T, true>(call, n, x, incx, y, incy, result);
}

template <class T>
void axpy(Call& call, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
  call.run(kFlops<T> * n, HEDDLE_CBLAS(axpy), n, call.scalar("alpha", alpha),
           anyVector<const T>("x", {x}, n, incx), incx, anyVector<T>("y", {y}, n, incy), incy);
}

template <class T>
void copy(Call& call, int n, const T* x, int incx, T* y, int incy) {
  call.run(0, HEDDLE_CBLAS(copy), n, anyVector<const T>("x", {x}, n, incx), incx,
           anyVector<T>("y", {y}, n, incy).overwritten(), incy);
}

template <class T>
void swap(Call& call, int n, T* x, int incx, T* y, int incy) {
  call.run(0, HEDDLE_CBLAS(swap), n, anyVector<T>("x", {x}, n, incx), incx,
           anyVector<T>("y", {y}, n, incy), incy);
}

template <class S, class T>
void scal(Call& call, int n, const S* alpha, T* x, int incx) {
  n = usedLength(n, incx);
  const auto body = [=](Value<S> alpha, T* x) {
    if (alpha.value == S{}) {
      // A GPU multiplies, so NaNs stay. Some versions of OpenBLAS store zeros.
      for (std::ptrdiff_t i = 0; i < n; ++i) x[i * incx] *= alpha.value;
    } else if constexpr (std::is_same_v<S, T>) {
      HEDDLE_CBLAS(scal)(n, alpha, x, incx);
    } else {
      pick<T>(nullptr, nullptr, cblas_csscal, cblas_zdscal)(n, alpha, x, incx);
    }
  };
  call.run(kFlops<T> / 2 * n, body, call.scalar("alpha", alpha), anyVector<T>("x", {x}, n, incx));
}

template <class T, class S>
void rot(Call& call, int n, T* x, int incx, T* y, int incy, const Real<T>* c, const S* s) {
  const auto body = [=](T* xs, T* ys, Real<T> c, Value<S> s) {
    if constexpr (kIsComplex<T>) {
      const Strided x(xs, n, incx), y(ys, n, incy);
      for (int i = 0; i < n; ++i) {
        const T old = x[i];
        x[i] = c * old + s.value * y[i];
        y[i] = c * y[i] - conjugate(s.value) * old;
      }
    } else {
      HEDDLE_CBLAS_REAL(rot)(n, xs, incx, ys, incy, c, s);
    }
  };
  call.run(3 * kFlops<T> * n, body, anyVector<T>("x", {x}, n, incx),
           anyVector<T>("y", {y}, n, incy), call.scalar("c", c), call.scalar("s", s));
}

template <class T>
void rotg(Call& call, T* a, T* b, Real<T>* c, T* s) {
  const auto body = [](T* a, T* b, Real<T>* c, T* s) {
    if constexpr (kIsComplex<T>) {
      // As the reference BLAS defines it. CBLAS has no complex form.
      const Real<T> length = std::hypot(std::abs(*a), std::abs(*b));
      const T phase = *a / std::abs(*a);
      const bool isZero = *a == T{};
      *c = isZero ? 0 : std::abs(*a) / length;
      *s = isZero ? T{1} : phase * std::conj(*b) / length;
      *a = isZero ? *b : phase * length;
    } else {
      HEDDLE_CBLAS_REAL(rotg)(a, b, c, s);
    }
  };
  call.run(0, body, call.updated("a", a), call.updated("b", b), call.result("c", c),
           call.result("s", s));
}

template <class T>
void rotm(Call& call, int n, T* x, int incx, T* y, int incy, const T* param) {
  using Rotation = std::array<T, 5>;
  const auto body = [=](T* x, T* y, Value<Rotation> rotation) {
    HEDDLE_CBLAS_REAL(rotm)(n, x, incx, y, incy, rotation.value.data());
  };
  call.run(6.0 * n, body, anyVector<T>("x", {x}, n, incx), anyVector<T>("y", {y}, n, incy),
           call.scalar("param", reinterpret_cast<const Rotation*>(param)));
}

template <class T>
void rotmg(Call& call, T* d1, T* d2, T* x1, const T* y1, T* param) {
  call.run(0, HEDDLE_CBLAS_REAL(rotmg), call.updated("d1", d1), call.updated("d2", d2),
           call.updated("x1", x1), call.scalar("y1", y1), call.result("param", param, 5));
}

}  // namespace heddle::library::blas
