// Virtual memory management on a GPU.
#pragma once

#include <memory>

#include "device/virtual_memory.h"
#include "gpu/driver.h"

namespace heddle::gpu {

std::unique_ptr<device::VirtualMemory> createVirtualMemory(CUdevice device);

}  // namespace heddle::gpu
