// What a stream can be given to do. All work passes through Stream::submit() in one of these forms,
// already checked, so that a graph can keep it and hand it to the device many times.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "device/device.h"

namespace heddle::runtime {

class Context;

struct KernelWork {
  device::Launch launch;
  const void* function = nullptr;  // What the program calls the kernel.
  std::shared_ptr<void> owner;     // Keeps the kernel loaded.
};

struct HostWork {
  cudaHostFn_t function = nullptr;
  void* userData = nullptr;
};

// Anything else. `issue` may be called much later, so it captures by value.
struct OtherWork {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;  // What a graph calls it.
  std::function<device::Error(device::Device&, device::Stream*)> issue;
};

using Work = std::variant<KernelWork, device::Copy, device::Fill, HostWork, OtherWork>;

// Hands the work to the device.
void issue(Context& context, const Work& work, device::Stream* stream);

}  // namespace heddle::runtime
