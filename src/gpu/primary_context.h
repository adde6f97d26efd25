// A GPU's primary context, through which every driver call goes. It is the one that NVIDIA's own
// runtime uses, so memory and streams' work can be shared with libraries in the same process.
#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <unordered_set>

#include "device/device.h"
#include "gpu/driver.h"

namespace heddle::gpu {

class PrimaryContext {
 public:
  explicit PrimaryContext(CUdevice device) : device_(device) {}

  // Creates the context on first use, which takes a few tenths of a second.
  device::Error get(CUcontext& context);
  [[nodiscard]] bool isStarted() const { return context_ != nullptr; }
  device::Error reset();

  // Calls a driver function with this context current.
  template <class Function, class... Arguments>
  device::Error call(const Function& function, Arguments... arguments) {
    if (const device::Error error = makeCurrent()) return error;
    const device::Error error = function(arguments...);
    if (error != cudaSuccess) reportFault(error);
    return error;
  }

  // A copy of a kernel's name that outlives its module, for noteLaunch().
  const std::string* keepName(const std::string& name);
  void noteLaunch(const std::string* name) { lastKernel_.store(name, std::memory_order_relaxed); }

 private:
  device::Error makeCurrent();
  void reportFault(device::Error error);

  CUdevice device_;
  std::mutex mutex_;
  std::atomic<CUcontext> context_ = nullptr;
  std::unordered_set<std::string> kernelNames_;
  std::atomic<const std::string*> lastKernel_ = nullptr;
  std::atomic<bool> faultReported_ = false;
};

}  // namespace heddle::gpu
