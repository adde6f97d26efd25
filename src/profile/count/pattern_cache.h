// Remembers the cost of recent requests. Nearly every request has the pattern of an earlier one,
// moved along in memory, and comparing 32 addresses is far quicker than counting them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "profile/count/lanes.h"

namespace heddle::profile {

// `Result` may depend only on the pattern (the lanes, their size, and their distances from the
// first one) and on the first one's address modulo `kPeriod`.
template <class Result, unsigned kPeriod>
class PatternCache {
 public:
  // Calls compute(request, result) if it has no answer. The result lasts until the next call.
  const Result& find(const Request& request, auto compute) {
    const std::uint64_t first = request.addresses[std::countr_zero(request.lanes)];
    const std::uint64_t tag = numberOf(request, first) * kPeriod + first % kPeriod;
    Answer& answer = answers_[hashBits(tag, kAnswerBits)];
    if (answer.tag != tag) {
      answer.tag = tag;
      compute(request, answer.result);
    }
    return answer.result;
  }

 private:
  static constexpr unsigned kPatternBits = 8;
  static constexpr unsigned kAnswerBits = 10;
  static constexpr unsigned kQuad = 4;

  struct Pattern {
    std::uint64_t key = 0;
    std::uint64_t number = 0;  // Never used twice.
    std::array<std::uint64_t, kLanes> distances;
  };
  struct alignas(64) Answer {
    std::uint64_t tag = 0;
    Result result;
  };

  // For the mask of four lanes, all ones in each that is active.
  static constexpr auto kQuadMasks = [] {
    std::array<std::array<std::uint64_t, kQuad>, 1U << kQuad> masks{};
    for (unsigned bits = 0; bits < masks.size(); ++bits) {
      for (unsigned i = 0; i < kQuad; ++i) masks[bits][i] = -std::uint64_t(bits >> i & 1);
    }
    return masks;
  }();

  // These loops have no branches, so that they become a few vector instructions.
  static bool matches(const Pattern& pattern, const Request& request, std::uint64_t first) {
    const auto differenceAt = [&](unsigned lane) {
      return (request.addresses[lane] - first) ^ pattern.distances[lane];
    };
    std::uint64_t differences = 0;
    if (request.lanes == ~LaneMask{0}) {
      for (unsigned lane = 0; lane < kLanes; ++lane) differences |= differenceAt(lane);
      return differences == 0;
    }
    std::array<std::uint64_t, kQuad> columns{};
    for (unsigned lane = 0; lane < kLanes; lane += kQuad) {
      const auto& masks = kQuadMasks[(request.lanes >> lane) % kQuadMasks.size()];
      for (unsigned i = 0; i < kQuad; ++i) columns[i] |= differenceAt(lane + i) & masks[i];
    }
    for (const std::uint64_t column : columns) differences |= column;
    return differences == 0;
  }

  std::uint64_t numberOf(const Request& request, std::uint64_t first) {
    const std::uint64_t last = request.addresses[std::bit_width(request.lanes) - 1];
    const std::uint64_t key = std::uint64_t{request.lanes} << 32 | request.bytes;
    Pattern& pattern = patterns_[hashBits(key + ((last - first) << 6), kPatternBits)];
    if (pattern.key != key || !matches(pattern, request, first)) {
      pattern.key = key;
      pattern.number = ++patternsSeen_;
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        pattern.distances[lane] = request.addresses[lane] - first;
      }
    }
    return pattern.number;
  }

  std::uint64_t patternsSeen_ = 0;
  std::array<Pattern, 1U << kPatternBits> patterns_;
  std::array<Answer, 1U << kAnswerBits> answers_;
};

}  // namespace heddle::profile
