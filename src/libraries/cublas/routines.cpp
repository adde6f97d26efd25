// The entry points of every row of heddle/blas_routines.def. Each calls the function template that
// has the row's stem for its name.

#include <climits>
#include <complex>
#include <cstdint>
#include <string_view>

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
struct Passed {
  T value;
  bool isScalar;

  [[nodiscard]] auto adapted() const {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<typename Standard<T>::type>(value);
    } else if constexpr (std::is_same_v<T, std::int64_t>) {
      require(value >= INT_MIN && value <= INT_MAX, kUnsupported,
              "a size of {} is not supported, since it needs more than 32 bits", value);
      return int(value);
    } else {
      return value;
    }
  }
};

constexpr bool isScalar(std::string_view kind) { return kind.find("calar") != kind.npos; }

template <class Routine, class... T>
cublasStatus_t enter(const char* name, const char* symbol, Routine routine, cublasHandle_t handle,
                     Passed<T>... arguments) {
  return guarded(name, [&] {
    Call call(name, handle);
    if (call.isOnGpu())
      call.setOriginal(symbol, {{std::uint64_t(arguments.value), arguments.isScalar}...});
    routine(call, arguments.adapted()...);
  });
}

}  // namespace
}  // namespace heddle::library::blas

namespace blas = heddle::library::blas;

#define HEDDLE_ARGUMENT(kind, name) \
  blas::Passed<decltype(name)> { name, std::bool_constant<blas::isScalar(#kind)>() }
#define HEDDLE_DEFINE(pattern, stem, ending, parameters)                                           \
  cublasStatus_t __HEDDLE_BLAS_NAME(pattern,                                                       \
                                    ending)(cublasHandle_t handle HEDDLE_PARAMETERS(parameters)) { \
    return blas::enter(                                                                            \
        __HEDDLE_BLAS_TEXT(__HEDDLE_BLAS_NAME(pattern, stem)), __func__,                           \
        [](blas::Call& call, auto... each) { blas::stem(call, each...); },                         \
        handle HEDDLE_ARGUMENTS(parameters));                                                      \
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
