// The part of the C library that device code may call, and the calls that pause or stop a thread.
#pragma once
#pragma clang system_header

#include "attributes.h"

// The device provides these. Clang turns a call of printf into one of vprintf.
extern "C" {
__device__ int printf(const char*, ...);
__device__ void* malloc(__SIZE_TYPE__) __attribute__((__nothrow__, __malloc__));
__device__ void free(void*) __attribute__((__nothrow__));
__device__ void __assertfail(const char* __text, const char* __file, unsigned __line,
                             const char* __function, __SIZE_TYPE__ __charBytes)
    __attribute__((__noreturn__));
}

// What the C library's assert macro calls.
__HEDDLE_DEVICE void __assert_fail(const char* __text, const char* __file, unsigned __line,
                                   const char* __function) {
  __assertfail(__text, __file, __line, __function, sizeof(char));
}

__HEDDLE_DEVICE void* memcpy(void* __to, const void* __from, __SIZE_TYPE__ __bytes) {
  return __builtin_memcpy(__to, __from, __bytes);
}
__HEDDLE_DEVICE void* memset(void* __to, int __value, __SIZE_TYPE__ __bytes) {
  return __builtin_memset(__to, __value, __bytes);
}

// The most negative value is its own absolute value on a GPU, so the negation must wrap.
#define __HEDDLE_ABS(name, Type)                                                \
  __HEDDLE_DEVICE constexpr Type name(Type __x) {                               \
    return __x < 0 ? static_cast<Type>(-static_cast<unsigned Type>(__x)) : __x; \
  }
__HEDDLE_ABS(abs, int)
__HEDDLE_ABS(abs, long)
__HEDDLE_ABS(abs, long long)
__HEDDLE_ABS(labs, long)
__HEDDLE_ABS(llabs, long long)
#undef __HEDDLE_ABS

__HEDDLE_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__HEDDLE_DEVICE long clock() { return clock64(); }

__HEDDLE_DEVICE void __nanosleep(unsigned __nanoseconds) { __nvvm_nanosleep(__nanoseconds); }
__HEDDLE_DEVICE __attribute__((__noreturn__)) void __trap() { __builtin_trap(); }
__HEDDLE_DEVICE void __brkpt() { __asm__ volatile("brkpt;"); }

// Counts an event for a hardware profiler. The counter must be a constant.
#define __prof_trigger(counter) __asm__ volatile("pmevent %0;" : : "n"(counter))
