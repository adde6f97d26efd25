#include "profile/estimate/l2.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace heddle::profile {
namespace {

constexpr unsigned kAllSectors = 0xF;

// DRAM gives out 64 bytes at a time, so a sector brings its neighbour.
constexpr unsigned withNeighbours(unsigned sectors) {
  return sectors | (sectors & 0b0101) << 1 | (sectors & 0b1010) >> 1;
}

double bytesOf(unsigned sectors, unsigned level) {
  return double(std::uint64_t(std::popcount(sectors)) * kSectorBytes << level);
}

}  // namespace

unsigned samplingLevel(std::uint64_t allocatedBytes) {
  constexpr std::uint64_t kFollowedLines = 4096;
  constexpr unsigned kHighestLevel = 9;  // Still leaves dozens of lines in the smallest cache.
  return std::min<unsigned>(std::bit_width(allocatedBytes / kLineBytes / kFollowedLines),
                            kHighestLevel);
}

LineUses::Use& LineUses::insert(std::size_t slot, std::uint64_t line) {
  if (2 * size_ < slots_.size()) {
    ++size_;
    slots_[slot].line = line;
    return slots_[slot];
  }
  size_ = 0;
  bits_ += 2;
  for (const Use& use : std::exchange(slots_, std::vector<Use>(std::size_t{1} << bits_))) {
    if (use.line != 0) (*this)[use.line] = use;
  }
  return (*this)[line];
}

void LineUses::merge(const LineUses& other) {
  for (const Use& theirs : other.sorted()) {
    Use& ours = (*this)[theirs.line];
    for (std::size_t i = 0; i < ours.phases.size(); ++i) ours.phases[i] |= theirs.phases[i];
    ours.readSectors |= theirs.readSectors;
    ours.writtenWords |= theirs.writtenWords;
  }
}

std::vector<LineUses::Use> LineUses::sorted() const {
  std::vector<Use> uses;
  uses.reserve(size_);
  std::ranges::copy_if(slots_, std::back_inserter(uses), &Use::line);
  std::ranges::sort(uses, {}, &Use::line);
  return uses;
}

L2Model::Held& L2Model::touch(std::uint64_t line, unsigned level) {
  Held& held = lines_[line];
  if (held.sectors == 0 || filledBytes_ - held.lastUse > capacityBytes_) {
    held = {};
    filledBytes_ += bytesOf(kAllSectors, level);
  }
  held.lastUse = filledBytes_;
  return held;
}

void L2Model::forgetOldLines() {
  if (filledBytes_ - sweptAtBytes_ < capacityBytes_) return;
  sweptAtBytes_ = filledBytes_;
  std::erase_if(lines_, [&](const auto& entry) {
    return filledBytes_ - entry.second.lastUse > capacityBytes_;
  });
}

DramTraffic L2Model::run(const LineUses& uses, unsigned level) {
  const std::vector<LineUses::Use> sorted = uses.sorted();
  std::uint64_t busyPhases = 0;
  for (const LineUses::Use& use : sorted) {
    for (const std::uint64_t phases : use.phases) busyPhases |= phases;
  }
  const double filledBefore = filledBytes_;
  DramTraffic traffic;
  for (; busyPhases != 0; busyPhases &= busyPhases - 1) {
    const unsigned phase = std::countr_zero(busyPhases);
    for (const LineUses::Use& use : sorted) {
      unsigned sectors = 0;
      for (unsigned i = 0; i < use.phases.size(); ++i) sectors |= (use.phases[i] >> phase & 1) << i;
      if (sectors == 0) continue;
      Held& held = touch(use.line, level);
      unsigned written = 0;
      unsigned whole = 0;
      for (unsigned i = 0; i < use.phases.size(); ++i) {
        const auto words = std::uint8_t(use.writtenWords >> 8 * i);
        written |= unsigned(words != 0) << i;
        whole |= unsigned(words == UINT8_MAX) << i;
      }
      // A sector that is only partly written has to be read as well.
      const unsigned needed = sectors & (use.readSectors | ~whole) & ~held.sectors;
      const unsigned fetched = withNeighbours(needed) & ~held.sectors;
      traffic.readBytes += bytesOf(fetched, level);
      traffic.writtenBytes += bytesOf(sectors & written & ~held.dirty, level);
      held.sectors |= sectors | fetched;
      held.dirty |= sectors & written;
    }
  }
  // What is written reaches DRAM only when it is pushed out, perhaps after the kernel.
  traffic.writtenBytes *= std::min((filledBytes_ - filledBefore) / capacityBytes_, 1.0);
  forgetOldLines();
  return traffic;
}

void L2Model::write(std::uint64_t address, std::uint64_t bytes, unsigned level) {
  const std::uint64_t kept = std::min(bytes, std::uint64_t(capacityBytes_));
  filledBytes_ += double(bytes - kept);
  const std::uint64_t end = divideUp(address + bytes, kLineBytes);
  for (std::uint64_t line = (address + bytes - kept) / kLineBytes; line < end; ++line) {
    if (!isFollowed(line, level)) continue;
    Held& held = touch(line, level);
    held.sectors = held.dirty = kAllSectors;
  }
  forgetOldLines();
}

}  // namespace heddle::profile
