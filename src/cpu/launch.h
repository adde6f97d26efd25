// A kernel launch as an operation: which worker runs which blocks, and when.
#pragma once

#include <memory>

#include "cpu/scheduler.h"
#include "device/device.h"

namespace heddle::cpu {

// Compiles the kernel if need be, and fails if that does.
device::Error createLaunch(const device::Launch& launch, std::unique_ptr<Operation>& operation);

}  // namespace heddle::cpu
