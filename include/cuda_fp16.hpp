/* Another name for cuda_fp16.h. */
#include "cuda_fp16.h"
