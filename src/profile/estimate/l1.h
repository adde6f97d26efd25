// The L1 cache of one SM, which stands for them all.
//
// The blocks that the SM would get are traced as they run. Afterwards their warps take turns at a
// model of the cache, a basic block each, as they roughly do on a GPU. So the answer does not
// depend on the order in which the CPU ran them.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "profile/gpu.h"

namespace heddle::profile {

// One cache line of one request.
struct LineTouch {
  std::uint64_t line = 0;
  std::uint32_t sourceLine = 0;
  std::uint8_t sectors = 0;
  bool isStore = false;
  bool endsTurn = false;
};

using WarpTrace = std::vector<LineTouch>;
using BlockTraces = std::map<std::uint64_t, std::vector<WarpTrace>>;  // By the block's number.

// The loads of one source line that were traced, and those of them that went on to L2.
struct L1Outcome {
  double sectors = 0;
  double missedSectors = 0;
  double missedLines = 0;
};

class L1Model {
 public:
  static constexpr std::size_t kMostTouchesPerWarp = 4096;

  L1Model(const Gpu& gpu, const BlockNeeds& needs, std::uint32_t residentBlocks,
          std::uint64_t gridBlocks);

  [[nodiscard]] bool traces(std::uint64_t block) const {
    return block >= first_ && block <= last_ && (block - first_) % step_ == 0;
  }

  [[nodiscard]] double cacheBytes() const { return double(cacheLines_ * kLineBytes); }

  [[nodiscard]] std::vector<L1Outcome> replay(const BlockTraces& traces,
                                              std::size_t sourceLines) const;

 private:
  std::uint64_t first_ = 0;
  std::uint64_t last_ = 0;
  std::uint64_t step_ = 1;
  std::uint32_t residentBlocks_ = 1;
  std::uint64_t cacheLines_ = 0;
};

}  // namespace heddle::profile
