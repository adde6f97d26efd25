// Where undefined bytes came from. Tags and shadows hold a small number for each story.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "check/objects.h"
#include "device/warp_event.h"

namespace heddle::check {

struct Origin {
  // What was never written. Without one, it is a variable in a register, or else a shuffle's.
  std::optional<Identity> object;
  Address address = 0;
  unsigned accessBytes = 0;
  std::optional<unsigned> absentLane;  // The lane that a shuffle asked for in vain.
  SourceLine read;
  SourceLine computed;
  bool isComputed = false;
};

class Origins {
 public:
  using Key = std::array<std::uint64_t, 3>;

  [[nodiscard]] const Origin& operator[](Tag tag) const { return all_[tag]; }

  // `describe` returns the Origin, and is called only the first time.
  template <class Describe>
  Tag find(const Key& key, Describe describe) {
    const auto [entry, isNew] = byKey_.try_emplace(key, kUntold);
    if (isNew && all_.size() <= device::Shadow::kLargestNumber) {
      entry->second = Tag(all_.size());
      all_.push_back(describe());
    }
    return entry->second;
  }

  // Stands for every story beyond those that a shadow has room for.
  static constexpr Tag kUntold = device::Shadow::kUnsetVariable + 1;

 private:
  std::vector<Origin> all_{kUntold + 1};
  std::map<Key, Tag> byKey_;
};

}  // namespace heddle::check
