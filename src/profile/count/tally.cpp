#include "profile/count/tally.h"

#include <algorithm>

namespace heddle::profile {

void Tally::merge(Tally&& other) {
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const SiteTally& theirs = other.sites[i];
    sites[i].entries += theirs.entries;
    sites[i].lanes += theirs.lanes;
    sites[i].sectors += theirs.sectors;
    sites[i].lowestLine = std::min(sites[i].lowestLine, theirs.lowestLine);
    sites[i].highestLine = std::max(sites[i].highestLine, theirs.highestLine);
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (unsigned k = 0; k < CounterCount; ++k) lines[i].counts[k] += other.lines[i].counts[k];
  }
  for (auto& [key, sample] : other.samples) {
    std::uint64_t& ours = lines[key.first].sampleRanks[std::size_t(key.second)];
    const std::uint64_t theirs = other.lines[key.first].sampleRanks[std::size_t(key.second)];
    if (theirs <= ours) continue;
    ours = theirs;
    samples[key] = std::move(sample);
  }
  for (unsigned i = 0; i < kParts; ++i) atomicTurns[i] += other.atomicTurns[i];
  l2.merge(other.l2);
  l1.merge(other.l1);
  warpCycles += other.warpCycles;
  blockCycles += other.blockCycles;
  longestCycles = std::max(longestCycles, other.longestCycles);
}

}  // namespace heddle::profile
