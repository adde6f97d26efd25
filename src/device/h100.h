// An H100's attributes, limits and occupancy, for a device that stands in for one.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "device/device.h"

namespace heddle::device::h100 {

// Returns nothing for a number that names no attribute.
std::optional<int> attribute(cudaDeviceAttr attribute);

int countResidentBlocks(const KernelTraits& kernel, int blockThreads,
                        std::size_t dynamicSharedBytes,
                        int carveoutPercent = cudaSharedmemCarveoutDefault);

// The values behind cudaDeviceGetLimit, rounded and refused as an H100 does. Not thread-safe.
class Limits {
 public:
  Error get(cudaLimit limit, std::size_t& value) const;
  Error set(cudaLimit limit, std::size_t value);
  std::size_t operator[](cudaLimit limit) const { return values_.at(limit); }

 private:
  std::array<std::size_t, 7> values_ = {1024, 8650752, 8 << 20, 0, 2048, 64, 9830400};
};

}  // namespace heddle::device::h100
