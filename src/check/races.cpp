#include "check/races.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace heddle::check {
namespace {

using namespace record;

constexpr std::size_t kMostOtherReads = 2;

// A volatile access may meet an atomic one, as when a lock is given back by a volatile store.
bool areBothAtomic(Record a, Record b, Distance distance) {
  const Strength weaker = std::min(strengthOf(a), strengthOf(b));
  const Strength stronger = std::max(strengthOf(a), strengthOf(b));
  const bool reaches = distance < Distance::OtherBlock ||
                       (weaker != Strength::BlockAtomic && stronger != Strength::BlockAtomic);
  return weaker >= Strength::Volatile && stronger >= Strength::BlockAtomic && reaches;
}

Race raceWith(Record earlier, bool earlierWrote, Record access, Order& order) {
  if (earlier == 0 || areBothAtomic(earlier, access, Distance::OtherBlock)) return {};
  const Distance distance = order.distanceTo({earlier, !earlierWrote, threadOf(access)});
  if (distance == Distance::Ordered || areBothAtomic(earlier, access, distance)) return {};
  return {earlier, earlierWrote, distance};
}

void remember(Page& page, Cells& cells, std::size_t cell, Record access) {
  page.separate(cells)[cell] = access;
  cells.latest = std::max(cells.latest, access);
}

// Returns false if the place is taken by another operation's read.
bool rememberRead(Page& page, Cells& reads, std::size_t cell, Record access, Order& order) {
  const Record earlier = reads.at(cell);
  const Distance distance = order.distanceTo({earlier, true, threadOf(access), true});
  if (distance == Distance::OtherOperation) return false;
  if (distance == Distance::OtherLane) {
    remember(page, reads, cell, access | kSeveral);
  } else if (distance == Distance::Ordered || strengthOf(access) < strengthOf(earlier)) {
    remember(page, reads, cell, access);
  }
  return true;
}

Race raceWithReads(const Page& page, std::size_t cell, Record access, Order& order) {
  Race race = raceWith(page.reads.at(cell), false, access, order);
  for (const Cells& reads : page.otherReads) {
    if (race.earlier == 0) race = raceWith(reads.at(cell), false, access, order);
  }
  return race;
}

bool isAllOrdered(const Page& page, const Cells& cells, Order& order) {
  const auto isOrdered = [&](Record each) {
    return order.distanceTo({each, false}) == Distance::Ordered;
  };
  if (!cells.each) return isOrdered(cells.latest);
  Record checked = 0;
  return std::ranges::all_of(std::span(cells.each.get(), page.cellCount()), [&](Record each) {
    return timeOf(each) == timeOf(std::exchange(checked, each)) || isOrdered(each);
  });
}

// Returns false if the cells must be taken one by one.
bool accessWholePage(Page& page, Record access, bool writes, Order& order) {
  const auto isFree = [&](const Cells& cells) { return isAllOrdered(page, cells, order); };
  if (!isFree(page.writes)) return false;
  if (writes) {
    if (!isFree(page.reads) || !std::ranges::all_of(page.otherReads, isFree)) return false;
    page.writes = {access};
    page.reads = {};
    page.otherReads.clear();
    page.cellLog2 = 3;
  } else if (isFree(page.reads)) {
    page.reads = {access};
  } else if (const auto free = std::ranges::find_if(page.otherReads, isFree);
             free != page.otherReads.end()) {
    *free = {access};
  } else if (page.otherReads.size() < kMostOtherReads) {
    page.otherReads.push_back({access});
  }
  return true;
}

}  // namespace

Distance Order::distanceTo(const Question& question) {
  const Record earlier = question.earlier;
  if (earlier < at(operation_.horizon)) return Distance::Ordered;
  const Operation* other = timeline_.operationAt(timeOf(earlier));
  const bool isOrdered = other == nullptr || other == &operation_ || other->precedes(operation_);
  return isOrdered ? Distance::Ordered : Distance::OtherOperation;
}

Race readCell(Page& page, std::size_t cell, Record access, Order& order) {
  Race race = raceWith(page.writes.at(cell), true, access, order);
  // The lanes all wrote this same value, so it does not matter whose write is seen.
  if (race.distance == Distance::OtherLane && (race.earlier & kSeveral) != 0) race = {};
  if (rememberRead(page, page.reads, cell, access, order)) return race;
  for (std::size_t i = 0; i < kMostOtherReads; ++i) {
    if (i == page.otherReads.size()) page.otherReads.emplace_back();
    if (rememberRead(page, page.otherReads[i], cell, access, order)) break;
  }
  return race;
}

Race writeCell(Page& page, std::size_t cell, Record access, bool changes, Order& order) {
  const Record earlier = page.writes.at(cell);
  Race race = raceWith(earlier, true, access, order);
  if (race.earlier != 0 && !changes) {
    remember(page, page.writes, cell, access | kSeveral);
    return {};
  }
  const bool staysUnordered =
      race.earlier == 0 && strengthOf(access) != Strength::Plain &&
      order.distanceTo({earlier, false, threadOf(access), true}) != Distance::Ordered;
  if (!staysUnordered) remember(page, page.writes, cell, access);
  return race.earlier != 0 ? race : raceWithReads(page, cell, access, order);
}

Race accessRange(Page& page, Address& address, std::uint64_t count, Record access, bool writes,
                 Order& order) {
  if (count == page.bytes && accessWholePage(page, access, writes, order)) return {};
  page.narrow(std::countr_zero(address | count));
  const std::size_t first = page.cellAt(address);
  Race found;
  for (std::size_t cell = first; cell < first + (count >> page.cellLog2); ++cell) {
    const Race race =
        writes ? writeCell(page, cell, access, true, order) : readCell(page, cell, access, order);
    if (race.earlier == 0 || found.earlier != 0) continue;
    found = race;
    address = page.start + (cell << page.cellLog2);
  }
  return found;
}

}  // namespace heddle::check
