#include "profile/estimate/l1.h"

#include <algorithm>
#include <bit>

#include "profile/count/lanes.h"

namespace heddle::profile {
namespace {

constexpr unsigned kWays = 8;
// Enough for later blocks to find the tables that the first ones brought in.
constexpr std::uint64_t kTracedWaves = 4;

// Each set keeps its lines in order of use.
class Cache {
 public:
  explicit Cache(std::uint64_t lines) : sets_(std::max<std::uint64_t>(lines / kWays, 1)) {}

  // Returns the sectors that were missing.
  unsigned touch(std::uint64_t line, unsigned sectors) {
    Set& set = sets_[hashBits(line, 32) * sets_.size() >> 32];
    auto* way = std::ranges::find(set.begin(), set.end() - 1, line, &Way::line);
    const unsigned held = way->line == line ? way->sectors : 0;
    std::shift_right(set.begin(), way + 1, 1);
    set.front() = {line, held | sectors};
    return sectors & ~held;
  }

 private:
  struct Way {
    std::uint64_t line = 0;
    unsigned sectors = 0;
  };
  using Set = std::array<Way, kWays>;
  std::vector<Set> sets_;
};

using Remainder = std::span<const LineTouch>;

void takeTurn(Remainder& warp, Cache& cache, std::vector<L1Outcome>& outcomes) {
  for (bool ended = false; !ended && !warp.empty(); warp = warp.subspan(1)) {
    const LineTouch& touch = warp.front();
    ended = touch.endsTurn;
    const unsigned missed = cache.touch(touch.line, touch.sectors);
    if (touch.isStore) continue;
    L1Outcome& outcome = outcomes[touch.sourceLine];
    outcome.sectors += std::popcount(touch.sectors);
    outcome.missedSectors += std::popcount(missed);
    outcome.missedLines += double(missed != 0);
  }
}

}  // namespace

// A GPU deals blocks to its SMs in turn. Those traced are from the middle of the grid, away from
// the edges where threads have nothing to do.
L1Model::L1Model(const Gpu& gpu, const BlockNeeds& needs, std::uint32_t residentBlocks,
                 std::uint64_t gridBlocks)
    : step_(std::uint64_t(gpu.sms)), residentBlocks_(std::max(residentBlocks, 1U)) {
  const std::uint64_t traced =
      std::min(divideUp(gridBlocks, step_), kTracedWaves * residentBlocks_);
  first_ = (gridBlocks - 1 - (traced - 1) * step_) / 2;
  last_ = first_ + (traced - 1) * step_;
  const double shared = std::min(double(needs.sharedBytes * residentBlocks_), gpu.sharedBytesPerSm);
  cacheLines_ = std::uint64_t(std::max(gpu.l1Bytes - shared, 0.0)) / kLineBytes;
}

std::vector<L1Outcome> L1Model::replay(const BlockTraces& traces, std::size_t sourceLines) const {
  std::vector<L1Outcome> outcomes(sourceLines);
  std::uint64_t touches = 0;
  for (const auto& [number, warps] : traces) {
    for (const WarpTrace& warp : warps) touches += warp.size();
  }
  // A tiny launch can't fill the cache, and need not pay for clearing all of it.
  Cache cache(std::min(cacheLines_, touches * kWays));
  std::vector<std::vector<Remainder>> resident(
      std::min<std::size_t>(residentBlocks_, traces.size()));
  auto next = traces.begin();
  for (bool busy = true; busy || next != traces.end();) {
    busy = false;
    for (std::vector<Remainder>& warps : resident) {
      if (warps.empty() && next != traces.end()) {
        warps.assign(next->second.begin(), next->second.end());
        ++next;
      }
      std::erase_if(warps, [](Remainder warp) { return warp.empty(); });
      for (Remainder& warp : warps) takeTurn(warp, cache, outcomes);
      busy |= !warps.empty();
    }
  }
  return outcomes;
}

}  // namespace heddle::profile
