// Remembers the cost of recent requests. Nearly every request has the shape of an earlier one,
// moved along in memory, and comparing 32 addresses is far quicker than counting them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "profile/count/lanes.h"

namespace heddle::profile {

// `Result` may depend only on the lanes, their size, their distances from the first one, and the
// first one's address modulo `kPeriod`.
template <class Result, unsigned kPeriod>
class PatternCache {
 public:
  // Calls compute(request, result) for a new pattern. The result lasts until the next call.
  const Result& find(const Request& request, auto compute) {
    const std::uint64_t* addresses = request.addresses;
    const std::uint64_t first = addresses[std::countr_zero(request.lanes)];
    const std::uint64_t last = addresses[kLanes - 1 - std::countl_zero(request.lanes)];
    const std::uint64_t key =
        std::uint64_t{request.lanes} << 32 | request.bytes * kPeriod | first % kPeriod;
    Entry& entry = entries_[hashBits(key + ((last - first) << 14), kIndexBits)];
    if (entry.key == key && matches(entry, addresses, first)) return entry.result;

    entry.key = key;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      entry.distances[lane] = addresses[lane] - first;
      entry.masks[lane] = -std::uint64_t(request.lanes >> lane & 1);
    }
    compute(request, entry.result);
    return entry.result;
  }

 private:
  static constexpr unsigned kIndexBits = 9;

  struct alignas(64) Entry {
    std::array<std::uint64_t, kLanes> distances;
    std::array<std::uint64_t, kLanes> masks;
    std::uint64_t key = 0;
    Result result;
  };

  // These loops have no branches, so that they become a few vector instructions.
  static bool matches(const Entry& entry, const std::uint64_t* addresses, std::uint64_t first) {
    std::uint64_t differences = 0;
    if (entry.key >> 32 == ~LaneMask{0}) {
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        differences |= (addresses[lane] - first) ^ entry.distances[lane];
      }
    } else {
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        differences |= ((addresses[lane] - first) ^ entry.distances[lane]) & entry.masks[lane];
      }
    }
    return differences == 0;
  }

  std::array<Entry, 1U << kIndexBits> entries_;
};

}  // namespace heddle::profile
