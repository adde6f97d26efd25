// The numbers here were measured on an H100; tests/runtime holds the recordings.

#include "device/h100.h"

#include <algorithm>

namespace heddle::device::h100 {
namespace {

constexpr std::size_t roundUp(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

std::size_t sizeOf(cudaDeviceAttr name) { return attribute(name).value_or(0); }

struct LimitRule {
  std::size_t least = 0;
  std::size_t most = 0;
  std::size_t unit = 1;
  bool clamps = false;  // Otherwise a value above `most` is refused.
};

// In the order of cudaLimit.
constexpr std::array<LimitRule, 7> kLimitRules = {{
    {.most = 511 << 10, .unit = 16},
    {.least = 512 << 10, .most = 1UL << 31, .unit = 256, .clamps = true},
    {.least = 4 << 20, .most = 17681179680, .unit = 64 << 10, .clamps = true},
    {},
    {.least = 32, .most = INT_MAX},
    {.most = 128},
    {.most = 32768000, .unit = 3276800},
}};

Error checkLimit(cudaLimit limit) {
  if (limit == cudaLimitDevRuntimeSyncDepth) return cudaErrorUnsupportedLimit;
  return static_cast<std::size_t>(limit) < kLimitRules.size() ? cudaSuccess : cudaErrorInvalidValue;
}

}  // namespace

std::optional<int> attribute(cudaDeviceAttr attribute) {
  switch (static_cast<int>(attribute)) {
#define HEDDLE_DRIVER_ATTRIBUTE(name, number, h100) \
  case number: return h100;
#include <heddle/device_attributes.def>
    default: return std::nullopt;
  }
}

// A block takes whole warps, registers in units of 256 from one of the multiprocessor's four
// partitions, and shared memory in units of 128 bytes.
int countResidentBlocks(const KernelTraits& kernel, int blockThreads,
                        std::size_t dynamicSharedBytes, int carveoutPercent) {
  constexpr std::size_t kPartitions = 4;
  if (blockThreads > attribute(cudaDevAttrMaxThreadsPerBlock) ||
      dynamicSharedBytes > sizeOf(cudaDevAttrMaxSharedMemoryPerBlockOptin)) {
    return 0;
  }
  const std::size_t lanes = sizeOf(cudaDevAttrWarpSize);
  const std::size_t warps = roundUp(blockThreads, lanes) / lanes;
  const std::size_t warpRegisters = roundUp(std::max(kernel.registers, 1) * lanes, 256);
  const std::size_t partitionWarps =
      sizeOf(cudaDevAttrMaxRegistersPerMultiprocessor) / kPartitions / warpRegisters;
  const std::size_t sharedBytes = roundUp(kernel.staticSharedBytes + dynamicSharedBytes +
                                              sizeOf(cudaDevAttrReservedSharedMemoryPerBlock),
                                          128);
  // The part of the L1 cache that serves as shared memory comes in a few sizes.
  std::size_t capacity = sizeOf(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  const std::size_t wanted =
      carveoutPercent < 0 ? capacity : std::max(capacity * carveoutPercent / 100, sharedBytes);
  for (const std::size_t kilobytes : {196, 164, 132, 100, 64, 32, 16, 8}) {
    if (kilobytes << 10 >= wanted) capacity = kilobytes << 10;
  }
  return static_cast<int>(std::min({
      sizeOf(cudaDevAttrMaxBlocksPerMultiprocessor),
      sizeOf(cudaDevAttrMaxThreadsPerMultiProcessor) / lanes / warps,
      partitionWarps * kPartitions / warps,
      capacity / sharedBytes,
  }));
}

Error Limits::get(cudaLimit limit, std::size_t& value) const {
  if (const Error error = checkLimit(limit)) return error;
  value = values_.at(limit);
  return cudaSuccess;
}

Error Limits::set(cudaLimit limit, std::size_t value) {
  if (const Error error = checkLimit(limit)) return error;
  const LimitRule& rule = kLimitRules.at(limit);
  if (value > rule.most && !rule.clamps) return cudaErrorInvalidValue;
  values_.at(limit) =
      std::min(roundUp(std::clamp(value, rule.least, rule.most), rule.unit), rule.most);
  return cudaSuccess;
}

}  // namespace heddle::device::h100
