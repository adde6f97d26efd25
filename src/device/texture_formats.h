// The ways in which CUDA's two APIs spell a texel's format and a texture's sampling.
#pragma once

#include <cuda.h>

#include "device/textures.h"

namespace heddle::device {

// These give nothing for a description that is malformed, or whose texels are not plain channels.
std::optional<TexelFormat> formatOf(const cudaChannelFormatDesc& channels);
std::optional<TexelFormat> formatOf(cudaResourceViewFormat view);
std::optional<cudaChannelFormatDesc> channelsOf(CUarray_format format, unsigned channels);

// Whether its kind, such as UnsignedNormalized8X4, implies cudaReadModeNormalizedFloat.
bool isAlwaysNormalised(const cudaChannelFormatDesc& channels);

CUarray_format toDriver(TexelFormat format);
CUarray_format toDriver(const cudaChannelFormatDesc& channels);  // It is well formed.
CUDA_TEXTURE_DESC toDriver(const cudaTextureDesc& sampling);
cudaTextureDesc toRuntime(const CUDA_TEXTURE_DESC& sampling);

}  // namespace heddle::device
