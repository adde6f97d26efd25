// The little of the C and C++ libraries that a source has under NVRTC, which has no host headers.
// Such sources define the rest, uint64_t and INFINITY among it, for themselves.
#pragma once
#pragma clang system_header

#include "../attributes.h"

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
typedef __builtin_va_list va_list;

#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)

#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(...)                     \
  ((__VA_ARGS__) ? static_cast<void>(0) \
                 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

#define __HEDDLE_CLASSIFY(name)                                                                \
  __HEDDLE_REPLACEABLE __HEDDLE_DEVICE bool name(float __x) { return __builtin_##name(__x); }  \
  __HEDDLE_REPLACEABLE __HEDDLE_DEVICE bool name(double __x) { return __builtin_##name(__x); } \
  template <class _Tp, class = void>                                                           \
  __HEDDLE_DEVICE __heddle::IfInteger<_Tp, bool> name(_Tp __x) {                               \
    return __builtin_##name(static_cast<double>(__x));                                         \
  }
__HEDDLE_CLASSIFY(isfinite)
__HEDDLE_CLASSIFY(isinf)
__HEDDLE_CLASSIFY(isnan)
__HEDDLE_CLASSIFY(signbit)
#undef __HEDDLE_CLASSIFY

__HEDDLE_DEVICE float abs(float __x) { return fabsf(__x); }
__HEDDLE_DEVICE double abs(double __x) { return fabs(__x); }

__HEDDLE_DEVICE void* operator new(size_t, void* __place) noexcept { return __place; }
__HEDDLE_DEVICE void* operator new[](size_t, void* __place) noexcept { return __place; }
__HEDDLE_DEVICE void operator delete(void*, void*) noexcept {}
__HEDDLE_DEVICE void operator delete[](void*, void*) noexcept {}
__HEDDLE_DEVICE void* operator new(size_t __bytes) { return malloc(__bytes > 0 ? __bytes : 1); }
__HEDDLE_DEVICE void* operator new[](size_t __bytes) { return operator new(__bytes); }
__HEDDLE_DEVICE void operator delete(void* __memory) noexcept { free(__memory); }
__HEDDLE_DEVICE void operator delete[](void* __memory) noexcept { free(__memory); }
__HEDDLE_DEVICE void operator delete(void* __memory, size_t) noexcept { free(__memory); }
__HEDDLE_DEVICE void operator delete[](void* __memory, size_t) noexcept { free(__memory); }

namespace std {

#if __NV_BUILTIN_MOVE_FORWARD
template <class _Tp>
constexpr __remove_reference_t(_Tp)&& move(_Tp&& __value) noexcept {
  return static_cast<__remove_reference_t(_Tp)&&>(__value);
}
template <class _Tp>
constexpr _Tp&& forward(__remove_reference_t(_Tp)& __value) noexcept {
  return static_cast<_Tp&&>(__value);
}
template <class _Tp>
constexpr _Tp&& forward(__remove_reference_t(_Tp)&& __value) noexcept {
  return static_cast<_Tp&&>(__value);
}
#endif

#if __NV_BUILTIN_INITIALIZER_LIST
// Clang fills in the two members itself.
template <class _Tp>
class initializer_list {
 public:
  typedef _Tp value_type;
  typedef const _Tp &reference, &const_reference;
  typedef const _Tp *iterator, *const_iterator;
  typedef size_t size_type;

  constexpr initializer_list() noexcept : __first(nullptr), __count(0) {}
  constexpr size_t size() const noexcept { return __count; }
  constexpr const _Tp* begin() const noexcept { return __first; }
  constexpr const _Tp* end() const noexcept { return __first + __count; }

 private:
  const _Tp* __first;
  size_t __count;
};
#endif

}  // namespace std
