// What the null stream means in a file that is compiled once for each meaning.
#pragma once

#include "runtime/driver/entry.h"

namespace heddle::runtime {

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
constexpr bool kNullIsPerThread = true;
#else
constexpr bool kNullIsPerThread = false;
#endif

static inline cudaStream_t meantStream(cudaStream_t handle) {
  if (handle != nullptr) return handle;
  return kNullIsPerThread ? cudaStreamPerThread : cudaStreamLegacy;
}

}  // namespace heddle::runtime
