/* The runtime's header declares the device runtime too. */
#include "cuda_runtime_api.h"
