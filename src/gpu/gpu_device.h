// NVIDIA GPUs, reached through the driver that is installed with them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "device/device.h"

namespace heddle::gpu {

struct Discovery {
  std::vector<std::unique_ptr<device::Device>> devices;
  // If there is no device: why, as a clause, and whether the user seems to own a GPU all the same.
  std::string problem;
  bool hardwarePresent = false;
};

// Call it once.
Discovery findDevices();

}  // namespace heddle::gpu
