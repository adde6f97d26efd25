// Copies from global to shared memory that a thread starts, commits in batches and later waits for.
// From sm_80 on they are cp.async. Before that, a copy is complete as soon as it has started.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_awbarrier_primitives.h"

#if defined(__cplusplus) && defined(__CUDACC__)
#pragma clang system_header

#if __CUDA_ARCH__ >= 800
#define __HEDDLE_COPY_ASYNC(...) __asm__ volatile(__VA_ARGS__ : "memory")
#else
#define __HEDDLE_COPY_ASYNC(...) (void)0
#endif

namespace __heddle {

template <class _Word>
__HEDDLE_DEVICE void __startCopy(void* __to, const void* __from, unsigned __zeros) {
#if __CUDA_ARCH__ >= 800
  __HEDDLE_COPY_ASYNC("cp.async.ca.shared.global [%0], [%1], %2, %3;" : : "r"(
                          unsigned(__cvta_generic_to_shared(__to))),
                      "l"(__cvta_generic_to_global(__from)), "n"(sizeof(_Word)),
                      "r"(unsigned(sizeof(_Word) - __zeros)));
#else
  if (__zeros == 0) return void(*static_cast<_Word*>(__to) = *static_cast<const _Word*>(__from));
  for (unsigned __i = 0; __i < sizeof(_Word); ++__i) {
    static_cast<char*>(__to)[__i] =
        __i < sizeof(_Word) - __zeros ? static_cast<const char*>(__from)[__i] : 0;
  }
#endif
}

// The instruction needs a constant. Leaving fewer batches pending than asked is always right.
template <unsigned _Most>
__HEDDLE_DEVICE void __awaitCopies(size_t __pending) {
  if (_Most > 0 && __pending < _Most) return __awaitCopies<_Most - (_Most > 0)>(__pending);
  __HEDDLE_COPY_ASYNC("cp.async.wait_group %0;" : : "n"(_Most));
}

}  // namespace __heddle

// The size is 4, 8 or 16, and both addresses are multiples of it. The last `__zeros` bytes are
// written as zero and not read.
__HEDDLE_DEVICE void __pipeline_memcpy_async(void* __to, const void* __from, size_t __bytes,
                                             size_t __zeros = 0) {
  switch (__bytes) {
    case 4: return __heddle::__startCopy<unsigned>(__to, __from, __zeros);
    case 8: return __heddle::__startCopy<uint2>(__to, __from, __zeros);
    case 16: return __heddle::__startCopy<uint4>(__to, __from, __zeros);
    default: __trap();
  }
}

__HEDDLE_DEVICE void __pipeline_commit() { __HEDDLE_COPY_ASYNC("cp.async.commit_group;" : :); }

__HEDDLE_DEVICE void __pipeline_wait_prior(size_t __pending) {
  __heddle::__awaitCopies<8>(__pending);
}

// Holds the barrier's phase open until the thread's copies so far are complete.
__HEDDLE_DEVICE void __pipeline_arrive_on(__mbarrier_t* __barrier) {
  __HEDDLE_COPY_ASYNC("cp.async.mbarrier.arrive.shared.b64 [%0];" : : "r"(
      unsigned(__cvta_generic_to_shared(__barrier))));
}

#undef __HEDDLE_COPY_ASYNC

#endif
#endif
