#include "cpu/range_allocator.h"

namespace heddle::cpu {

Range RangeAllocator::add(Range range) {
  if (auto next = bytesByAddress_.find(range.end()); next != bytesByAddress_.end()) {
    range.bytes += next->second;
    remove({next->first, next->second});
  }
  if (auto after = bytesByAddress_.lower_bound(range.address); after != bytesByAddress_.begin()) {
    --after;
    const Range previous{after->first, after->second};
    if (previous.end() == range.address) {
      remove(previous);
      range = {previous.address, previous.bytes + range.bytes};
    }
  }
  insert(range);
  return range;
}

void RangeAllocator::remove(Range range) {
  bytesByAddress_.erase(range.address);
  bySizeThenAddress_.erase({range.bytes, range.address});
}

std::optional<std::uint64_t> RangeAllocator::take(std::uint64_t bytes) {
  const auto best = bySizeThenAddress_.lower_bound({bytes, 0});
  if (best == bySizeThenAddress_.end()) return std::nullopt;
  const Range found{best->second, best->first};
  remove(found);
  if (found.bytes > bytes) insert({found.address + bytes, found.bytes - bytes});
  return found.address;
}

void RangeAllocator::insert(Range range) {
  bytesByAddress_.emplace(range.address, range.bytes);
  bySizeThenAddress_.emplace(range.bytes, range.address);
}

}  // namespace heddle::cpu
