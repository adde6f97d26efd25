/* cuBLAS, valid as C and as C++: dense linear algebra on column-major matrices in device memory.
   This gives cublas_api.h's functions their usual names, without _v2. Link with -lcublas. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "cublas_v2.h and the legacy cublas.h use the same names, so a file can include only one"
#endif

#include "cublas_api.h"

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2

/* The symbol cublasSaxpy is the legacy function, so this name is bound to cublasSaxpy_v2. */
#define __HEDDLE_BLAS_ALIAS(name, symbol) \
  __HEDDLE_API __typeof__(symbol) name __asm__(__HEDDLE_BLAS_TEXT(symbol));
#define HEDDLE_BLAS(pattern, stem, parameters)                                                   \
  __HEDDLE_BLAS_ALIAS(__HEDDLE_BLAS_NAME(pattern, stem), __HEDDLE_BLAS_NAME(pattern, stem##_v2)) \
  __HEDDLE_BLAS_ALIAS(__HEDDLE_BLAS_NAME(pattern, stem##_64),                                    \
                      __HEDDLE_BLAS_NAME(pattern, stem##_v2_64))
#define HEDDLE_BLAS_EXTRA(pattern, stem, parameters)
#include "heddle/blas_types.def"

#endif
