// The program's host-visible allocations, and which side has each page of its managed memory.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace heddle::profile {

struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

// Managed memory moves in pieces of this size.
inline constexpr std::uint64_t kPageBytes = 64 << 10;

// Finds the managed memory that the host has used, without making it fault.
class HostUse {
 public:
  void watch(Range allocation);
  [[nodiscard]] bool watches(std::uint64_t begin) const { return allocations_.contains(begin); }
  void forget(std::uint64_t begin) { allocations_.erase(begin); }

  // The device is about to copy to or from this range, which is not the host's doing.
  void excuse(Range range);
  // From a launch until the host next waits, it is taken to leave managed memory alone. That spares
  // a search before each of many launches in a row.
  void kernelQueued() { mayHaveChanged_ = false; }
  void hostHasWaited();

  // What the host has read or written since the last call.
  std::vector<Range> collect();

 private:
  std::map<std::uint64_t, Range> allocations_;
  std::vector<Range> excused_;
  bool mayHaveChanged_ = false;
};

class Residency {
 public:
  void addManaged(Range allocation);
  void addPinned(Range allocation) { pinned_[allocation.begin] = allocation.end; }
  void remove(std::uint64_t begin);

  [[nodiscard]] bool isPinned(std::uint64_t address) const;

  // Returns the bytes that had to cross the bus. A page that neither side has used does not.
  std::uint64_t move(Range range, bool toDevice);

 private:
  enum class Side : std::uint8_t { Neither, Host, Device };
  struct Managed {
    Range range;
    std::vector<Side> pages;
  };

  std::map<std::uint64_t, Managed> managed_;
  std::map<std::uint64_t, std::uint64_t> pinned_;
};

}  // namespace heddle::profile
