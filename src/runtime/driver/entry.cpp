// The errors that only the runtime API has, as the driver API gives them.

#include "runtime/driver/entry.h"

namespace heddle::runtime {

CUresult toDriver(cudaError_t error) {
  switch (static_cast<int>(error)) {
#define HEDDLE_DRIVER_ERROR(name, number, text) case number:
#include <heddle/errors.def>
    return static_cast<CUresult>(error);
    case cudaErrorInvalidDeviceFunction: return CUDA_ERROR_INVALID_HANDLE;
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

DriverContext& findContext(CUcontext handle) {
  require(handle != nullptr);
  DriverContext* context = findDriverContext(handle);
  require(context != nullptr, cudaErrorDeviceUninitialized);
  return *context;
}

Context& deviceOf(CUcontext handle) {
  const DriverContext& context = handle != nullptr ? findContext(handle) : currentDriverContext();
  require(context.active, cudaErrorContextIsDestroyed);
  return context.context;
}

CUcontext handleOf(Context& context, Owner owner) {
  return convert<CUcontext>(owner != nullptr ? owner : &primaryContext(context));
}

}  // namespace heddle::runtime
