/* Another name for cuda_fp8.h. */
#include "cuda_fp8.h"
