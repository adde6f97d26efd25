// Turns what a program says of a texture into what the sampler needs.
#pragma once

#include "cpu/sampler/sampler.h"
#include "device/textures.h"

namespace heddle::cpu {

Texture layOutTexture(const device::TextureSource& source, const cudaTextureDesc& sampling);
Texture layOutSurface(const device::Array& array, unsigned level);

}  // namespace heddle::cpu
