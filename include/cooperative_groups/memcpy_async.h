// A copy that a group's threads share. It may finish at any time before the group waits for it.
// Here each thread does its share at once, so waiting is only a barrier.
#pragma once

#include "../cooperative_groups.h"

#if defined(__cplusplus) && defined(__CUDACC__)
#pragma clang system_header

namespace cooperative_groups {
namespace __v1 {

template <class _Word, class _Group>
__HEDDLE_DEVICE void __copyWords(const _Group& __group, void* __to, const void* __from,
                                 size_t __bytes) {
  for (size_t __i = __group.thread_rank(); __i < __bytes / sizeof(_Word); __i += __group.size()) {
    static_cast<_Word*>(__to)[__i] = static_cast<const _Word*>(__from)[__i];
  }
}

// The size, in bytes, may be a cuda::aligned_size_t.
template <class _Group, class _Tp, class _Size>
__HEDDLE_DEVICE void memcpy_async(const _Group& __group, _Tp* __to, const _Tp* __from,
                                  const _Size& __size) {
  const size_t __bytes = static_cast<size_t>(__size);
  const size_t __lowBits =
      reinterpret_cast<size_t>(__to) | reinterpret_cast<size_t>(__from) | __bytes;
  if (__lowBits % 16 == 0) {
    __copyWords<uint4>(__group, __to, __from, __bytes);
  } else if (__lowBits % 4 == 0) {
    __copyWords<unsigned>(__group, __to, __from, __bytes);
  } else {
    __copyWords<unsigned char>(__group, __to, __from, __bytes);
  }
}

// Copies as many elements as both sides have.
template <class _Group, class _Tp, class _ToCount, class _FromCount>
__HEDDLE_DEVICE void memcpy_async(const _Group& __group, _Tp* __to, const _ToCount& __toCount,
                                  const _Tp* __from, const _FromCount& __fromCount) {
  const size_t __count = min(static_cast<size_t>(__toCount), static_cast<size_t>(__fromCount));
  __v1::memcpy_async(__group, __to, __from, __count * sizeof(_Tp));
}

template <class _Group>
__HEDDLE_DEVICE void wait(const _Group& __group) {
  __group.sync();
}

template <unsigned _Pending, class _Group>
__HEDDLE_DEVICE void wait_prior(const _Group& __group) {
  __group.sync();
}

}  // namespace __v1
}  // namespace cooperative_groups
#endif
