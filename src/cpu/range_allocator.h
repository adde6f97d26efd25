// Hands out parts of address ranges by best fit, and joins the parts that come back. It keeps its
// records outside the memory, where a kernel's stray write cannot damage them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace heddle::cpu {

constexpr std::uint64_t alignDown(std::uint64_t value, std::uint64_t alignment) {
  return value / alignment * alignment;
}

constexpr std::uint64_t alignUp(std::uint64_t value, std::uint64_t alignment) {
  return alignDown(value + alignment - 1, alignment);
}

struct Range {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;

  [[nodiscard]] std::uint64_t end() const { return address + bytes; }
  [[nodiscard]] bool contains(std::uint64_t other) const { return other - address < bytes; }
};

class RangeAllocator {
 public:
  // Makes a range available. Returns the free range that it has become part of.
  Range add(Range range);

  // Withdraws a whole free range, as `add` returned it.
  void remove(Range range);

  // If every range and size is a multiple of some alignment, so is the result.
  std::optional<std::uint64_t> take(std::uint64_t bytes);

 private:
  void insert(Range range);

  std::map<std::uint64_t, std::uint64_t> bytesByAddress_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> bySizeThenAddress_;
};

}  // namespace heddle::cpu
