// heddle-nvcc searches this folder first. Each header in it wraps the one of CCCL (Thrust, CUB and
// libcu++) that has the same name, so it serves Heddle's copy of CCCL or a project's own.
//
// Programs and build systems expect __NVCC__, but CCCL must take its paths for Clang. It decides
// here and in <nv/target>, so the macro is hidden from those two.
#pragma once
#pragma clang system_header

#if __cplusplus < 201703L && __has_include_next(<cuda/__cmath/ilog.h>)
#error "CCCL 3 needs C++17"  // heddle-nvcc sees this, and starts again with C++17.
#endif

// Names such as thrust::plus are deprecated only in CCCL releases later than CUDA 13.0's.
#ifndef CCCL_IGNORE_DEPRECATED_API
#define CCCL_IGNORE_DEPRECATED_API
#endif

#include <cuda.h>  // Under Clang, CCCL takes the release from CUDA_VERSION.

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")

// Under NVRTC the compiler is still Clang, but CCCL must also do without the host's headers.
#ifdef __CUDACC_RTC__
#undef _CCCL_COMPILER_NVRTC
#define _CCCL_COMPILER_NVRTC() (__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__)
#endif
