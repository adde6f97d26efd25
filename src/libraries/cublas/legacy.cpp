// The legacy API, in terms of the present one and a handle that the whole process shares.

#include <cublas.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <mutex>
#include <string_view>
#include <type_traits>
#include <utility>

#include "libraries/cublas/parameters.h"

namespace {

std::mutex handleMutex;
cublasHandle_t theHandle = nullptr;
std::atomic<cublasStatus_t> lastStatus = CUBLAS_STATUS_SUCCESS;

// Old programs often leave cublasInit out, which cuBLAS forgives.
cublasHandle_t sharedHandle() {
  const std::scoped_lock lock(handleMutex);
  if (theHandle == nullptr) cublasCreate_v2(&theHandle);
  return theHandle;
}

void remember(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) lastStatus = status;
}

// Becomes the option that the routine wants. An unknown letter gives the value after the last one,
// which the routine refuses.
struct Letter {
  char letter;

  [[nodiscard]] int among(std::string_view letters) const {
    return int(std::min(letters.find(char(std::toupper(static_cast<unsigned char>(letter)))),
                        letters.size()));
  }
  operator cublasOperation_t() const { return cublasOperation_t(among("NTC")); }
  operator cublasSideMode_t() const { return cublasSideMode_t(among("LR")); }
  operator cublasFillMode_t() const { return cublasFillMode_t(among("LU")); }
  operator cublasDiagType_t() const { return cublasDiagType_t(among("NU")); }
};

template <class T>
auto modern(const T& argument) {
  if constexpr (std::is_same_v<T, char>) {
    return Letter{argument};
  } else if constexpr (std::is_pointer_v<T> || std::is_integral_v<T>) {
    return argument;
  } else {
    return &argument;
  }
}

template <class Routine, class... T>
void forward(Routine routine, const T&... arguments) {
  remember(routine(sharedHandle(), modern(arguments)...));
}

template <class T>
T* addressOf(T& value) {
  return &value;
}
template <class T>
T* addressOf(T* pointer) {
  return pointer;
}

}  // namespace

cublasStatus_t cublasInit() {
  return sharedHandle() != nullptr ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasShutdown() {
  const std::scoped_lock lock(handleMutex);
  return theHandle != nullptr ? cublasDestroy_v2(std::exchange(theHandle, nullptr))
                              : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetError() { return lastStatus.exchange(CUBLAS_STATUS_SUCCESS); }

cublasStatus_t cublasGetVersion(int* version) { return cublasGetVersion_v2(nullptr, version); }

cublasStatus_t cublasAlloc(int n, int elementBytes, void** pointer) {
  if (n <= 0 || elementBytes <= 0 || pointer == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  const cudaError_t error = cudaMalloc(pointer, size_t(n) * elementBytes);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasFree(void* pointer) {
  return cudaFree(pointer) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INTERNAL_ERROR;
}

cublasStatus_t cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream_v2(sharedHandle(), stream);
}

#define __HEDDLE_BLAS_API __HEDDLE_BLAS_LEGACY
#define HEDDLE_ARGUMENT(name) name
#define HEDDLE_BLAS(pattern, stem, parameters)                                                \
  void __HEDDLE_BLAS_NAME(pattern, stem)(__HEDDLE_BLAS_REST(HEDDLE_PARAMETERS(parameters))) { \
    forward(__HEDDLE_BLAS_NAME(pattern, stem##_v2) HEDDLE_ARGUMENTS(parameters));             \
  }
#define HEDDLE_BLAS_VALUE(pattern, stem, parameters, kind)                                  \
  auto __HEDDLE_BLAS_NAME(pattern, stem)(__HEDDLE_BLAS_REST(HEDDLE_PARAMETERS(parameters))) \
      -> __HEDDLE_BLAS_KIND##kind(__HEDDLE_BLAS_LEGACY) {                                   \
    __HEDDLE_BLAS_KIND##kind(__HEDDLE_BLAS_LEGACY) result{};                                \
    forward(__HEDDLE_BLAS_NAME(pattern, stem##_v2) HEDDLE_ARGUMENTS(parameters), &result);  \
    return result;                                                                          \
  }
#define HEDDLE_BLAS_V2(pattern, stem, parameters)
#define HEDDLE_BLAS_EXTRA(pattern, stem, parameters)
#include <heddle/blas_types.def>

#define HEDDLE_IRREGULAR(X, T, R, B)                                                           \
  void cublas##X##trmm(char side, char uplo, char trans, char diag, int m, int n, T alpha,     \
                       const T* a, int lda, T* b, int ldb) {                                   \
    forward(cublas##X##trmm_v2, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, b, ldb); \
  }                                                                                            \
  void cublas##X##rotg(T* a, B b, R* c, T* s) {                                                \
    forward(cublas##X##rotg_v2, a, addressOf(b), c, s);                                        \
  }
HEDDLE_IRREGULAR(S, float, float, float*)
HEDDLE_IRREGULAR(D, double, double, double*)
HEDDLE_IRREGULAR(C, cuComplex, float, cuComplex)
HEDDLE_IRREGULAR(Z, cuDoubleComplex, double, cuDoubleComplex)
