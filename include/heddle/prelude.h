// What every CUDA source file sees before its first line, in the host pass and the device pass.
//
// Clang overloads functions on where they run, so `__device__ float sinf(float)` stands beside the
// C library's sinf, and a __host__ __device__ caller gets the right one in each pass.
//
// A user's -D macros are in force here, so parameters and locals have reserved names.
#pragma once
#pragma clang system_header

#include "../host_defines.h"

// These come before the standard headers, whose `using ::name` lines then carry them into std.
#include "c_library.h"
#include "device_math.h"

#ifdef __CUDACC_RTC__
#include "rtc/library.h"
#else
// What nvcc's programs use without including it.
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <cmath>
#include <limits>
#include <new>
#include <utility>
#endif

#include "../cuda_runtime.h"

#include "atomics.h"
#include "builtin_variables.h"
#include "float_intrinsics.h"
#include "host_math.h"
#include "integer_intrinsics.h"
#include "memory_access.h"
#include "min_max.h"
#include "ordered_atomics.h"
#include "packed_integers.h"
#include "surface_functions.h"
#include "synchronization.h"
#include "texture_functions.h"
#include "warp.h"
