// Arrays, textures and surfaces on the CPU device. An array is plain device memory, with its rows,
// slices and levels end to end. An object's handle is its place in one table.
#pragma once

#include <functional>
#include <string>

#include "codegen/texture_abi.h"
#include "device/textures.h"

namespace heddle::cpu {

// `isIdle` tells whether all the device's queued work is over.
std::unique_ptr<device::Textures> createTextures(device::Device& device,
                                                 std::function<bool()> isIdle);

struct TextureFault {
  device::Error error;
  std::string deed;  // To follow "the kernel".
};

// Does a codegen::Service::Texture. Returns null unless the kernel has made a mistake.
std::unique_ptr<TextureFault> serveTexture(codegen::TextureOperation operation,
                                           codegen::TextureOperands& operands, std::uint64_t mask,
                                           std::uint64_t handle);

}  // namespace heddle::cpu
