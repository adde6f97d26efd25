// The __nv_atomic_ functions, which take a memory order and a scope.
//
// Each is a relaxed access between the fences that its order asks for. Every scope is treated as
// the whole system's, which is never weaker than what the program asked for.
#pragma once
#pragma clang system_header

#include "attributes.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __HEDDLE_ORDER int __order, int = __NV_THREAD_SCOPE_SYSTEM

__HEDDLE_DEVICE void __nv_atomic_thread_fence(__HEDDLE_ORDER) {
  if (__order != __NV_ATOMIC_RELAXED) __nvvm_membar_sys();
}

namespace __heddle {

// Fences at the start and the end of its life.
struct Ordered {
  int __order;
  __HEDDLE_DEVICE explicit Ordered(int __wanted) : __order(__wanted) {
    if (__order >= __NV_ATOMIC_RELEASE) __nvvm_membar_sys();
  }
  __HEDDLE_DEVICE ~Ordered() {
    if (__order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(__order);
  }
};

// An argument that converts to the type of the atomic object.
template <class _Tp>
using Operand = NotDeduced<__remove_cv(_Tp)>;

}  // namespace __heddle

#define __HEDDLE_ORDERED(Result, name, expression, ...)                                    \
  template <class _Tp>                                                                     \
  __HEDDLE_DEVICE Result __nv_atomic_##name(_Tp* __address, __VA_ARGS__, __HEDDLE_ORDER) { \
    const __heddle::Ordered __fences(__order);                                             \
    return static_cast<Result>(expression);                                                \
  }

#define __HEDDLE_UPDATE(name)                                                               \
  __HEDDLE_ORDERED(__heddle::Operand<_Tp>, fetch_##name,                                    \
                   __atomic_fetch_##name(__address, __value, __ATOMIC_RELAXED),             \
                   __heddle::Operand<_Tp> __value)                                          \
  __HEDDLE_ORDERED(void, name, __atomic_fetch_##name(__address, __value, __ATOMIC_RELAXED), \
                   __heddle::Operand<_Tp> __value)
__HEDDLE_UPDATE(add)
__HEDDLE_UPDATE(sub)
__HEDDLE_UPDATE(and)
__HEDDLE_UPDATE(or)
__HEDDLE_UPDATE(xor)
__HEDDLE_UPDATE(min)
__HEDDLE_UPDATE(max)

__HEDDLE_ORDERED(void, load, __atomic_load(__address, __old, __ATOMIC_RELAXED),
                 __heddle::Operand<_Tp>* __old)
__HEDDLE_ORDERED(void, store, __atomic_store(__address, __value, __ATOMIC_RELAXED),
                 __heddle::Operand<_Tp>* __value)
__HEDDLE_ORDERED(void, store_n, __atomic_store(__address, &__value, __ATOMIC_RELAXED),
                 __heddle::Operand<_Tp> __value)
__HEDDLE_ORDERED(void, exchange, __atomic_exchange(__address, __value, __old, __ATOMIC_RELAXED),
                 __heddle::Operand<_Tp>* __value, __heddle::Operand<_Tp>* __old)

template <class _Tp>
__HEDDLE_DEVICE __heddle::Operand<_Tp> __nv_atomic_load_n(_Tp* __address, __HEDDLE_ORDER) {
  __heddle::Operand<_Tp> __old;
  __nv_atomic_load(__address, &__old, __order);
  return __old;
}

template <class _Tp>
__HEDDLE_DEVICE __heddle::Operand<_Tp> __nv_atomic_exchange_n(_Tp* __address,
                                                              __heddle::Operand<_Tp> __value,
                                                              __HEDDLE_ORDER) {
  __heddle::Operand<_Tp> __old;
  __nv_atomic_exchange(__address, &__value, &__old, __order);
  return __old;
}

// The order on failure is never the stronger of the two.
template <class _Tp>
__HEDDLE_DEVICE bool __nv_atomic_compare_exchange(_Tp* __address,
                                                  __heddle::Operand<_Tp>* __expected,
                                                  __heddle::Operand<_Tp>* __value, bool /*weak*/,
                                                  int __order, int /*failure*/,
                                                  int = __NV_THREAD_SCOPE_SYSTEM) {
  const __heddle::Ordered __fences(__order);
  return __atomic_compare_exchange(__address, __expected, __value, false, __ATOMIC_RELAXED,
                                   __ATOMIC_RELAXED);
}

template <class _Tp>
__HEDDLE_DEVICE bool __nv_atomic_compare_exchange_n(_Tp* __address,
                                                    __heddle::Operand<_Tp>* __expected,
                                                    __heddle::Operand<_Tp> __value, bool __weak,
                                                    int __order, int __failure,
                                                    int = __NV_THREAD_SCOPE_SYSTEM) {
  return __nv_atomic_compare_exchange(__address, __expected, &__value, __weak, __order, __failure);
}

#undef __HEDDLE_UPDATE
#undef __HEDDLE_ORDERED
#undef __HEDDLE_ORDER
