// The heap behind malloc and new in kernels. It takes its memory on first use.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "cpu/memory.h"
#include "cpu/range_allocator.h"

namespace heddle::cpu {

class DeviceHeap {
 public:
  explicit DeviceHeap(Memory& memory);

  // Returns false once a kernel has used the heap.
  bool setCapacity(std::uint64_t bytes);
  // Returns 0 if there is no room.
  std::uint64_t allocate(std::uint64_t bytes);
  // Returns false unless `address` is 0 or a live result of allocate.
  bool free(std::uint64_t address);
  void reset();

 private:
  Memory& memory_;
  // For the checker, blocks lie apart, and a freed one rests until its room is needed.
  const std::uint64_t gapBytes_;
  std::vector<Range> resting_;
  std::mutex mutex_;
  std::uint64_t usedBytes_ = 0;
  std::uint64_t capacityBytes_ = 0;
  std::optional<std::uint64_t> base_;
  RangeAllocator free_;
  std::unordered_map<std::uint64_t, std::uint64_t> bytesByAddress_;
};

}  // namespace heddle::cpu
