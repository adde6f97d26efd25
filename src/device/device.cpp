// The parts of the Device interface that have a default.

#include "device/device.h"

#include <cstdio>

#include "device/h100.h"

namespace heddle::device {

Error Kernel::countResidentBlocks(int blockThreads, std::size_t dynamicSharedBytes, int& blocks) {
  blocks = h100::countResidentBlocks(traits(), blockThreads, dynamicSharedBytes);
  return cudaSuccess;
}

void report(std::string_view message) {
  std::fprintf(stderr, "heddle: %.*s\n", static_cast<int>(message.size()), message.data());
}

}  // namespace heddle::device
