// Throwing and catching the core's errors.

#include "runtime/failure.h"

#include <exception>
#include <new>
#include <string>

#include "device/device.h"

namespace heddle::runtime {

void fail(cudaError_t error) { throw Failure{error}; }

void failUnsupported(std::string_view what) {
  device::report(std::string(what) + " is not supported");
  fail(cudaErrorNotSupported);
}

cudaError_t& lastError() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t recordCurrentException() {
  try {
    throw;
  } catch (const Failure& failure) {
    return lastError() = failure.error;
  } catch (const std::bad_alloc&) {
    return lastError() = cudaErrorMemoryAllocation;
  } catch (const std::exception& exception) {
    device::report(exception.what());
    return lastError() = cudaErrorUnknown;
  }
}

}  // namespace heddle::runtime
