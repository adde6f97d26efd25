/* cuBLAS's products of matrices in host or device memory, valid as C and as C++. They are over when
   they return. Of the Xt routines, only gemm is supported. Link with -lcublas. */
#ifndef CUBLAS_XT_H_
#define CUBLAS_XT_H_

#include "cublas_v2.h"

typedef struct cublasXtContext* cublasXtHandle_t;
typedef enum { CUBLASXT_PINNING_DISABLED, CUBLASXT_PINNING_ENABLED } cublasXtPinnedMemMode_t;

__HEDDLE_API cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle);
__HEDDLE_API cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
__HEDDLE_API cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int* devices);

/* Hints, which change no result. */
__HEDDLE_API cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size);
__HEDDLE_API cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int* size);
__HEDDLE_API cublasStatus_t cublasXtSetPinningMemMode(cublasXtHandle_t handle,
                                                      cublasXtPinnedMemMode_t mode);
__HEDDLE_API cublasStatus_t cublasXtGetPinningMemMode(cublasXtHandle_t handle,
                                                      cublasXtPinnedMemMode_t* mode);

#define __HEDDLE_BLAS_XT_GEMM(X, T)                                                             \
  __HEDDLE_API cublasStatus_t cublasXt##X##gemm(                                                \
      cublasXtHandle_t, cublasOperation_t, cublasOperation_t, size_t, size_t, size_t, const T*, \
      const T*, size_t, const T*, size_t, const T*, T*, size_t)
__HEDDLE_BLAS_XT_GEMM(S, float);
__HEDDLE_BLAS_XT_GEMM(D, double);
__HEDDLE_BLAS_XT_GEMM(C, cuComplex);
__HEDDLE_BLAS_XT_GEMM(Z, cuDoubleComplex);

#endif
