// CUDA's names in OpenCL C. opencl.py puts this in front of each workload's kernels.
#define BENCH_KERNELS 1
#define __host__
#define __device__ static inline
#define __shared__ __local
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

typedef uint uint32_t;
typedef ulong uint64_t;

#define __popc popcount
#define cosf cos
#define expf exp
#define fabsf fabs
#define floorf floor
#define fmaxf fmax
#define fminf fmin
#define logf log
#define powf pow
#define rsqrtf rsqrt
#define sinf sin
#define sqrtf sqrt

#define OVERLOAD static inline __attribute__((overloadable))
OVERLOAD int atomicAdd(volatile __global int* p, int value) { return atomic_add(p, value); }
OVERLOAD uint atomicAdd(volatile __global uint* p, uint value) { return atomic_add(p, value); }
OVERLOAD uint atomicAdd(volatile __local uint* p, uint value) { return atomic_add(p, value); }
OVERLOAD float atomicAdd(volatile __global float* p, float value) {
  int old, seen = as_int(*p);
  do {
    old = seen;
    seen = atomic_cmpxchg((volatile __global int*)p, old, as_int(as_float(old) + value));
  } while (seen != old);
  return as_float(old);
}

// The workloads name every lane, and use these only where the whole block arrives, as PoCL needs.
#define LANE get_sub_group_local_id()
#define __shfl_sync(mask, value, lane) sub_group_shuffle(value, lane)
#define __shfl_xor_sync(mask, value, bits) sub_group_shuffle_xor(value, bits)
#define __shfl_up_sync(mask, value, by) sub_group_shuffle(value, LANE >= (by) ? LANE - (by) : LANE)
#define __shfl_down_sync(mask, value, by) \
  sub_group_shuffle(value, LANE + (by) < 32 ? LANE + (by) : LANE)
#define __ballot_sync(mask, vote) sub_group_reduce_add((vote) ? 1u << LANE : 0u)
