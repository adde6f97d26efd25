// nvcuda::experimental::awbarrier, the forerunner of cuda::barrier.
#ifndef _CUDA_AWBARRIER_H_
#define _CUDA_AWBARRIER_H_

#include "cuda_awbarrier_primitives.h"

#if defined(__cplusplus) && defined(__CUDACC__)
#pragma clang system_header

namespace nvcuda {
namespace experimental {

class awbarrier {
 public:
  struct arrival_token {
    __mbarrier_token_t __state;
  };

  awbarrier() = default;
  awbarrier(const awbarrier&) = delete;
  awbarrier& operator=(const awbarrier&) = delete;

  static constexpr unsigned max() { return __mbarrier_maximum_count(); }

  __HEDDLE_DEVICE arrival_token arrive() { return {__mbarrier_arrive(&__word)}; }
  __HEDDLE_DEVICE arrival_token arrive_and_drop() { return {__mbarrier_arrive_and_drop(&__word)}; }
  __HEDDLE_DEVICE void arrive_and_wait() { wait(arrive()); }

  __HEDDLE_DEVICE void wait(arrival_token __token) {
    while (!__mbarrier_test_wait(&__word, __token.__state)) {
    }
  }
  __HEDDLE_DEVICE bool try_wait(arrival_token __token, unsigned __nanoseconds) {
    return __mbarrier_try_wait(&__word, __token.__state, __nanoseconds);
  }
  __HEDDLE_DEVICE bool try_wait_parity(bool __parity, unsigned __nanoseconds) {
    return __mbarrier_try_wait_parity(&__word, __parity, __nanoseconds);
  }
  __HEDDLE_DEVICE bool timed_wait(arrival_token __token, unsigned __cycles) {
    return __within(__cycles, [&] { return try_wait(__token, 0); });
  }
  __HEDDLE_DEVICE bool timed_wait_parity(bool __parity, unsigned __cycles) {
    return __within(__cycles, [&] { return try_wait_parity(__parity, 0); });
  }

  __mbarrier_t __word;

 private:
  template <class _Test>
  static __HEDDLE_DEVICE bool __within(unsigned __cycles, _Test __isOver) {
    for (const long long __start = clock64(); !__isOver();) {
      if (clock64() - __start >= __cycles) return false;
    }
    return true;
  }
};

__HEDDLE_DEVICE void init(awbarrier* __barrier, unsigned __expected) {
  __mbarrier_init(&__barrier->__word, __expected);
}
__HEDDLE_DEVICE void inval(awbarrier* __barrier) { __mbarrier_inval(&__barrier->__word); }

}  // namespace experimental
}  // namespace nvcuda
#endif

#endif
