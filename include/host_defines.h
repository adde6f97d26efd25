/* CUDA's qualifiers. A host compiler sees most of them as nothing, so that one header can serve
   both .cu and .cpp files. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, annotate("heddle.managed")))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
/* Portable programs often define these themselves when __CUDACC__ is not defined. */
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __shared__
#define __shared__
#endif
#ifndef __constant__
#define __constant__
#endif
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#endif

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define __device_builtin__
/* Hints to NVIDIA's optimiser, which change no result. */
#define __maxnreg__(registers)
#define __inline_hint__

#define CUDARTAPI
#define CUDART_CB

/* A small function of these headers that both sides can call. */
#define __HEDDLE_HOST_DEVICE static __inline__ __host__ __device__

#endif
