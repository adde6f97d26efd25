// cuRAND's device API: random numbers inside kernels. It needs no library.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

// This may be included inside extern "C".
extern "C++" {
#include "heddle/curand_distributions.h"
}

#endif
