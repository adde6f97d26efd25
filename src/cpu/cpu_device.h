// The device that runs kernels on the host's processors, with an H100's attributes.
#pragma once

#include <memory>

#include "device/device.h"

namespace heddle::cpu {

inline constexpr int kMostDevices = 16;

// Reserves no memory and starts no thread until the device is used. Devices with different numbers
// share the machine's workers and memory.
std::unique_ptr<device::Device> createDevice(int number = 0);

}  // namespace heddle::cpu
