/* Marks the part of a run that a profiler should record. */
#ifndef __CUDA_PROFILER_API_H__
#define __CUDA_PROFILER_API_H__

#include "driver_types.h"

__HEDDLE_API cudaError_t cudaProfilerStart(void);
__HEDDLE_API cudaError_t cudaProfilerStop(void);

#endif
