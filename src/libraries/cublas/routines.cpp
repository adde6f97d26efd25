// The entry points of every row of heddle/blas_routines.def. Each calls the function template that
// has the row's stem for its name.

#include <complex>
#include <cstdint>
#include <type_traits>

#include "libraries/cublas/factorizations.h"
#include "libraries/cublas/gemm.h"
#include "libraries/cublas/level1.h"
#include "libraries/cublas/level2.h"
#include "libraries/cublas/level3.h"
#include "libraries/cublas/parameters.h"
#include "libraries/cublas/typed.h"

namespace heddle::library::blas {
namespace {

// A parameter's type, with C++'s complex numbers in place of CUDA's, which have the same layout.
template <class T>
struct Standard : std::type_identity<T> {};
template <>
struct Standard<cuComplex> : std::type_identity<std::complex<float>> {};
template <>
struct Standard<cuDoubleComplex> : std::type_identity<std::complex<double>> {};
template <class T>
struct Standard<T*> : std::type_identity<typename Standard<T>::type*> {};
template <class T>
struct Standard<const T> : std::type_identity<const typename Standard<T>::type> {};

template <class T>
auto adapt(T argument) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<typename Standard<T>::type>(argument);
  } else if constexpr (std::is_same_v<T, std::int64_t>) {
    return narrow(argument);
  } else {
    return argument;
  }
}

}  // namespace
}  // namespace heddle::library::blas

namespace blas = heddle::library::blas;

#define HEDDLE_ARGUMENT(name) blas::adapt(name)
#define HEDDLE_DEFINE(pattern, stem, ending, parameters)                                           \
  cublasStatus_t __HEDDLE_BLAS_NAME(pattern,                                                       \
                                    ending)(cublasHandle_t handle HEDDLE_PARAMETERS(parameters)) { \
    const auto routine = [&](blas::Call& call) { blas::stem(call HEDDLE_ARGUMENTS(parameters)); }; \
    return blas::Call::enter(__HEDDLE_BLAS_TEXT(__HEDDLE_BLAS_NAME(pattern, stem)), __func__,      \
                             handle, {__HEDDLE_BLAS_REST(HEDDLE_WORDS(parameters))}, routine);     \
  }

#define __HEDDLE_BLAS_API __HEDDLE_BLAS_PRESENT
#define HEDDLE_BLAS(pattern, stem, parameters) HEDDLE_DEFINE(pattern, stem, stem##_v2, parameters)
#define HEDDLE_BLAS_EXTRA(pattern, stem, parameters) HEDDLE_DEFINE(pattern, stem, stem, parameters)
#include <heddle/blas_types.def>

#define __HEDDLE_BLAS_API __HEDDLE_BLAS_WIDE
#define HEDDLE_BLAS(pattern, stem, parameters) \
  HEDDLE_DEFINE(pattern, stem, stem##_v2_64, parameters)
#define HEDDLE_BLAS_EXTRA(pattern, stem, parameters) \
  HEDDLE_DEFINE(pattern, stem, stem##_64, parameters)
#include <heddle/blas_types.def>
