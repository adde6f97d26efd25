// Checks and translates options.

#include "libraries/cublas/openblas.h"

namespace heddle::library::blas {

CBLAS_TRANSPOSE option(Op op) {
  require(unsigned(op) <= CUBLAS_OP_C, kInvalid, "{} is not CUBLAS_OP_N, _T or _C", int(op));
  return op == CUBLAS_OP_N ? CblasNoTrans : op == CUBLAS_OP_T ? CblasTrans : CblasConjTrans;
}

CBLAS_SIDE option(Side side) {
  require(unsigned(side) <= 1, kInvalid, "{} is not CUBLAS_SIDE_LEFT or _RIGHT", int(side));
  return side == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight;
}

CBLAS_UPLO option(Fill fill) {
  require(unsigned(fill) <= 1, kInvalid, "{} is not CUBLAS_FILL_MODE_LOWER or _UPPER", int(fill));
  return fill == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper;
}

CBLAS_DIAG option(Diag diag) {
  require(unsigned(diag) <= 1, kInvalid, "{} is not CUBLAS_DIAG_NON_UNIT or _UNIT", int(diag));
  return diag == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit;
}

}  // namespace heddle::library::blas
