// `heddle devices`: what the runtime reports of each device.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.h"
#include "runtime/device_list.h"

namespace heddle::cli {
namespace {

constexpr std::size_t kKibibyte = 1024;
constexpr std::size_t kMebibyte = kKibibyte * kKibibyte;

void printDevice(const HeddleDeviceEntry& entry) {
  const cudaDeviceProp& device = entry.properties;
  fmt::print("{}: {} ({})\n", entry.kind, device.name,
             entry.number >= 0 ? fmt::format("in use, as device {}", entry.number)
                               : fmt::format("choose it with HEDDLE_DEVICE={}", entry.kind));
  const std::pair<const char*, std::string> rows[] = {
      {"compute capability", fmt::format("{}.{}", device.major, device.minor)},
      {"multiprocessors", fmt::to_string(device.multiProcessorCount)},
      {"global memory", fmt::format("{} MiB", device.totalGlobalMem / kMebibyte)},
      {"constant memory", fmt::format("{} KiB", device.totalConstMem / kKibibyte)},
      {"shared memory per block",
       fmt::format("{} KiB ({} KiB on request)", device.sharedMemPerBlock / kKibibyte,
                   device.sharedMemPerBlockOptin / kKibibyte)},
      {"registers per block", fmt::to_string(device.regsPerBlock)},
      {"threads per warp", fmt::to_string(device.warpSize)},
      {"threads per block", fmt::to_string(device.maxThreadsPerBlock)},
      {"largest block", fmt::to_string(fmt::join(device.maxThreadsDim, " x "))},
      {"largest grid", fmt::to_string(fmt::join(device.maxGridSize, " x "))},
  };
  for (const auto& [label, value] : rows) fmt::print("  {:<25}{}\n", label, value);
}

}  // namespace

int listDevices() {
  HeddleDeviceEntry entry{};
  bool anyInUse = false;
  for (int index = 0; heddleDescribeDevice(index, &entry) == cudaSuccess; ++index) {
    printDevice(entry);
    anyInUse |= entry.number >= 0;
  }
  return anyInUse ? 0 : 1;  // With none, the runtime has said why.
}

}  // namespace heddle::cli
