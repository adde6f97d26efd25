// The device that runs kernels on the host's processors, with an H100's attributes.
#pragma once

#include <memory>

#include "device/device.h"

namespace heddle::cpu {

// Reserves no memory and starts no thread until the device is used.
std::unique_ptr<device::Device> createDevice();

}  // namespace heddle::cpu
