// Divides numbered items, such as the blocks of a grid, among the seats of an operation.
//
// Each seat owns a contiguous part, so a worker that keeps its seat meets the same data in the next
// launch, and claims from a counter that nobody else touches. When its part is used up it claims
// from the others', which evens out uneven items and covers seats that nobody took.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include "cpu/machine.h"

namespace heddle::cpu {

class WorkRanges {
 public:
  // A claim is a quarter of what is left in its part, within these bounds, which are at least 1.
  struct Grain {
    std::uint64_t least = 1;
    std::uint64_t most = 1;
  };

  void divide(std::uint64_t begin, std::uint64_t end, unsigned seats, Grain grain) {
    grain_ = grain;
    parts_ = std::vector<Part>(seats);
    for (Part& part : parts_) {
      part.next.store(begin, std::memory_order_relaxed);
      begin += (end - begin) / seats--;
      part.end = begin;
    }
  }

  // Calls run(begin, end) for each claim, until nothing is left or it returns false.
  template <class Run>
  void claimAll(unsigned seat, Run run) {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      Part& part = parts_[(seat + i) % parts_.size()];
      for (std::uint64_t next; (next = part.next.load(std::memory_order_relaxed)) < part.end;) {
        const std::uint64_t count = std::clamp((part.end - next) / 4, grain_.least, grain_.most);
        const std::uint64_t begin = part.next.fetch_add(count, std::memory_order_relaxed);
        if (begin < part.end && !run(begin, std::min(begin + count, part.end))) return;
      }
    }
  }

 private:
  struct alignas(2 * kCacheLineBytes) Part {  // Processors prefetch lines in pairs.
    std::atomic<std::uint64_t> next;
    std::uint64_t end;
  };

  Grain grain_;
  std::vector<Part> parts_;
};

}  // namespace heddle::cpu
