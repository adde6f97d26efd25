#include "check/page.h"

#include <algorithm>
#include <span>
#include <utility>

namespace heddle::check {

// NOLINTBEGIN(*-avoid-c-arrays)
void Page::split(unsigned log2) {
  const unsigned finer = cellLog2 - log2;
  cellLog2 = log2;
  const auto splitCells = [&](Cells& cells) {
    if (!cells.each) return;
    auto each = std::make_unique_for_overwrite<Record[]>(cellCount());
    for (std::size_t cell = 0; cell < cellCount(); ++cell) each[cell] = cells.each[cell >> finer];
    cells.each = std::move(each);
  };
  splitCells(writes);
  splitCells(reads);
  std::ranges::for_each(otherReads, splitCells);
}

Record* Page::fillOut(Cells& cells) const {
  cells.each = std::make_unique_for_overwrite<Record[]>(cellCount());
  std::fill_n(cells.each.get(), cellCount(), cells.latest);
  return cells.each.get();
}

bool Page::isDefined(Address address, std::size_t count) const {
  if (!tags_) return commonTag_ == kDefined;
  Tag any = kDefined;
  for (const Tag tag : std::span(&tags_[address - start], count)) any |= tag;
  return any == kDefined;
}

void Page::setTags(Address address, std::size_t count, Tag tag) {
  if (count == bytes || (!tags_ && tag == commonTag_)) {
    commonTag_ = tag;
    tags_.reset();
    return;
  }
  if (!tags_) {
    tags_ = std::make_unique_for_overwrite<Tag[]>(bytes);
    std::fill_n(tags_.get(), bytes, commonTag_);
    undefinedBytes_ = commonTag_ == kDefined ? 0 : bytes;
  }
  std::uint16_t wereUndefined = 0;
  for (Tag& each : std::span(&tags_[address - start], count))
    wereUndefined += std::exchange(each, tag) != kDefined ? 1 : 0;
  undefinedBytes_ += (tag != kDefined ? count : 0) - wereUndefined;
  if (undefinedBytes_ == 0) setTags(start, bytes, kDefined);
}
// NOLINTEND(*-avoid-c-arrays)

}  // namespace heddle::check
