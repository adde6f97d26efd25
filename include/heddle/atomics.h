// The atomic functions, for every type and scope.
//
// The plain forms use Clang's builtins, so that LLVM can tell which address space they touch. The
// _block and _system forms are written in PTX, because Clang's scoped builtins compare unsigned
// values as signed ones.
#pragma once
#pragma clang system_header

#include "../vector_types.h"
#include "attributes.h"

#define __HEDDLE_ATOMIC_FUNCTION __HEDDLE_REPLACEABLE __HEDDLE_DEVICE

#define __HEDDLE_SCOPED(name, Type, instruction, reg)                 \
  __HEDDLE_ATOMIC_FUNCTION Type name(Type* __address, Type __value) { \
    Type __old;                                                       \
    __asm__ volatile(instruction " %0, [%1], %2;"                     \
                     : "=" reg(__old)                                 \
                     : "l"(__address), reg(__value)                   \
                     : "memory");                                     \
    return __old;                                                     \
  }

// The builtin works on `Bits`, a type of the same size as `Type`.
#define __HEDDLE_ATOMIC(name, Type, operation, reg, builtin, Bits)                             \
  __HEDDLE_ATOMIC_FUNCTION Type name(Type* __address, Type __value) {                          \
    return __builtin_bit_cast(Type, __nvvm_atom_##builtin(reinterpret_cast<Bits*>(__address),  \
                                                          __builtin_bit_cast(Bits, __value))); \
  }                                                                                            \
  __HEDDLE_SCOPED(name##_block, Type, "atom.cta." operation, reg)                              \
  __HEDDLE_SCOPED(name##_system, Type, "atom.sys." operation, reg)

// clang-format off
__HEDDLE_ATOMIC(atomicAdd,  int,                "add.s32",  "r", add_gen_i,   int)
__HEDDLE_ATOMIC(atomicAdd,  unsigned,           "add.u32",  "r", add_gen_i,   int)
__HEDDLE_ATOMIC(atomicAdd,  unsigned long long, "add.u64",  "l", add_gen_ll,  long long)
__HEDDLE_ATOMIC(atomicAdd,  float,              "add.f32",  "f", add_gen_f,   float)
__HEDDLE_ATOMIC(atomicAdd,  double,             "add.f64",  "d", add_gen_d,   double)
__HEDDLE_ATOMIC(atomicExch, int,                "exch.b32", "r", xchg_gen_i,  int)
__HEDDLE_ATOMIC(atomicExch, unsigned,           "exch.b32", "r", xchg_gen_i,  int)
__HEDDLE_ATOMIC(atomicExch, unsigned long long, "exch.b64", "l", xchg_gen_ll, long long)
__HEDDLE_ATOMIC(atomicExch, float,              "exch.b32", "f", xchg_gen_i,  int)
__HEDDLE_ATOMIC(atomicMin,  int,                "min.s32",  "r", min_gen_i,   int)
__HEDDLE_ATOMIC(atomicMin,  unsigned,           "min.u32",  "r", min_gen_ui,  unsigned)
__HEDDLE_ATOMIC(atomicMin,  long long,          "min.s64",  "l", min_gen_ll,  long long)
__HEDDLE_ATOMIC(atomicMin,  unsigned long long, "min.u64",  "l", min_gen_ull, unsigned long long)
__HEDDLE_ATOMIC(atomicMax,  int,                "max.s32",  "r", max_gen_i,   int)
__HEDDLE_ATOMIC(atomicMax,  unsigned,           "max.u32",  "r", max_gen_ui,  unsigned)
__HEDDLE_ATOMIC(atomicMax,  long long,          "max.s64",  "l", max_gen_ll,  long long)
__HEDDLE_ATOMIC(atomicMax,  unsigned long long, "max.u64",  "l", max_gen_ull, unsigned long long)
__HEDDLE_ATOMIC(atomicInc,  unsigned,           "inc.u32",  "r", inc_gen_ui,  unsigned)
__HEDDLE_ATOMIC(atomicDec,  unsigned,           "dec.u32",  "r", dec_gen_ui,  unsigned)
// clang-format on

#define __HEDDLE_BITWISE(name, operation)                                                 \
  __HEDDLE_ATOMIC(name, int, #operation ".b32", "r", operation##_gen_i, int)              \
  __HEDDLE_ATOMIC(name, unsigned, #operation ".b32", "r", operation##_gen_i, int)         \
  __HEDDLE_ATOMIC(name, long long, #operation ".b64", "l", operation##_gen_ll, long long) \
  __HEDDLE_ATOMIC(name, unsigned long long, #operation ".b64", "l", operation##_gen_ll, long long)
__HEDDLE_BITWISE(atomicAnd, and)
__HEDDLE_BITWISE(atomicOr, or)
__HEDDLE_BITWISE(atomicXor, xor)

#define __HEDDLE_CAS_IN_PTX(name, Type, instruction, reg)                              \
  __HEDDLE_ATOMIC_FUNCTION Type name(Type* __address, Type __expected, Type __value) { \
    Type __old;                                                                        \
    __asm__ volatile(instruction " %0, [%1], %2, %3;"                                  \
                     : "=" reg(__old)                                                  \
                     : "l"(__address), reg(__expected), reg(__value)                   \
                     : "memory");                                                      \
    return __old;                                                                      \
  }

// Any order but the relaxed one would add a hardware fence. The empty statements stop only the
// compiler from moving accesses across the exchange, which programs' spin locks rely on.
#define __HEDDLE_CAS(Type, bits, reg)                                                       \
  __HEDDLE_ATOMIC_FUNCTION Type atomicCAS(Type* __address, Type __expected, Type __value) { \
    __asm__ volatile("" ::: "memory");                                                      \
    __atomic_compare_exchange_n(__address, &__expected, __value, false, __ATOMIC_RELAXED,   \
                                __ATOMIC_RELAXED);                                          \
    __asm__ volatile("" ::: "memory");                                                      \
    return __expected;                                                                      \
  }                                                                                         \
  __HEDDLE_CAS_IN_PTX(atomicCAS_block, Type, "atom.cta.cas." bits, reg)                     \
  __HEDDLE_CAS_IN_PTX(atomicCAS_system, Type, "atom.sys.cas." bits, reg)
__HEDDLE_CAS(int, "b32", "r")
__HEDDLE_CAS(unsigned, "b32", "r")
__HEDDLE_CAS(unsigned long long, "b64", "l")
__HEDDLE_CAS_IN_PTX(atomicCAS, unsigned short, "atom.cas.b16", "h")

// Subtraction is addition, and a vector is atomic only element by element.
#define __HEDDLE_FROM_ADD(scope)                                                                 \
  __HEDDLE_ATOMIC_FUNCTION unsigned atomicSub##scope(unsigned* __address, unsigned __value) {    \
    return atomicAdd##scope(__address, -__value);                                                \
  }                                                                                              \
  __HEDDLE_ATOMIC_FUNCTION int atomicSub##scope(int* __address, int __value) {                   \
    return atomicSub##scope(reinterpret_cast<unsigned*>(__address), __value);                    \
  }                                                                                              \
  __HEDDLE_ATOMIC_FUNCTION float2 atomicAdd##scope(float2* __address, float2 __value) {          \
    return {atomicAdd##scope(&__address->x, __value.x),                                          \
            atomicAdd##scope(&__address->y, __value.y)};                                         \
  }                                                                                              \
  __HEDDLE_ATOMIC_FUNCTION float4 atomicAdd##scope(float4* __address, float4 __value) {          \
    return {                                                                                     \
        atomicAdd##scope(&__address->x, __value.x), atomicAdd##scope(&__address->y, __value.y),  \
        atomicAdd##scope(&__address->z, __value.z), atomicAdd##scope(&__address->w, __value.w)}; \
  }
__HEDDLE_FROM_ADD()
__HEDDLE_FROM_ADD(_block)
__HEDDLE_FROM_ADD(_system)

// Any trivially copyable type of 16 bytes, aligned to 16. These need -arch=sm_90 or later.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define __HEDDLE_WIDE_AVAILABILITY
#else
#define __HEDDLE_WIDE_AVAILABILITY \
  __attribute__((__unavailable__("compile with -arch=sm_90 or later")))
#endif
#define __HEDDLE_WIDE(name, instruction, parameters, expected)                                    \
  template <class _Tp,                                                                            \
            class =                                                                               \
                typename __heddle::EnableIf<sizeof(_Tp) == 16 && alignof(_Tp) == 16, void>::type> \
  __HEDDLE_WIDE_AVAILABILITY __HEDDLE_DEVICE _Tp name parameters {                                \
    const ulonglong2 __a = __builtin_bit_cast(ulonglong2, expected);                              \
    const ulonglong2 __b = __builtin_bit_cast(ulonglong2, __value);                               \
    ulonglong2 __old;                                                                             \
    __asm__ volatile(                                                                             \
        "{ .reg .b128 old, expected, value; mov.b128 expected, {%3, %4};"                         \
        " mov.b128 value, {%5, %6}; " instruction " mov.b128 {%0, %1}, old; }"                    \
        : "=l"(__old.x), "=l"(__old.y)                                                            \
        : "l"(__address), "l"(__a.x), "l"(__a.y), "l"(__b.x), "l"(__b.y)                          \
        : "memory");                                                                              \
    return __builtin_bit_cast(_Tp, __old);                                                        \
  }
#define __HEDDLE_WIDE_ATOMICS(scope, ptxScope)                                             \
  __HEDDLE_WIDE(atomicExch##scope, "atom" ptxScope ".exch.b128 old, [%2], value;",         \
                (_Tp * __address, _Tp __value), __value)                                   \
  __HEDDLE_WIDE(atomicCAS##scope, "atom" ptxScope ".cas.b128 old, [%2], expected, value;", \
                (_Tp * __address, _Tp __expected, _Tp __value), __expected)
__HEDDLE_WIDE_ATOMICS(, "")
__HEDDLE_WIDE_ATOMICS(_block, ".cta")
__HEDDLE_WIDE_ATOMICS(_system, ".sys")

#undef __HEDDLE_WIDE_ATOMICS
#undef __HEDDLE_WIDE
#undef __HEDDLE_WIDE_AVAILABILITY
#undef __HEDDLE_FROM_ADD
#undef __HEDDLE_CAS
#undef __HEDDLE_CAS_IN_PTX
#undef __HEDDLE_BITWISE
#undef __HEDDLE_ATOMIC
#undef __HEDDLE_SCOPED
#undef __HEDDLE_ATOMIC_FUNCTION
