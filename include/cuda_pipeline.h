// nvcuda::experimental::pipeline, the forerunner of cuda::pipeline, and the functions beneath it.
#ifndef _CUDA_PIPELINE_H_
#define _CUDA_PIPELINE_H_

#include "cuda_awbarrier.h"
#include "cuda_pipeline_primitives.h"

#if defined(__cplusplus) && defined(__CUDACC__)
#pragma clang system_header

namespace nvcuda {
namespace experimental {

class pipeline {
 public:
  pipeline() = default;
  pipeline(const pipeline&) = delete;
  pipeline& operator=(const pipeline&) = delete;

  // Returns the number of the batch.
  __HEDDLE_DEVICE size_t commit() {
    __pipeline_commit();
    return __batches++;
  }
  __HEDDLE_DEVICE void wait(size_t __batch) {
    __pipeline_wait_prior(__batch < __batches ? __batches - 1 - __batch : 0);
  }
  __HEDDLE_DEVICE void commit_and_wait() { wait(commit()); }
  template <unsigned _Pending>
  __HEDDLE_DEVICE void wait_prior() {
    __pipeline_wait_prior(_Pending);
  }
  __HEDDLE_DEVICE void arrive_on(awbarrier& __barrier) { __pipeline_arrive_on(&__barrier.__word); }

 private:
  size_t __batches = 0;
};

template <class _Tp>
__HEDDLE_DEVICE void memcpy_async(_Tp& __to, const _Tp& __from, pipeline&) {
  constexpr size_t __step = alignof(_Tp) < 16 ? alignof(_Tp) : 16;
  if (__step < 4 || !__isShared(&__to) || !__isGlobal(&__from)) {
    __builtin_memcpy(&__to, &__from, sizeof __to);
    return;
  }
  for (size_t __i = 0; __i < sizeof __to; __i += __step) {
    __pipeline_memcpy_async((char*)&__to + __i, (const char*)&__from + __i, __step);
  }
}

// What the source is too short for becomes zero.
template <class _Tp, size_t _ToCount, size_t _FromCount>
__HEDDLE_DEVICE void memcpy_async(_Tp (*__to)[_ToCount], const _Tp (*__from)[_FromCount],
                                  pipeline& __pipe) {
  static_assert(_FromCount <= _ToCount, "the source is longer than the destination");
  for (size_t __i = 0; __i < _FromCount; ++__i) memcpy_async((*__to)[__i], (*__from)[__i], __pipe);
  __builtin_memset(*__to + _FromCount, 0, (_ToCount - _FromCount) * sizeof(_Tp));
}

}  // namespace experimental
}  // namespace nvcuda
#endif

#endif
