// Part of the device API, which curand_kernel.h has in full.
#include "curand_kernel.h"
