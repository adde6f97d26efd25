/* cuFFT's plans that take their element types as arguments. Callbacks and transforms spread over
   several GPUs are not supported, and are not declared. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cufft.h"

#define __HEDDLE_FFT_TYPED                                                            \
  int rank, long long *n, long long *inembed, long long istride, long long idist,     \
      cudaDataType inputType, long long *onembed, long long ostride, long long odist, \
      cudaDataType outputType, long long batch, size_t *workSize, cudaDataType executionType
__HEDDLE_API cufftResult cufftXtMakePlanMany(cufftHandle plan, __HEDDLE_FFT_TYPED);
__HEDDLE_API cufftResult cufftXtGetSizeMany(cufftHandle plan, __HEDDLE_FFT_TYPED);
__HEDDLE_API cufftResult cufftXtExec(cufftHandle plan, void* input, void* output, int direction);

#endif
