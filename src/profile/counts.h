// One value for each row of counters.def.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace heddle::profile {

inline constexpr unsigned kLanes = 32;
inline constexpr unsigned kSectorBytes = 32;
inline constexpr unsigned kLineBytes = 128;

enum Counter : std::uint8_t {
#define COUNTED(id, name) id,
#define ESTIMATED(id, name) id,
#include "profile/counters.def"
  CounterCount,
};

// Doubles hold counts exactly up to 2^53, and let the estimates be fractions.
struct Counts : std::array<double, CounterCount> {
  Counts() : array{} {}

  void add(const Counts& other, double times = 1) {
    for (std::size_t i = 0; i < size(); ++i) (*this)[i] += other[i] * times;
  }

  [[nodiscard]] double sum(auto... counters) const { return ((*this)[counters] + ...); }
  [[nodiscard]] double flops() const {
    return sum(HalfFlops, SingleFlops, DoubleFlops, TensorFlops);
  }
  [[nodiscard]] double dramBytes() const { return sum(DramReadBytes, DramWriteBytes); }
  // The bytes of global memory that threads asked for, each once for a request.
  [[nodiscard]] double requestedBytes() const {
    return sum(GlobalLoadIdealSectors, GlobalStoreIdealSectors, GlobalAtomicSectors) * kSectorBytes;
  }
};

// A quotient that is 0 where there is nothing to divide by.
constexpr double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

constexpr std::uint64_t divideUp(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit;
}

}  // namespace heddle::profile
