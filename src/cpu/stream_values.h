// A stream's writes to, and waits for, one word of memory.
#pragma once

#include <memory>

#include "cpu/context.h"

namespace heddle::cpu {

std::unique_ptr<Operation> createValueOperation(const Context& context,
                                                const device::ValueOperation& operation);

}  // namespace heddle::cpu
