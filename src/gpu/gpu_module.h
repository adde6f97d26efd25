// PTX that the driver has compiled, and its kernels.
#pragma once

#include <memory>
#include <string_view>

#include "device/device.h"
#include "gpu/primary_context.h"

namespace heddle::gpu {

device::Error loadModule(PrimaryContext& context, std::string_view ptx,
                         std::unique_ptr<device::Module>& module);

// The launch's kernel comes from such a module.
device::Error launchKernel(const device::Launch& launch, CUstream stream);

}  // namespace heddle::gpu
