// The half of BlockMemory that sees to accesses within an object. Nearly all of a checked run's
// time is spent here.
//
// A warp's lanes mostly fall into a few runs, of neighbouring elements or of one element. A run is
// first tried whole, by loops that become vector code. If anything in it needs thought, its lanes
// are taken one by one.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "check/block_memory.h"

#if defined(__x86_64__)
#define HEDDLE_WIDEST_VECTORS [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define HEDDLE_WIDEST_VECTORS
#endif

namespace heddle::check {
namespace {

using device::EventHeader;
using device::EventKind;

struct Pattern {
  Address lowest;
  Address highest;
  Address anyBits;
  LaneMask follows;  // Lanes whose address is just after that of the lane below,
  LaneMask repeats;  // or the same.
};

HEDDLE_WIDEST_VECTORS Pattern findPattern(const WarpEvent& event, Address bytes) {
  const auto first = std::int64_t(event.addresses[std::countr_zero(event.lanes)]);
  std::int64_t lowest = first;
  std::int64_t highest = first;
  Address anyBits = 0;
  Address follows = 0;
  Address repeats = 0;
  // The entry beyond the last lane is the start of `values`, and is shifted out below.
  std::array<Address, kLanes> next{};
  std::memcpy(next.data(), reinterpret_cast<const std::byte*>(&event) + sizeof(Address),
              sizeof next);
  for (Address lane = 0; lane < kLanes; ++lane) {
    const Address bit = Address{1} << lane;
    const auto address = (event.lanes & bit) != 0 ? std::int64_t(event.addresses[lane]) : first;
    lowest = std::min(lowest, address);
    highest = std::max(highest, address);
    anyBits |= address;
    follows |= next[lane] - event.addresses[lane] == bytes ? bit : 0;
    repeats |= next[lane] == event.addresses[lane] ? bit : 0;
  }
  const LaneMask pairs = event.lanes & event.lanes << 1;
  return {Address(lowest), Address(highest), anyBits, LaneMask(follows << 1) & pairs,
          LaneMask(repeats << 1) & pairs};
}

// In these, cell i belongs to the thread `i >> cellsLog2` after that of `access`.
HEDDLE_WIDEST_VECTORS bool areOrdered(const Record* cells, std::size_t count, unsigned cellsLog2,
                                      Record access, QuickOrder quick) {
  Record unordered = 0;
  for (std::size_t i = 0; i < count; ++i)
    unordered |=
        quick.isOrdered(cells[i], access + Record(i >> cellsLog2 << record::kThreadShift)) ? 0 : 1;
  return unordered == 0;
}

[[gnu::always_inline]] inline void stamp(Record* cells, std::size_t count, unsigned cellsLog2,
                                         Record access) {
  for (std::size_t i = 0; i < count; ++i)
    cells[i] = access + Record(i >> cellsLog2 << record::kThreadShift);
}

HEDDLE_WIDEST_VECTORS void rememberWrites(Record* cells, std::size_t count, unsigned cellsLog2,
                                          Record access) {
  stamp(cells, count, cellsLog2, access);
}

// Returns false if it could not tell for every cell.
HEDDLE_WIDEST_VECTORS bool rememberReads(Record* cells, std::size_t count, unsigned cellsLog2,
                                         Record access, QuickOrder quick) {
  // Mostly all the cells are old, or all were read by other warps since the last barrier.
  const Record keptFrom = std::max(quick.launch, quick.barrier);
  Record anyNew = 0;
  Record anyNotKept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Record difference = cells[i] ^ access;
    anyNew |= quick.horizon - 1 - cells[i];
    anyNotKept |= (cells[i] - keptFrom) | ((difference & record::kWarpBits) - 1) |
                  -(difference & record::kStrengthBits);
  }
  if (anyNew >= 0) stamp(cells, count, cellsLog2, access);
  if (anyNew >= 0 || anyNotKept >= 0) return true;

  Record unsettled = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Record earlier = cells[i];
    const Record read = access + Record(i >> cellsLog2 << record::kThreadShift);
    const bool isOrdered = quick.isOrdered(earlier, read);
    const bool isKnown =
        (earlier >= quick.launch) & (record::strengthOf(earlier) <= record::strengthOf(access));
    const Record unordered =
        (isKnown & quick.isSameWarp(earlier, read)) ? read | record::kSeveral : earlier;
    cells[i] = isOrdered ? read : unordered;
    unsettled |= (isOrdered | isKnown) ? 0 : 1;
  }
  return unsettled == 0;
}

bool isQuiet(const Cells& cells, std::size_t first, std::size_t count, unsigned cellsLog2,
             Record access, const QuickOrder& quick) {
  if (cells.latest < quick.horizon) return true;
  return cells.each && areOrdered(&cells.each[first], count, cellsLog2, access, quick);
}

bool isQuiet(const Cells& cells, std::size_t cell, Record access, const QuickOrder& quick) {
  return cells.latest < quick.horizon || quick.isOrdered(cells.at(cell), access);
}

template <class Word>
void fillWith(std::uint8_t* to, const std::uint8_t* from, unsigned count) {
  Word word{};
  std::memcpy(&word, from, sizeof word);
  for (unsigned i = 0; i < count; ++i) std::memcpy(to + i * sizeof word, &word, sizeof word);
}

// Copies one value `count` times.
[[gnu::always_inline]] inline void spread(std::uint8_t* to, const std::uint8_t* from,
                                          unsigned bytes, unsigned count) {
  switch (bytes) {
    case 1: return fillWith<std::uint8_t>(to, from, count);
    case 2: return fillWith<std::uint16_t>(to, from, count);
    case 4: return fillWith<std::uint32_t>(to, from, count);
    case 8: return fillWith<std::uint64_t>(to, from, count);
    default: return fillWith<std::array<std::uint64_t, 2>>(to, from, count);
  }
}

}  // namespace

void BlockMemory::access(WarpEvent& event) {
  const EventHeader header = event.header;
  const SiteFacts& site = launch_.kernel().sites[header.site];
  const bool writes = header.kind != EventKind::Load;
  if (writes && site.releases) order_.fence(event.firstThread / kLanes, site.blockScope);
  if (header.kind == EventKind::Atomic && (header.flags & EventHeader::Exchanges) == 0)
    useShadows(event, "goes into an atomic");
  if (!writes) event.shadows = {};

  const bool polls =
      !writes && (header.flags & EventHeader::Polls) != 0 && site.strength < Strength::BlockAtomic;
  Step step = {.event = event,
               .site = site,
               .record = record::at(state_.timeline.now()) | record::byThread(event.firstThread) |
                         record::describing(site.line, polls ? Strength::Atomic : site.strength),
               .bytes = header.bytes,
               .writes = writes};
  const Address origin = makeGeneric(event);
  if (!accessTogether(step))
    forEachLane(event.lanes, [&](unsigned lane) { accessAlone(step, lane); });
  if (header.kind == EventKind::Atomic) {
    for (Address& address : event.addresses) address -= origin;
  }
}

// Returns false, having done nothing, unless all the lanes are in bounds of one object.
bool BlockMemory::accessTogether(Step& step) {
  const WarpEvent& event = step.event;
  const Pattern pattern = findPattern(event, step.bytes);
  Object* object = find(pattern.lowest, event.header.site);
  const Address alignment = std::max(step.bytes, 1U << event.header.alignmentLog2);
  if (object == nullptr || object->isFreed() || (pattern.anyBits & (alignment - 1)) != 0 ||
      !object->holds(pattern.lowest, pattern.highest - pattern.lowest + step.bytes) ||
      (object->home == Home::Registered && event.header.kind == EventKind::Atomic)) {
    return false;
  }
  if (object->home == Home::Local || step.site.localArray != SiteFacts::kNoArray) {
    bool areOwn = true;
    forEachLane(event.lanes, [&](unsigned lane) { areOwn &= isOwn(step, lane); });
    if (!areOwn) return false;
  }
  select(step, *object);

  const bool isPlain = record::strengthOf(step.record) == Strength::Plain;
  const LaneMask follows = isPlain ? pattern.follows : 0;
  const LaneMask repeats = isPlain && !step.writes ? pattern.repeats : 0;
  for (std::uint64_t left = event.lanes; left != 0;) {
    const unsigned lane = std::countr_zero(left);
    const Address address = event.addresses[lane];
    Page& page = object->pageAt(address);
    const unsigned same = 1 + std::countr_one(std::uint64_t{repeats} >> (lane + 1));
    unsigned count = 1 + std::countr_one(std::uint64_t{follows} >> (lane + 1));
    count = std::min<unsigned>(count,
                               (kPageBytes - address % kPageBytes) >> std::countr_zero(step.bytes));
    bool isDone = false;
    if (same > 1 || count > 1) {
      if (object->isHostVisible())
        state_.guard.touch(launch_.operation, *object, page, step.writes);
      page.narrow(std::countr_zero(step.bytes));
      isDone = same > 1 ? readAsOne(step, page, lane, same) : accessRun(step, page, lane, count);
      count = std::max(count, same);
    }
    for (unsigned each = lane; !isDone && each < lane + count; ++each) accessLane(step, page, each);
    left &= ~std::uint64_t{0} << (lane + count);
  }
  return true;
}

bool BlockMemory::accessRun(const Step& step, Page& page, unsigned lane, unsigned count) {
  WarpEvent& event = step.event;
  const Address address = event.addresses[lane];
  const std::size_t bytes = std::size_t{count} * step.bytes;
  const unsigned cellsLog2 = std::countr_zero(step.bytes) - page.cellLog2;
  const std::size_t first = page.cellAt(address);
  const std::size_t cells = std::size_t{count} << cellsLog2;
  const Record access = step.record + record::byThread(lane);
  std::uint8_t* values = &event.values[std::size_t{lane} * step.bytes];
  if (!isQuiet(page.writes, first, cells, cellsLog2, access, step.quick)) return false;

  if (!step.writes) {
    if (!page.isAllDefined() && !page.isDefined(address, bytes)) return false;
    if (step.mayRace) {
      Record* reads = page.separate(page.reads);
      page.reads.latest = std::max(page.reads.latest, access);
      if (!rememberReads(reads + first, cells, cellsLog2, access, step.quick)) return false;
    }
    std::memcpy(values, step.bytesAt(address), bytes);
    return true;
  }
  std::uint32_t anyShadow = 0;
  for (const std::uint32_t shadow : std::span(event.shadows).subspan(lane, count))
    anyShadow |= shadow;
  if (anyShadow != 0 || !page.otherReads.empty() ||
      !isQuiet(page.reads, first, cells, cellsLog2, access, step.quick)) {
    return false;
  }
  if (step.mayRace) {
    rememberWrites(page.separate(page.writes) + first, cells, cellsLog2, access);
    page.writes.latest = std::max(page.writes.latest, access);
  }
  if (!page.isAllDefined()) page.setTags(address, bytes, kDefined);
  if (std::memcmp(step.bytesAt(address), values, bytes) != 0) ++state_.changes;
  std::memcpy(step.bytesAt(address), values, bytes);
  return true;
}

// Several lanes read one element. If the first two are ordered after its write, so are the rest.
bool BlockMemory::readAsOne(const Step& step, Page& page, unsigned lane, unsigned count) {
  const Address address = step.event.addresses[lane];
  const Record access = (step.record + record::byThread(lane)) | record::kSeveral;
  if (!page.isAllDefined() && !page.isDefined(address, step.bytes)) return false;
  if (step.mayRace) {
    const QuickOrder& quick = step.quick;
    const std::size_t first = page.cellAt(address);
    Record* reads = page.separate(page.reads);
    page.reads.latest = std::max(page.reads.latest, access);
    for (std::size_t cell = first; cell < first + (step.bytes >> page.cellLog2); ++cell) {
      const Record own = access ^ record::kSeveral;
      if (!isQuiet(page.writes, cell, own, quick) ||
          !isQuiet(page.writes, cell, own + record::byThread(1), quick))
        return false;
      const Record earlier = reads[cell];
      const bool isOrdered = quick.isOrdered(earlier, own);
      if (!isOrdered && (earlier < quick.launch || record::strengthOf(earlier) != Strength::Plain))
        return false;
      if (isOrdered || quick.isSameWarp(earlier, own)) reads[cell] = access;
    }
  }
  spread(&step.event.values[std::size_t{lane} * step.bytes], step.bytesAt(address), step.bytes,
         count);
  return true;
}

void BlockMemory::accessLane(const Step& step, Page& page, unsigned lane) {
  WarpEvent& event = step.event;
  const Address address = event.addresses[lane];
  std::uint8_t* memory = step.bytesAt(address);
  std::uint8_t* value = &event.values[std::size_t{lane} * step.bytes];
  if (step.object->isHostVisible())
    state_.guard.touch(launch_.operation, *step.object, page, step.writes);
  const bool isDefined = page.isAllDefined() || page.isDefined(address, step.bytes);

  bool changes = true;
  if (event.header.kind == EventKind::Load) {
    spread(value, memory, step.bytes, 1);
    if (!isDefined) event.shadows[lane] = shadowOf(step, page, lane);
  } else if (event.header.kind == EventKind::Store) {
    changes = !isDefined || std::memcmp(memory, value, step.bytes) != 0;
    state_.changes += changes ? 1 : 0;
    spread(memory, value, step.bytes, 1);
    if (!isDefined || event.shadows[lane] != 0) storeShadow(step, page, lane);
  } else {
    if (!isDefined) {
      const std::uint32_t shadow = shadowOf(step, page, lane);
      if (shadow != 0 && (event.header.flags & EventHeader::Exchanges) == 0)
        reportUndefined(state_, actorAt(event, lane), originOf(shadow), "is updated by an atomic");
      page.setTags(address, step.bytes, kDefined);
    }
    if (lastAtomic_.empty() || lastAtomic_.back().place != memory) {
      Sample& sample = lastAtomic_.emplace_back(memory);
      spread(sample.value.data(), memory, sample.bytes = step.bytes, 1);
    }
  }
  if (!step.mayRace) return;
  checkCells(step, page, lane, changes || state_.options.sameValue);
  if (record::strengthOf(step.record) != Strength::Plain) passOn(step, &page, lane);
}

void BlockMemory::checkCells(const Step& step, Page& page, unsigned lane, bool changes) {
  const Address address = step.event.addresses[lane];
  const Record access = step.record + record::byThread(lane);
  const QuickOrder& quick = step.quick;
  page.narrow(std::countr_zero(step.bytes));
  Cells& own = step.writes ? page.writes : page.reads;
  Record* records = page.separate(own);
  own.latest = std::max(own.latest, access);
  const std::size_t first = page.cellAt(address);
  bool isReported = false;
  for (std::size_t cell = first; cell < first + (step.bytes >> page.cellLog2); ++cell) {
    const Record earlier = records[cell];
    const bool isOtherQuiet = isQuiet(step.writes ? page.reads : page.writes, cell, access, quick);
    if (isOtherQuiet && (!step.writes || page.otherReads.empty())) {
      if (quick.isOrdered(earlier, access)) {
        records[cell] = access;
        continue;
      }
      // Unordered reads are harmless, and so are unordered atomics.
      const Strength strength = record::strengthOf(access);
      if (earlier >= quick.launch && record::strengthOf(earlier) == strength &&
          (!step.writes || strength == Strength::Atomic)) {
        if (!step.writes && quick.isSameWarp(earlier, access))
          records[cell] = access | record::kSeveral;
        continue;
      }
    }
    const Race race = step.writes ? writeCell(page, cell, access, changes, order_)
                                  : readCell(page, cell, access, order_);
    if (race.earlier != 0 && !std::exchange(isReported, true))
      reportRace(state_, race, actorAt(step.event, lane), *step.object,
                 {address, step.bytes, step.writes});
  }
}

// An atomic or volatile access hands on what its warp has fenced, or takes what others have.
void BlockMemory::passOn(const Step& step, Page* page, unsigned lane) {
  const WarpEvent& event = step.event;
  const Address address = event.addresses[lane];
  const unsigned warp = event.firstThread / kLanes;
  const Strength strength = record::strengthOf(step.record);
  if (strength == Strength::Plain) return;
  const bool looks = !step.writes || (event.header.flags & EventHeader::Polls) != 0;
  if (looks && page != nullptr && strength >= Strength::BlockAtomic) {
    hasPolledHost_ |= step.object->isHostVisible() || step.object->home == Home::Registered;
    // It has seen the earlier atomics on this address, so it may go on to reset it with a store.
    const std::size_t first = page->cellAt(address);
    for (std::size_t cell = first;
         page->writes.each && cell < first + (step.bytes >> page->cellLog2); ++cell) {
      Record& write = page->writes.each[cell];
      if (record::strengthOf(write) != Strength::Plain)
        write = step.writes ? step.record + record::byThread(lane) : 0;
    }
  }
  if (step.writes && page != nullptr && !order_.isInShared()) {
    if (order_.hasFenced(warp)) {
      launch_.operation->signalsHost |= step.object->isHostVisible();
    } else if (strength == Strength::Atomic && event.header.kind == EventKind::Store) {
      order_.releaseReads(warp, address);
    }
  }
  if (!order_.mayPassOn(warp)) return;
  const bool blockScope = strength == Strength::BlockAtomic || order_.isInShared();
  if (looks) order_.acquire(warp, address, blockScope);
  if (step.writes) order_.release(warp, address, blockScope);
}

void BlockMemory::settleAtomic() {
  for (const Sample& sample : lastAtomic_) {
    if (std::memcmp(sample.place, sample.value.data(), sample.bytes) == 0) continue;
    ++state_.changes;
    break;
  }
  lastAtomic_.clear();
}

}  // namespace heddle::check
