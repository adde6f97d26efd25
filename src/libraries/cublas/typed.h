// The Ex routines, whose arguments give their arrays' types. They keep cuBLAS's capital letters,
// since the table of routines names them.
#pragma once

#include "libraries/cublas/openblas.h"

namespace heddle::library::blas {

using Type = cudaDataType;
using Algorithm = cublasGemmAlgo_t;

// NOLINTBEGIN(readability-identifier-naming)
void GemmEx(Call& call, Op transa, Op transb, int m, int n, int k, const void* alpha, In<void> a,
            Type aType, int lda, In<void> b, Type bType, int ldb, const void* beta, Out<void> c,
            Type cType, int ldc, cublasComputeType_t compute, Algorithm algorithm);
void GemmBatchedEx(Call& call, Op transa, Op transb, int m, int n, int k, const void* alpha,
                   In<void> a, Type aType, int lda, In<void> b, Type bType, int ldb,
                   const void* beta, Out<void> c, Type cType, int ldc, int count,
                   cublasComputeType_t compute, Algorithm algorithm);
void GemmStridedBatchedEx(Call& call, Op transa, Op transb, int m, int n, int k, const void* alpha,
                          const void* a, Type aType, int lda, long long strideA, const void* b,
                          Type bType, int ldb, long long strideB, const void* beta, void* c,
                          Type cType, int ldc, long long strideC, int count,
                          cublasComputeType_t compute, Algorithm algorithm);
void AxpyEx(Call& call, int n, const void* alpha, Type alphaType, const void* x, Type xType,
            int incx, void* y, Type yType, int incy, Type execution);
void ScalEx(Call& call, int n, const void* alpha, Type alphaType, void* x, Type xType, int incx,
            Type execution);
void DotEx(Call& call, int n, const void* x, Type xType, int incx, const void* y, Type yType,
           int incy, void* result, Type resultType, Type execution, bool conjugated = false);
void Nrm2Ex(Call& call, int n, const void* x, Type xType, int incx, void* result, Type resultType,
            Type execution);

void DotcEx(Call& call, auto... arguments) { DotEx(call, arguments..., true); }
// NOLINTEND(readability-identifier-naming)

void gemmEx(Call& call, auto... arguments) {
  GemmEx(call, arguments..., CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

}  // namespace heddle::library::blas
