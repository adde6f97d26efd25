/* The driver API's header. Many programs include it and then call only the runtime API, so it
   exists; it declares none of the driver's functions, and a call to one fails to compile. */
#ifndef HEDDLE_CUDA_H
#define HEDDLE_CUDA_H

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000

#endif
