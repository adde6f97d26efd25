#include "cpu/device_heap.h"

#include <algorithm>

namespace heddle::cpu {
namespace {

constexpr std::uint64_t kMallocAlignment = 16;

}  // namespace

bool DeviceHeap::setCapacity(std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  if (!base_) capacityBytes_ = bytes;
  return !base_;
}

std::uint64_t DeviceHeap::allocate(std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  if (!base_) {
    base_ = memory_.allocate(Zone::Device, capacityBytes_);
    if (!base_) return 0;
    free_.add({*base_, capacityBytes_});
  }
  if (bytes > capacityBytes_) return 0;
  bytes = std::max(alignUp(bytes, kMallocAlignment), kMallocAlignment);
  const auto address = free_.take(bytes);
  if (address) bytesByAddress_.emplace(*address, bytes);
  return address.value_or(0);
}

bool DeviceHeap::free(std::uint64_t address) {
  if (address == 0) return true;
  const std::lock_guard lock(mutex_);
  const auto node = bytesByAddress_.extract(address);
  if (node) free_.add({address, node.mapped()});
  return !node.empty();
}

void DeviceHeap::reset() {
  const std::lock_guard lock(mutex_);
  if (base_) memory_.free(*base_);
  base_.reset();
  free_ = {};
  bytesByAddress_.clear();
}

}  // namespace heddle::cpu
