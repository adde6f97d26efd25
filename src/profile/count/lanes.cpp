// Both kinds of memory are rows of 128 bytes. In global memory a row is a cache line, and a request
// pays for each 32-byte sector that it touches. In shared memory each of a row's 32 words lies in
// its own bank, and a bank gives out one row's word at a time.
#include "profile/count/lanes.h"

#include <algorithm>
#include <bit>

namespace heddle::profile {
namespace {

constexpr unsigned kWordBytes = 4;
constexpr unsigned kBanks = kLineBytes / kWordBytes;
constexpr unsigned kLineSectors = kLineBytes / kSectorBytes;

constexpr std::uint32_t lowBits(unsigned count) { return ~0U >> (32 - count); }

// Numbers up to 32 keys in the order in which they are first met.
class Numbering {
 public:
  unsigned numberOf(std::uint64_t key) {
    for (unsigned slot = hashBits(key, 7);; slot = (slot + 1) % slots_.size()) {
      if (slots_[slot] == 0) {
        keys_[size_] = key;
        slots_[slot] = ++size_;
      }
      if (keys_[slots_[slot] - 1] == key) return slots_[slot] - 1;
    }
  }
  [[nodiscard]] unsigned size() const { return size_; }
  [[nodiscard]] std::uint64_t key(unsigned number) const { return keys_[number]; }

 private:
  std::array<std::uint8_t, 128> slots_{};
  std::array<std::uint64_t, kLanes> keys_;
  std::uint8_t size_ = 0;
};

// Finds the bank with the most distinct words. An access of several words starts at a multiple of
// its size, so all its banks fare alike and the first stands for them.
class Banks {
 public:
  void add(unsigned row, std::uint64_t address) {
    const unsigned bank = address / kWordBytes % kBanks;
    rows_[bank] |= 1U << row;
  }
  [[nodiscard]] unsigned deepest() const {
    int most = 0;
    for (const std::uint32_t rows : rows_) most = std::max(most, std::popcount(rows));
    return most;
  }

 private:
  std::array<std::uint32_t, kBanks> rows_{};
};

bool agreeWithPartners(const Request& request, unsigned distance) {
  bool agree = true;
  forEachLane(request.lanes, [&](unsigned lane) {
    const unsigned partner = lane ^ distance;
    agree &= (request.lanes >> partner & 1) == 0 ||
             request.addresses[lane] == request.addresses[partner];
  });
  return agree;
}

Wavefronts countWavefronts(const Request& request, unsigned groupLanes) {
  Wavefronts wavefronts;
  for (unsigned first = 0; first < kLanes; first += groupLanes) {
    const LaneMask group = request.lanes & lowBits(groupLanes) << first;
    if (group == 0) continue;
    Numbering rows;
    Banks banks;
    forEachLane(group, [&](unsigned lane) {
      banks.add(rows.numberOf(request.addresses[lane] / kLineBytes), request.addresses[lane]);
    });
    wavefronts.count += banks.deepest();
    ++wavefronts.ideal;
  }
  return wavefronts;
}

}  // namespace

void findFootprint(const Request& request, Footprint& footprint) {
  Numbering lines;
  Banks banks;
  std::array<std::array<std::uint32_t, kLineSectors>, kLanes> touched{};  // A bit for each byte.
  std::array<std::uint32_t, kLanes> words{};
  const std::uint32_t laneWords = lowBits(divideUp(request.bytes, kWordBytes));
  unsigned bytes = 0;
  forEachLane(request.lanes, [&](unsigned lane) {
    const std::uint64_t address = request.addresses[lane];
    const unsigned line = lines.numberOf(address / kLineBytes);
    std::uint32_t& sector = touched[line][address % kLineBytes / kSectorBytes];
    if ((sector >> address % kSectorBytes & 1) == 0) bytes += request.bytes;
    sector |= lowBits(request.bytes) << address % kSectorBytes;
    words[line] |= laneWords << address / kWordBytes % kBanks;
    banks.add(line, address);
  });

  footprint.sectors = 0;
  footprint.lowestLine = footprint.highestLine = 0;
  footprint.lineCount = lines.size();
  for (unsigned number = 0; number < lines.size(); ++number) {
    Footprint::Line line{.distance = std::int64_t(lines.key(number) - lines.key(0)),
                         .words = words[number]};
    for (unsigned sector = 0; sector < kLineSectors; ++sector) {
      footprint.sectors += unsigned(touched[number][sector] != 0);
      line.sectors |= unsigned(touched[number][sector] != 0) << sector;
    }
    footprint.storage[number] = line;
    footprint.lowestLine = std::min(footprint.lowestLine, line.distance);
    footprint.highestLine = std::max(footprint.highestLine, line.distance);
  }
  footprint.idealSectors = divideUp(bytes, kSectorBytes);
  // L1 keeps its data in the same banks as shared memory, and looks up four lines in a cycle.
  footprint.l1Cycles = std::max<unsigned>(banks.deepest(), divideUp(lines.size(), 4));
}

// A wavefront carries 128 bytes. A wide load in which neighbouring lanes agree carries each value
// once, and so serves twice as many lanes.
unsigned sharedGroupLanes(const Request& request, bool isLoad) {
  if (request.bytes <= kWordBytes) return kLanes;
  const bool paired = isLoad && (agreeWithPartners(request, 1) || agreeWithPartners(request, 2));
  return kLineBytes / request.bytes * (paired ? 2 : 1);
}

Wavefronts countSharedLoad(const Request& request) {
  return countWavefronts(request, sharedGroupLanes(request, true));
}

Wavefronts countSharedStore(const Request& request) {
  return countWavefronts(request, sharedGroupLanes(request, false));
}

unsigned countSharedAtomic(const Request& request) {
  Banks banks;
  forEachLane(request.lanes, [&](unsigned lane) { banks.add(lane, request.addresses[lane]); });
  return banks.deepest();
}

std::span<const AtomicPasses> findAtomicPasses(const Request& request,
                                               std::array<AtomicPasses, kLanes>& sectors) {
  Numbering numbers;
  std::array<std::array<std::uint8_t, kSectorBytes / kWordBytes>, kLanes> updates{};
  sectors = {};
  forEachLane(request.lanes, [&](unsigned lane) {
    const std::uint64_t address = request.addresses[lane];
    const unsigned number = numbers.numberOf(address / kSectorBytes);
    const unsigned passes = ++updates[number][address % kSectorBytes / kWordBytes];
    sectors[number] = {address - address % kSectorBytes, std::max(passes, sectors[number].passes)};
  });
  return {sectors.data(), numbers.size()};
}

unsigned countAddresses(const Request& request) {
  Numbering addresses;
  forEachLane(request.lanes, [&](unsigned lane) { addresses.numberOf(request.addresses[lane]); });
  return addresses.size();
}

unsigned countLocalSectors(const Request& request) {
  Numbering sectors;
  forEachLane(request.lanes, [&](unsigned lane) {
    const std::uint64_t row = request.addresses[lane] / kWordBytes;
    sectors.numberOf((row * kLineBytes + lane * kWordBytes) / kSectorBytes);
  });
  return sectors.size() * divideUp(request.bytes, kWordBytes);
}

}  // namespace heddle::profile
