// Runs a library's native work as one operation of a stream.
#pragma once

#include <memory>

#include "cpu/context.h"
#include "device/native_work.h"

namespace heddle::cpu {

std::unique_ptr<Operation> createNativeWork(Context& context,
                                            std::shared_ptr<const device::NativeWork> work);

}  // namespace heddle::cpu
