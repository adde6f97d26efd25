#include "cpu/device_heap.h"

#include <algorithm>
#include <utility>

#include "device/observer.h"

namespace heddle::cpu {
namespace {

constexpr std::uint64_t kMallocAlignment = 16;
constexpr std::uint64_t kHeapGapBytes = 256;
constexpr std::uint64_t kMostGaps = 1 << 20;

}  // namespace

DeviceHeap::DeviceHeap(Memory& memory)
    : memory_(memory), gapBytes_(device::isChecking() ? kHeapGapBytes : 0) {}

bool DeviceHeap::setCapacity(std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  if (!base_) capacityBytes_ = bytes;
  return !base_;
}

std::uint64_t DeviceHeap::allocate(std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  if (!base_) {
    const std::uint64_t rangeBytes =
        capacityBytes_ + std::min(capacityBytes_ / 4, kMostGaps) * gapBytes_;
    base_ = memory_.allocate(Zone::Device, rangeBytes);
    if (!base_) return 0;
    free_.add({*base_, rangeBytes});
  }
  if (bytes > capacityBytes_) return 0;
  bytes = std::max(alignUp(bytes, kMallocAlignment), kMallocAlignment);
  if (bytes > capacityBytes_ - usedBytes_) return 0;
  auto address = free_.take(bytes + gapBytes_);
  if (!address && !resting_.empty()) {
    for (const Range range : std::exchange(resting_, {})) free_.add(range);
    address = free_.take(bytes + gapBytes_);
  }
  if (!address) return 0;
  bytesByAddress_.emplace(*address, bytes);
  usedBytes_ += bytes;
  return *address;
}

bool DeviceHeap::free(std::uint64_t address) {
  if (address == 0) return true;
  const std::lock_guard lock(mutex_);
  const auto node = bytesByAddress_.extract(address);
  if (!node) return false;
  usedBytes_ -= node.mapped();
  if (gapBytes_ == 0) {
    free_.add({address, node.mapped()});
  } else {
    resting_.push_back({address, node.mapped() + gapBytes_});
  }
  return true;
}

void DeviceHeap::reset() {
  const std::lock_guard lock(mutex_);
  if (base_) memory_.free(*base_);
  base_.reset();
  free_ = {};
  resting_.clear();
  usedBytes_ = 0;
  bytesByAddress_.clear();
}

}  // namespace heddle::cpu
