// Copies and fills as operations.
#pragma once

#include <memory>

#include "cpu/context.h"
#include "cpu/scheduler.h"
#include "device/device.h"

namespace heddle::cpu {

std::uint64_t bytesIn(const device::Extent& extent);

// With `staged`, the source is read now, and may change before the operation runs.
std::unique_ptr<Operation> createCopy(const Context& context, const device::Copy& copy,
                                      bool staged);

std::unique_ptr<Operation> createFill(const Context& context, const device::Fill& fill);

}  // namespace heddle::cpu
