// OpenBLAS's names for cuBLAS's types and options.
#pragma once

#include <cblas.h>

#include <algorithm>
#include <complex>
#include <type_traits>
#include <utility>

#include "libraries/cublas/call.h"

namespace heddle::library::blas {

template <class T>
inline constexpr bool kIsComplex = false;
template <class T>
inline constexpr bool kIsComplex<std::complex<T>> = true;

template <class T>
using Real = decltype(std::abs(T{}));

// The real operations in one multiply-add.
template <class T>
inline constexpr double kFlops = kIsComplex<T> ? 8 : 2;

template <class T>
T conjugate(T value) {
  if constexpr (kIsComplex<T>) value = std::conj(value);
  return value;
}

template <class T>
constexpr auto pick(auto s, auto d, auto c, auto z) {
  if constexpr (std::is_same_v<T, float>) {
    return s;
  } else if constexpr (std::is_same_v<T, double>) {
    return d;
  } else if constexpr (std::is_same_v<T, std::complex<float>>) {
    return c;
  } else {
    return z;
  }
}

// The CBLAS function for T. The second form is for those whose complex name differs.
#define HEDDLE_CBLAS(name) HEDDLE_CBLAS_OR(name, name)
#define HEDDLE_CBLAS_OR(real, complex) \
  pick<T>(cblas_s##real, cblas_d##real, cblas_c##complex, cblas_z##complex)
#define HEDDLE_CBLAS_REAL(name) pick<T>(cblas_s##name, cblas_d##name, nullptr, nullptr)

// One routine that is another under a second name.
#define HEDDLE_SAME_ROUTINE(name, other) \
  void name(Call& call, auto... arguments) { other(call, arguments...); }

using Op = cublasOperation_t;
using Side = cublasSideMode_t;
using Fill = cublasFillMode_t;
using Diag = cublasDiagType_t;

// These refuse a value that is not in the enumeration.
CBLAS_TRANSPOSE option(Op op);
CBLAS_SIDE option(Side side);
CBLAS_UPLO option(Fill fill);
CBLAS_DIAG option(Diag diag);

// A matrix that has these rows and columns after `op`.
template <class T>
Array<T> operated(const char* name, Location location, Op op, int rows, int columns, int ld) {
  if (option(op) != CblasNoTrans) std::swap(rows, columns);
  return matrix<T>(name, location, rows, columns, ld);
}

template <class T>
Array<T> triangle(const char* name, Location location, int order, int ld) {
  return matrix<T>(name, location, order, order, ld).sparse();
}

// A band's diagonals are the rows of its array.
template <class T>
Array<const T> band(Location location, int below, int above, int columns, int ld) {
  require(below >= 0 && above >= 0, kInvalid, "the band has a negative number of diagonals");
  return matrix<const T>("A", location, int(std::min<long long>(below + 1LL + above, INT32_MAX)),
                         columns, ld)
      .sparse();
}

// Calls visit(row, column) on a triangle, in the order in which it is packed.
inline void forTriangle(CBLAS_UPLO uplo, int order, auto visit) {
  for (int column = 0; column < order; ++column) {
    const int end = uplo == CblasUpper ? column + 1 : order;
    for (int row = uplo == CblasUpper ? 0 : column; row < end; ++row) visit(row, column);
  }
}

template <class T>
void copyMatrix(int rows, int columns, Grid<const T> from, Grid<T> to) {
  for (int column = 0; column < columns && rows > 0 && from.array != to.array; ++column) {
    std::copy_n(&from(0, column), rows, &to(0, column));
  }
}

// beta * old, in which a zero beta wins against a NaN.
template <class T, class S>
T scaled(S beta, const T& old) {
  return beta == S{} ? T{} : beta * old;
}

}  // namespace heddle::library::blas
