// For the files that are compiled twice. With CUDA_API_PER_THREAD_DEFAULT_STREAM the API's header
// gives each function its twin's symbol, and the null stream means the calling thread's own.
#pragma once

#include <memory>

#include "runtime/streams.h"

namespace heddle::runtime {

// Static, since the two compilations differ.
static inline cudaStream_t orDefault(cudaStream_t handle) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  return handle != nullptr ? handle : cudaStreamPerThread;
#else
  return handle != nullptr ? handle : cudaStreamLegacy;
#endif
}

static inline std::shared_ptr<Stream> find(cudaStream_t handle) {
  return findStream(orDefault(handle));
}

}  // namespace heddle::runtime
