/* Another name for cuda_bf16.h. */
#include "cuda_bf16.h"
