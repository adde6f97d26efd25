// Starts and resets the context, and tells the user of a kernel's fault. The driver does not say
// which kernel it was, so the message names the last one launched.

#include "gpu/primary_context.h"

namespace heddle::gpu {

device::Error PrimaryContext::get(CUcontext& context) {
  context = context_;
  if (context != nullptr) return cudaSuccess;
  const std::scoped_lock lock(mutex_);
  context = context_;
  if (context != nullptr) return cudaSuccess;
  if (const device::Error error = driver.cuDevicePrimaryCtxRetain(&context, device_)) return error;
  context_ = context;
  return cudaSuccess;
}

// Other code in the process may change the thread's context at any time, so it is set on each call.
device::Error PrimaryContext::makeCurrent() {
  CUcontext context = nullptr;
  if (const device::Error error = get(context)) return error;
  return driver.cuCtxSetCurrent(context);
}

device::Error PrimaryContext::reset() {
  const std::scoped_lock lock(mutex_);
  lastKernel_ = nullptr;
  faultReported_ = false;
  if (context_.exchange(nullptr) != nullptr) driver.cuDevicePrimaryCtxRelease(device_);
  return driver.cuDevicePrimaryCtxReset(device_);
}

const std::string* PrimaryContext::keepName(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return &*kernelNames_.insert(name).first;
}

void PrimaryContext::reportFault(device::Error error) {
  // The driver prints a failed assertion itself.
  if (!device::isSticky(error) || error == cudaErrorAssert || faultReported_.exchange(true)) return;
  std::string message = device::errorText(error);
  if (const std::string* kernel = lastKernel_) {
    message += " in kernel " + device::sourceName(*kernel) +
               ", or in an earlier one (run with CUDA_LAUNCH_BLOCKING=1 to be sure which)";
  }
  device::report(message);
}

}  // namespace heddle::gpu
