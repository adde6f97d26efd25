// The L2 cache, and the traffic to DRAM that it lets through.
//
// The model follows one cache line in 2^level, from every block, and scales up what it sees. A
// launch is cut into 64 phases by the blocks' numbers, and records only the phases in which each
// sector was used. That takes memory in proportion to the data, not to the work, and comes out the
// same in whatever order the CPU runs the blocks. The cache lasts from one launch to the next.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "profile/count/lanes.h"
#include "profile/gpu.h"

namespace heddle::profile {

inline constexpr unsigned kPhases = 64;

// Picks exactly one of each 2^level neighbouring lines, and at a higher level a subset of those.
constexpr bool isFollowed(std::uint64_t line, unsigned level) {
  return ((line ^ line >> 3 ^ line >> 7 ^ line >> 12 ^ line >> 18) & ((1U << level) - 1)) == 0;
}

// The level at which a program with this much memory has a few thousand lines followed.
unsigned samplingLevel(std::uint64_t allocatedBytes);

// What one launch did with the lines that are followed.
class LineUses {
 public:
  struct Use {
    std::uint64_t line = 0;                 // 0 in a free slot.
    std::array<std::uint64_t, 4> phases{};  // For each sector, a bit for each phase.
    std::uint32_t writtenWords = 0;         // A bit for each.
    std::uint8_t readSectors = 0;
  };

  Use& operator[](std::uint64_t line) {
    for (std::size_t slot = hashBits(line, bits_);; slot = (slot + 1) & (slots_.size() - 1)) {
      if (slots_[slot].line == line) return slots_[slot];
      if (slots_[slot].line == 0) return insert(slot, line);
    }
  }
  void merge(const LineUses& other);
  [[nodiscard]] std::vector<Use> sorted() const;

 private:
  Use& insert(std::size_t slot, std::uint64_t line);

  unsigned bits_ = 4;
  std::size_t size_ = 0;
  std::vector<Use> slots_ = std::vector<Use>(std::size_t{1} << bits_);
};

struct DramTraffic {
  double readBytes = 0;
  double writtenBytes = 0;
};

class L2Model {
 public:
  explicit L2Model(const Gpu& gpu) : capacityBytes_(gpu.l2Bytes) {}

  DramTraffic run(const LineUses& uses, unsigned level);
  // Copies and fills pass through the cache too.
  void write(std::uint64_t address, std::uint64_t bytes, unsigned level);

 private:
  struct Held {
    double lastUse = 0;  // A reading of filledBytes_.
    std::uint8_t sectors = 0;
    std::uint8_t dirty = 0;
  };

  Held& touch(std::uint64_t line, unsigned level);
  void forgetOldLines();

  double capacityBytes_;
  // A line is gone once the cache's size in other lines has come in since its last use.
  double filledBytes_ = 0;
  double sweptAtBytes_ = 0;
  std::unordered_map<std::uint64_t, Held> lines_;
};

}  // namespace heddle::profile
