/* cuFFT, valid as C and as C++: fast Fourier transforms. Link with -lcufft. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include "cuComplex.h"
#include "driver_types.h"
#include "library_types.h"

#define CUFFTAPI
#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION (CUFFT_VER_MAJOR * 1000 + CUFFT_VER_MINOR * 100 + CUFFT_VER_PATCH)

#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1
#define CUFFT_PLAN_NULL -1

typedef enum cufftResult_t {
  CUFFT_SUCCESS = 0,
  CUFFT_INVALID_PLAN = 1,
  CUFFT_ALLOC_FAILED = 2,
  CUFFT_INVALID_TYPE = 3,
  CUFFT_INVALID_VALUE = 4,
  CUFFT_INTERNAL_ERROR = 5,
  CUFFT_EXEC_FAILED = 6,
  CUFFT_SETUP_FAILED = 7,
  CUFFT_INVALID_SIZE = 8,
  CUFFT_UNALIGNED_DATA = 9,
  CUFFT_INCOMPLETE_PARAMETER_LIST = 10,
  CUFFT_INVALID_DEVICE = 11,
  CUFFT_PARSE_ERROR = 12,
  CUFFT_NO_WORKSPACE = 13,
  CUFFT_NOT_IMPLEMENTED = 14,
  CUFFT_LICENSE_ERROR = 15,
  CUFFT_NOT_SUPPORTED = 16,
  CUFFT_MISSING_DEPENDENCY = 17,
  CUFFT_NVRTC_FAILURE = 18,
  CUFFT_NVJITLINK_FAILURE = 19,
  CUFFT_NVSHMEM_FAILURE = 20
} cufftResult;

typedef enum cufftType_t {
  CUFFT_R2C = 0x2a,
  CUFFT_C2R = 0x2c,
  CUFFT_C2C = 0x29,
  CUFFT_D2Z = 0x6a,
  CUFFT_Z2D = 0x6c,
  CUFFT_Z2Z = 0x69
} cufftType;

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

__HEDDLE_API cufftResult cufftGetVersion(int* version);
__HEDDLE_API cufftResult cufftGetProperty(libraryPropertyType type, int* value);

__HEDDLE_API cufftResult cufftCreate(cufftHandle* plan);
__HEDDLE_API cufftResult cufftDestroy(cufftHandle plan);
__HEDDLE_API cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);

/* Each way to describe a transform has four functions, such as these:
     cufftPlan2d      creates a plan for it;
     cufftMakePlan2d  completes a plan from cufftCreate, and gives the size of its work area;
     cufftGetSize2d and cufftEstimate2d  only give that size. */
#define __HEDDLE_FFT_PLANNERS(shape, ...)                                                         \
  __HEDDLE_API cufftResult cufftPlan##shape(cufftHandle* plan, __VA_ARGS__);                      \
  __HEDDLE_API cufftResult cufftMakePlan##shape(cufftHandle plan, __VA_ARGS__, size_t* workSize); \
  __HEDDLE_API cufftResult cufftGetSize##shape(cufftHandle plan, __VA_ARGS__, size_t* workSize);  \
  __HEDDLE_API cufftResult cufftEstimate##shape(__VA_ARGS__, size_t* workSize)
#define __HEDDLE_FFT_MANY(Int)                                                                  \
  int rank, Int *n, Int *inembed, Int istride, Int idist, Int *onembed, Int ostride, Int odist, \
      cufftType type, Int batch
__HEDDLE_FFT_PLANNERS(1d, int nx, cufftType type, int batch);
__HEDDLE_FFT_PLANNERS(2d, int nx, int ny, cufftType type);
__HEDDLE_FFT_PLANNERS(3d, int nx, int ny, int nz, cufftType type);
__HEDDLE_FFT_PLANNERS(Many, __HEDDLE_FFT_MANY(int));
__HEDDLE_API cufftResult cufftMakePlanMany64(cufftHandle plan, __HEDDLE_FFT_MANY(long long),
                                             size_t* workSize);
__HEDDLE_API cufftResult cufftGetSizeMany64(cufftHandle plan, __HEDDLE_FFT_MANY(long long),
                                            size_t* workSize);

__HEDDLE_API cufftResult cufftGetSize(cufftHandle plan, size_t* workSize);
__HEDDLE_API cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate);
__HEDDLE_API cufftResult cufftSetWorkArea(cufftHandle plan, void* workArea);

/* No transform is scaled, so a forward one and its inverse multiply the data by its length. */
__HEDDLE_API cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* input, cufftComplex* output,
                                      int direction);
__HEDDLE_API cufftResult cufftExecR2C(cufftHandle plan, cufftReal* input, cufftComplex* output);
__HEDDLE_API cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output);
__HEDDLE_API cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* input,
                                      cufftDoubleComplex* output, int direction);
__HEDDLE_API cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* input,
                                      cufftDoubleComplex* output);
__HEDDLE_API cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* input,
                                      cufftDoubleReal* output);

#endif
