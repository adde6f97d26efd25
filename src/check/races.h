// Decides whether an access races with the remembered ones, and which to remember afterwards.
//
// A cell has room for one write and one read. When two are unordered but harmless, as two reads
// are, the older stays: a warp runs as far as it can before the next starts, and a block to its
// end, so whoever comes later is further from the older one.
#pragma once

#include "check/page.h"
#include "check/timeline.h"

namespace heddle::check {

// How far an earlier access is from the present one.
enum class Distance : std::uint8_t { Ordered, OtherLane, OtherWarp, OtherBlock, OtherOperation };

struct Question {
  Record earlier;
  bool isRead;
  unsigned thread = 0;   // That asks.
  bool quickly = false;  // An access that is ordered in a roundabout way may be called unordered.
};

// The view from an operation that acts as one thread, such as a copy.
class Order {
 public:
  Order(Timeline& timeline, const Operation& operation)
      : timeline_(timeline), operation_(operation) {}
  virtual ~Order() = default;

  virtual Distance distanceTo(const Question& question);

 protected:
  Timeline& timeline_;
  const Operation& operation_;
};

struct Race {
  Record earlier = 0;  // 0 if there is none.
  bool earlierWrote = false;
  Distance distance = Distance::Ordered;
};

Race readCell(Page& page, std::size_t cell, Record access, Order& order);
// `changes` is false for a write of the value that is there already.
Race writeCell(Page& page, std::size_t cell, Record access, bool changes, Order& order);
// For an access by a whole operation. Returns the first race, and moves `address` to it.
Race accessRange(Page& page, Address& address, std::uint64_t count, Record access, bool writes,
                 Order& order);

}  // namespace heddle::check
