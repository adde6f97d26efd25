/* cuBLAS's legacy API, valid as C and as C++. It has one hidden handle, takes scalars by value and
   options as letters, and leaves each status for cublasGetError. Link with -lcublas. */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas_v2.h and the legacy cublas.h use the same names, so a file can include only one"
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"

#define cublasStatus cublasStatus_t

__HEDDLE_API cublasStatus_t cublasInit(void);
__HEDDLE_API cublasStatus_t cublasShutdown(void);
__HEDDLE_API cublasStatus_t cublasGetError(void);
__HEDDLE_API cublasStatus_t cublasGetVersion(int* version);
__HEDDLE_API cublasStatus_t cublasAlloc(int n, int elementBytes, void** pointer);
__HEDDLE_API cublasStatus_t cublasFree(void* pointer);
__HEDDLE_API cublasStatus_t cublasSetKernelStream(cudaStream_t stream);

#define __HEDDLE_BLAS_API __HEDDLE_BLAS_LEGACY
#define __HEDDLE_BLAS_DECLARE_LEGACY(Result, pattern, stem, parameters) \
  __HEDDLE_API Result __HEDDLE_BLAS_NAME(                               \
      pattern, stem)(__HEDDLE_BLAS_REST(__HEDDLE_BLAS_TYPES(parameters)));
#define HEDDLE_BLAS(pattern, stem, parameters) \
  __HEDDLE_BLAS_DECLARE_LEGACY(void, pattern, stem, parameters)
#define HEDDLE_BLAS_VALUE(pattern, stem, parameters, kind)                                    \
  __HEDDLE_BLAS_DECLARE_LEGACY(__HEDDLE_BLAS_KIND##kind(__HEDDLE_BLAS_LEGACY), pattern, stem, \
                               parameters)
#define HEDDLE_BLAS_V2(pattern, stem, parameters)
#define HEDDLE_BLAS_EXTRA(pattern, stem, parameters)
#include "heddle/blas_types.def"

/* Here trmm works in place, and the complex rotg takes b by value. */
#define __HEDDLE_BLAS_IRREGULAR(X, T, R, B)                                                       \
  __HEDDLE_API void cublas##X##trmm(char, char, char, char, int, int, T, const T*, int, T*, int); \
  __HEDDLE_API void cublas##X##rotg(T*, B, R*, T*)
__HEDDLE_BLAS_IRREGULAR(S, float, float, float*);
__HEDDLE_BLAS_IRREGULAR(D, double, double, double*);
__HEDDLE_BLAS_IRREGULAR(C, cuComplex, float, cuComplex);
__HEDDLE_BLAS_IRREGULAR(Z, cuDoubleComplex, double, cuDoubleComplex);

#endif
