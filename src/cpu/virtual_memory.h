// Virtual memory management on the CPU.
#pragma once

#include <memory>

#include "cpu/memory.h"
#include "device/virtual_memory.h"

namespace heddle::cpu {

// One serves all CPU devices.
std::unique_ptr<device::VirtualMemory> createVirtualMemory(Memory& memory);

}  // namespace heddle::cpu
