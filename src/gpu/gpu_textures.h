// Arrays, textures and surfaces on NVIDIA's driver.
#pragma once

#include "device/textures.h"
#include "gpu/primary_context.h"

namespace heddle::gpu {

std::unique_ptr<device::Textures> createTextures(PrimaryContext& context, CUdevice device);

}  // namespace heddle::gpu
