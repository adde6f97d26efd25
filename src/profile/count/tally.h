// What some of a launch's blocks have done. Each worker keeps its own tally, and tallies merge to
// the same result in any order, so a report does not depend on the number of workers.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "profile/code/kernel_code.h"
#include "profile/estimate/l1.h"
#include "profile/estimate/l2.h"
#include "profile/report.h"

namespace heddle::profile {

struct SiteTally {
  std::uint64_t entries = 0;  // Into the basic block that starts here, by warps and by lanes.
  std::uint64_t lanes = 0;
  std::uint64_t sectors = 0;  // Of global memory, and the cache lines between which they lie.
  std::uint64_t lowestLine = UINT64_MAX;
  std::uint64_t highestLine = 0;
};

struct LineTally {
  std::array<std::uint64_t, CounterCount> counts{};
  // Of each kind's sample: greater for a costlier request, and then for an earlier warp.
  std::array<std::uint64_t, kAccessKinds> sampleRanks{};
};

struct Tally {
  // Neighbouring bytes belong to one part of L2, which makes one atomic pass at a time.
  static constexpr unsigned kPartBytes = 512;
  static constexpr unsigned kParts = 128;

  explicit Tally(const KernelCode& code) : sites(code.sites.size()), lines(code.lines.size()) {}
  void merge(Tally&& other);

  std::vector<SiteTally> sites;
  std::vector<LineTally> lines;
  std::map<std::pair<std::uint32_t, Access>, Sample> samples;
  std::array<std::uint64_t, kParts> atomicTurns{};
  LineUses l2;
  BlockTraces l1;
  // In nominal cycles: all warps, the longest warp of each block, and the longest of all.
  std::uint64_t warpCycles = 0;
  std::uint64_t blockCycles = 0;
  std::uint64_t longestCycles = 0;
};

}  // namespace heddle::profile
