// Barriers and memory fences. __syncthreads itself is built into Clang.
#pragma once
#pragma clang system_header

#include "attributes.h"

__HEDDLE_DEVICE int __syncthreads_count(int __predicate) { return __nvvm_bar0_popc(__predicate); }
__HEDDLE_DEVICE int __syncthreads_and(int __predicate) { return __nvvm_bar0_and(__predicate); }
__HEDDLE_DEVICE int __syncthreads_or(int __predicate) { return __nvvm_bar0_or(__predicate); }
__HEDDLE_DEVICE void __syncwarp(unsigned __mask = 0xffffffff) { __nvvm_bar_warp_sync(__mask); }

// Numbered barriers, for the whole block or for `__threads` of its threads.
__HEDDLE_DEVICE void __barrier_sync(unsigned __barrier) { __nvvm_barrier_sync(__barrier); }
__HEDDLE_DEVICE void __barrier_sync_count(unsigned __barrier, unsigned __threads) {
  __nvvm_barrier_sync_cnt(__barrier, __threads);
}

__HEDDLE_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__HEDDLE_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__HEDDLE_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

// With programmatic dependent launch, a kernel may start before the one ahead of it has finished.
// Only code for sm_90 or later does, so before that there is nothing to wait for.
__HEDDLE_DEVICE void cudaGridDependencySynchronize() {
#if __CUDA_ARCH__ >= 900
  __asm__ volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
__HEDDLE_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {
#if __CUDA_ARCH__ >= 900
  __asm__ volatile("griddepcontrol.launch_dependents;");
#endif
}
