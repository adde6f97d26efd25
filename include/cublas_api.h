/* What cublas_v2.h and the legacy cublas.h share, valid as C and as C++. The routines are the rows
   of heddle/blas_routines.def. What is not declared is not supported. Link with -lcublas. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include <stdint.h>

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "heddle/blas_signatures.h"
#include "library_types.h"

#ifdef __cplusplus
extern "C++" {
#include "cuda_bf16.h"
#include "cuda_fp16.h"
}
#endif

#define CUBLASWINAPI
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

/* Each status, its number and its description. */
#define __HEDDLE_BLAS_STATUSES(X)                                                    \
  X(CUBLAS_STATUS_SUCCESS, 0, "success")                                             \
  X(CUBLAS_STATUS_NOT_INITIALIZED, 1, "the library was not initialized")             \
  X(CUBLAS_STATUS_ALLOC_FAILED, 3, "the resource allocation failed")                 \
  X(CUBLAS_STATUS_INVALID_VALUE, 7,                                                  \
    "an unsupported value or parameter was passed to the function")                  \
  X(CUBLAS_STATUS_ARCH_MISMATCH, 8,                                                  \
    "the function requires an architectural feature absent from the device")         \
  X(CUBLAS_STATUS_MAPPING_ERROR, 11, "an access to GPU memory space failed")         \
  X(CUBLAS_STATUS_EXECUTION_FAILED, 13, "the function failed to launch on the GPU")  \
  X(CUBLAS_STATUS_INTERNAL_ERROR, 14, "an internal operation failed")                \
  X(CUBLAS_STATUS_NOT_SUPPORTED, 15, "the requested functionality is not supported") \
  X(CUBLAS_STATUS_LICENSE_ERROR, 16, "the license check failed")
#define __HEDDLE_BLAS_STATUS(name, number, text) name = number,
typedef enum { __HEDDLE_BLAS_STATUSES(__HEDDLE_BLAS_STATUS) } cublasStatus_t;

typedef enum {
  CUBLAS_FILL_MODE_LOWER,
  CUBLAS_FILL_MODE_UPPER,
  CUBLAS_FILL_MODE_FULL
} cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
  CUBLAS_OP_N = 0,
  CUBLAS_OP_T = 1,
  CUBLAS_OP_C = 2,
  CUBLAS_OP_HERMITAN = 2,
  CUBLAS_OP_CONJG = 3
} cublasOperation_t;

typedef enum {
  CUBLAS_DEFAULT_MATH = 0,
  CUBLAS_TENSOR_OP_MATH = 1,
  CUBLAS_PEDANTIC_MATH = 2,
  CUBLAS_TF32_TENSOR_OP_MATH = 3,
  CUBLAS_FP32_EMULATED_BF16X9_MATH = 4,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC = 65,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_64F_PEDANTIC = 71,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32I_PEDANTIC = 73,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
  CUBLAS_COMPUTE_32F_EMULATED_16BFX9 = 78
} cublasComputeType_t;

/* clang-format off */
typedef enum {
  CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_ALGO0, CUBLAS_GEMM_ALGO1, CUBLAS_GEMM_ALGO2, CUBLAS_GEMM_ALGO3, CUBLAS_GEMM_ALGO4,
  CUBLAS_GEMM_ALGO5, CUBLAS_GEMM_ALGO6, CUBLAS_GEMM_ALGO7, CUBLAS_GEMM_ALGO8, CUBLAS_GEMM_ALGO9,
  CUBLAS_GEMM_ALGO10, CUBLAS_GEMM_ALGO11, CUBLAS_GEMM_ALGO12, CUBLAS_GEMM_ALGO13,
  CUBLAS_GEMM_ALGO14, CUBLAS_GEMM_ALGO15, CUBLAS_GEMM_ALGO16, CUBLAS_GEMM_ALGO17,
  CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19, CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21,
  CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP, CUBLAS_GEMM_ALGO1_TENSOR_OP, CUBLAS_GEMM_ALGO2_TENSOR_OP,
  CUBLAS_GEMM_ALGO3_TENSOR_OP, CUBLAS_GEMM_ALGO4_TENSOR_OP, CUBLAS_GEMM_ALGO5_TENSOR_OP,
  CUBLAS_GEMM_ALGO6_TENSOR_OP, CUBLAS_GEMM_ALGO7_TENSOR_OP, CUBLAS_GEMM_ALGO8_TENSOR_OP,
  CUBLAS_GEMM_ALGO9_TENSOR_OP, CUBLAS_GEMM_ALGO10_TENSOR_OP, CUBLAS_GEMM_ALGO11_TENSOR_OP,
  CUBLAS_GEMM_ALGO12_TENSOR_OP, CUBLAS_GEMM_ALGO13_TENSOR_OP, CUBLAS_GEMM_ALGO14_TENSOR_OP,
  CUBLAS_GEMM_ALGO15_TENSOR_OP,
  CUBLAS_GEMM_AUTOTUNE = 999
} cublasGemmAlgo_t;
/* clang-format on */

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext* cublasHandle_t;

__HEDDLE_API const char* cublasGetStatusName(cublasStatus_t status);
__HEDDLE_API const char* cublasGetStatusString(cublasStatus_t status);
__HEDDLE_API cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value);
__HEDDLE_API size_t cublasGetCudartVersion(void);

__HEDDLE_API cublasStatus_t cublasCreate_v2(cublasHandle_t* handle);
__HEDDLE_API cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
__HEDDLE_API cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int* version);
__HEDDLE_API cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace,
                                                  size_t bytes);

#define __HEDDLE_BLAS_SETTING(name, Type)                                         \
  __HEDDLE_API cublasStatus_t cublasSet##name(cublasHandle_t handle, Type value); \
  __HEDDLE_API cublasStatus_t cublasGet##name(cublasHandle_t handle, Type* value)
__HEDDLE_BLAS_SETTING(Stream_v2, cudaStream_t);
__HEDDLE_BLAS_SETTING(PointerMode_v2, cublasPointerMode_t);
__HEDDLE_BLAS_SETTING(AtomicsMode, cublasAtomicsMode_t);
__HEDDLE_BLAS_SETTING(MathMode, cublasMath_t);
__HEDDLE_BLAS_SETTING(SmCountTarget, int);

/* Set copies to the device, and Get from it. Each also has an Async form, and both a _64 form. */
#define __HEDDLE_BLAS_VECTOR_COPY(Int) \
  Int n, Int elementBytes, const void *from, Int incFrom, void *to, Int incTo
#define __HEDDLE_BLAS_MATRIX_COPY(Int) \
  Int rows, Int columns, Int elementBytes, const void *from, Int ldFrom, void *to, Int ldTo
#define __HEDDLE_BLAS_COPIES(name, parameters)                                   \
  __HEDDLE_API cublasStatus_t name(parameters(int));                             \
  __HEDDLE_API cublasStatus_t name##_64(parameters(int64_t));                    \
  __HEDDLE_API cublasStatus_t name##Async(parameters(int), cudaStream_t stream); \
  __HEDDLE_API cublasStatus_t name##Async_64(parameters(int64_t), cudaStream_t stream)
__HEDDLE_BLAS_COPIES(cublasSetVector, __HEDDLE_BLAS_VECTOR_COPY);
__HEDDLE_BLAS_COPIES(cublasGetVector, __HEDDLE_BLAS_VECTOR_COPY);
__HEDDLE_BLAS_COPIES(cublasSetMatrix, __HEDDLE_BLAS_MATRIX_COPY);
__HEDDLE_BLAS_COPIES(cublasGetMatrix, __HEDDLE_BLAS_MATRIX_COPY);

#define __HEDDLE_BLAS_DECLARE(pattern, ending, parameters) \
  __HEDDLE_API cublasStatus_t __HEDDLE_BLAS_NAME(          \
      pattern, ending)(cublasHandle_t __HEDDLE_BLAS_TYPES(parameters))

/* cublasSaxpy_v2 and cublasSgeam. */
#define __HEDDLE_BLAS_API __HEDDLE_BLAS_PRESENT
#define HEDDLE_BLAS(pattern, stem, parameters) \
  __HEDDLE_BLAS_DECLARE(pattern, stem##_v2, parameters);
#define HEDDLE_BLAS_EXTRA(pattern, stem, parameters) \
  __HEDDLE_BLAS_DECLARE(pattern, stem, parameters);
#include "heddle/blas_types.def"

/* cublasSaxpy_v2_64 and cublasSgeam_64. */
#define __HEDDLE_BLAS_API __HEDDLE_BLAS_WIDE
#define HEDDLE_BLAS(pattern, stem, parameters) \
  __HEDDLE_BLAS_DECLARE(pattern, stem##_v2_64, parameters);
#define HEDDLE_BLAS_EXTRA(pattern, stem, parameters) \
  __HEDDLE_BLAS_DECLARE(pattern, stem##_64, parameters);
#include "heddle/blas_types.def"

#ifdef __cplusplus
/* Before CUDA 11, the type to compute in was a cudaDataType. */
extern "C++" {
inline cublasComputeType_t __heddleComputeType(cudaDataType __type) {
  if (__type == CUDA_R_16F) return CUBLAS_COMPUTE_16F;
  if (__type == CUDA_R_32F || __type == CUDA_C_32F) return CUBLAS_COMPUTE_32F;
  if (__type == CUDA_R_64F || __type == CUDA_C_64F) return CUBLAS_COMPUTE_64F;
  return __type == CUDA_R_32I ? CUBLAS_COMPUTE_32I : cublasComputeType_t(__type);
}

#define __HEDDLE_BLAS_OLD_FORM(name, parameters, ...)                                            \
  inline cublasStatus_t name(cublasHandle_t __h, cublasOperation_t __ta, cublasOperation_t __tb, \
                             int __m, int __n, int __k, const void* __alpha, __VA_ARGS__,        \
                             cudaDataType __compute, cublasGemmAlgo_t __algorithm) {             \
    return name(__h, __ta, __tb, __m, __n, __k, __alpha, __HEDDLE_BLAS_REST parameters,          \
                __heddleComputeType(__compute), __algorithm);                                    \
  }
__HEDDLE_BLAS_OLD_FORM(cublasGemmEx,
                       (, __a, __at, __lda, __b, __bt, __ldb, __beta, __c, __ct, __ldc),
                       const void* __a, cudaDataType __at, int __lda, const void* __b,
                       cudaDataType __bt, int __ldb, const void* __beta, void* __c,
                       cudaDataType __ct, int __ldc)
__HEDDLE_BLAS_OLD_FORM(cublasGemmBatchedEx,
                       (, __a, __at, __lda, __b, __bt, __ldb, __beta, __c, __ct, __ldc, __count),
                       const void* const* __a, cudaDataType __at, int __lda, const void* const* __b,
                       cudaDataType __bt, int __ldb, const void* __beta, void* const* __c,
                       cudaDataType __ct, int __ldc, int __count)
__HEDDLE_BLAS_OLD_FORM(cublasGemmStridedBatchedEx,
                       (, __a, __at, __lda, __sa, __b, __bt, __ldb, __sb, __beta, __c, __ct, __ldc,
                        __sc, __count),
                       const void* __a, cudaDataType __at, int __lda, long long __sa,
                       const void* __b, cudaDataType __bt, int __ldb, long long __sb,
                       const void* __beta, void* __c, cudaDataType __ct, int __ldc, long long __sc,
                       int __count)
}
#endif

#endif
