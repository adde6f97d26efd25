// What is known of up to 4 KB of one object: who last wrote and read each part, and which bytes
// have no value.
//
// A cell is as wide as the narrowest access that the page has seen. Copies mostly cover whole
// pages, and so need one record for all the cells.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "check/record.h"
#include "device/device.h"

namespace heddle::check {

using device::Address;

inline constexpr std::uint64_t kPageBytes = 4096;

// Why a byte has no value: a number from Origins, or one of these.
using Tag = std::uint16_t;
inline constexpr Tag kDefined = 0;
inline constexpr Tag kNeverWritten = 0xFFFF;

struct Cells {
  Record latest = 0;               // No cell is later. Without `each`, every cell is this.
  std::unique_ptr<Record[]> each;  // NOLINT(*-avoid-c-arrays): a vector would double a Page.

  [[nodiscard]] Record at(std::size_t cell) const { return each ? each[cell] : latest; }
};

class Page {
 public:
  Page(Address start, std::uint16_t bytes, Tag tag) : start(start), bytes(bytes), commonTag_(tag) {}

  [[nodiscard]] std::size_t cellAt(Address address) const { return (address - start) >> cellLog2; }
  [[nodiscard]] std::size_t cellCount() const { return bytes >> cellLog2; }
  // Makes the cells no wider than this.
  void narrow(unsigned log2) {
    if (log2 < cellLog2) split(log2);
  }
  // Gives every cell a record of its own.
  Record* separate(Cells& cells) const { return cells.each ? cells.each.get() : fillOut(cells); }

  [[nodiscard]] bool isAllDefined() const { return commonTag_ == kDefined && !tags_; }
  [[nodiscard]] bool isDefined(Address address, std::size_t count) const;
  [[nodiscard]] Tag tagAt(Address address) const {
    return tags_ ? tags_[address - start] : commonTag_;
  }
  // Whether all its bytes have the same tag.
  [[nodiscard]] bool isEven() const { return !tags_; }
  void setTags(Address address, std::size_t count, Tag tag);

  Address start;        // A multiple of 8,
  std::uint16_t bytes;  // and so is this.
  std::uint8_t cellLog2 = 3;
  std::uint8_t hostAccess = 0;  // See HostGuard.
  Cells writes;
  Cells reads;
  std::vector<Cells> otherReads;  // By operations that overlap the one in `reads`.
  // The operations that HostGuard has heard about.
  std::uint64_t lastReader = 0;
  std::uint64_t lastWriter = 0;

 private:
  void split(unsigned log2);
  Record* fillOut(Cells& cells) const;

  Tag commonTag_;
  std::uint16_t undefinedBytes_ = 0;
  std::unique_ptr<Tag[]> tags_;  // NOLINT(*-avoid-c-arrays)
};

}  // namespace heddle::check
