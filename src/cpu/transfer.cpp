// The bytes of a box are numbered row after row, and workers claim runs of them. A transfer too
// large for the caches writes past them, which saves reading each line before overwriting it.

#include "cpu/transfer.h"

#include <algorithm>
#include <cstring>
#include <vector>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

#include "cpu/work_ranges.h"

namespace heddle::cpu {
namespace {

constexpr std::uint64_t kBriefBytes = 64 << 10;
constexpr std::uint64_t kUnitBytes = 64 << 10;  // What workers claim in multiples of.
constexpr std::uint64_t kSharedBytes = 512 << 10;
constexpr std::uint64_t kCacheBytes = 32 << 20;  // A typical last level.

struct Box {
  std::uint8_t* start = nullptr;
  std::size_t rowPitch = 0;
  std::size_t slicePitch = 0;

  Box() = default;
  explicit Box(const device::Place& place)
      : start(AddressSpace::get().resolve(place.address)),
        rowPitch(place.rowPitch),
        slicePitch(place.slicePitch) {}

  [[nodiscard]] std::uint8_t* at(std::size_t x, std::size_t y, std::size_t z) const {
    return start + x + y * rowPitch + z * slicePitch;
  }
};

enum class Stores : std::uint8_t { Library, Cached, Uncached };

constexpr std::uint32_t kEachByte = 0x01010101;

// A fill's value, repeated to make four bytes.
std::uint32_t patternOf(const device::Fill& fill) {
  return fill.value * (fill.valueBytes == 1 ? kEachByte : fill.valueBytes == 2 ? 0x00010001 : 1);
}

// Copies from `from`, or without one fills with the pattern `value`.
void writeByLibrary(std::uint8_t* to, const std::uint8_t* from, std::uint32_t value,
                    std::size_t bytes) {
  if (from != nullptr) {
    std::memmove(to, from, bytes);
  } else if (value == (value & 0xff) * kEachByte) {
    std::memset(to, int(value & 0xff), bytes);
  } else {
    const std::size_t whole = alignDown(bytes, sizeof value);
    for (std::size_t at = 0; at < whole; at += sizeof value)
      std::memcpy(to + at, &value, sizeof value);
    std::memcpy(to + whole, &value, bytes - whole);
  }
}

#if defined(__x86_64__)

// Writes whole cache lines. `to` is aligned to one.
template <Stores Kind>
void writeLines(std::uint8_t* to, const std::uint8_t* from, std::uint32_t value,
                std::size_t bytes) {
  using Line = __m128i[kCacheLineBytes / sizeof(__m128i)];
  constexpr std::size_t kPrefetchBytes = 1024;
  Line line;
  const auto storeAt = [&](std::size_t offset) {
    auto* vector = reinterpret_cast<__m128i*>(to + offset);
    for (const __m128i part : line) {
      Kind == Stores::Uncached ? _mm_stream_si128(vector++, part) : _mm_store_si128(vector++, part);
    }
    asm("" ::: "memory");  // Or the compiler turns the loop back into a call to the library.
  };
  if (from != nullptr) {
    for (std::size_t offset = 0; offset < bytes; offset += sizeof(line)) {
      if (Kind == Stores::Uncached) __builtin_prefetch(from + offset + kPrefetchBytes);
      std::memcpy(line, from + offset, sizeof(line));
      storeAt(offset);
    }
  } else {
    for (__m128i& part : line) part = _mm_set1_epi32(int(value));
    for (std::size_t offset = 0; offset < bytes; offset += sizeof(line)) storeAt(offset);
  }
  if (Kind == Stores::Uncached) _mm_sfence();
}

void writeRow(Stores stores, std::uint8_t* to, const std::uint8_t* from, std::uint32_t value,
              std::size_t bytes) {
  if (stores == Stores::Library) return writeByLibrary(to, from, value, bytes);
  const auto source = [&](std::size_t offset) { return from != nullptr ? from + offset : nullptr; };
  const std::size_t head = std::min(bytes, -reinterpret_cast<std::size_t>(to) % kCacheLineBytes);
  const std::size_t tail = head + alignDown(bytes - head, kCacheLineBytes);
  const auto body =
      stores == Stores::Uncached ? writeLines<Stores::Uncached> : writeLines<Stores::Cached>;
  writeByLibrary(to, from, value, head);
  body(to + head, source(head), value, tail - head);
  writeByLibrary(to + tail, source(tail), value, bytes - tail);
}

#else

// Arm processors notice by themselves that whole lines are being overwritten.
void writeRow(Stores /*stores*/, std::uint8_t* to, const std::uint8_t* from, std::uint32_t value,
              std::size_t bytes) {
  writeByLibrary(to, from, value, bytes);
}

#endif

class Transfer final : public Operation {
 public:
  Transfer(const Context& context, const device::Extent& extent, Box to, Box from,
           std::uint32_t value)
      : context_(context), extent_(extent), to_(to), from_(from), value_(value) {}

  void stageSource() {
    staged_ = std::make_unique_for_overwrite<std::uint8_t[]>(bytesIn(extent_));
    Box packed;
    packed.start = staged_.get();
    packed.rowPitch = extent_.rowBytes;
    packed.slicePitch = extent_.rowBytes * extent_.rows;
    Transfer(context_, extent_, packed, from_, 0).write(0, bytesIn(extent_));
    from_ = packed;
  }

  [[nodiscard]] Kind kind() const override {
    return bytesIn(extent_) <= kBriefBytes ? Kind::Brief : Kind::Lengthy;
  }

  unsigned begin(Worker& /*worker*/, unsigned workers) override {
    if (context_.failed()) return 0;
    const std::uint64_t bytes = bytesIn(extent_);
    if (bytes < kSharedBytes || overlaps()) {
      write(0, bytes);
      return 0;
    }
    // Below this size, waking a worker takes longer than its part would.
    const auto seats = unsigned(std::min<std::uint64_t>(workers, 2 * bytes / kSharedBytes));
    constexpr std::uint64_t kHugePageUnits = kHugePageBytes / kUnitBytes;
    ranges_.divide(0, alignUp(bytes, kUnitBytes) / kUnitBytes, seats, {1, 2 * kHugePageUnits});
    return seats;
  }

  void work(Worker& /*worker*/, unsigned seat) override {
    const std::uint64_t bytes = bytesIn(extent_);
    ranges_.claimAll(seat, [&](std::uint64_t begin, std::uint64_t end) {
      write(begin * kUnitBytes, std::min(end * kUnitBytes, bytes));
      return true;
    });
  }

 private:
  // CUDA leaves the result undefined, but programs do shift an array within itself.
  [[nodiscard]] bool overlaps() const {
    const auto end = [&](const Box& box) {
      return box.at(extent_.rowBytes, extent_.rows - 1, extent_.slices - 1);
    };
    return from_.start != nullptr && from_.start < end(to_) && to_.start < end(from_);
  }

  [[nodiscard]] Stores chooseStores() const {
    constexpr std::size_t kShortestOwnRow = 2 << 10;
    constexpr std::size_t kShortestUncachedRow = 16 << 10;  // Each row ends with a fence.
    if (extent_.rowBytes < kShortestOwnRow || overlaps()) return Stores::Library;
    const bool copying = from_.start != nullptr;
    if (bytesIn(extent_) * (copying ? 2 : 1) >= kCacheBytes &&
        extent_.rowBytes >= kShortestUncachedRow) {
      return Stores::Uncached;
    }
    // On AMD's Zen 3, memcpy is 15 times slower if the destination is 16 bytes further into its
    // page than the source. That is just where a large malloc lies, relative to device memory.
    return copying ? Stores::Cached : Stores::Library;
  }

  void write(std::uint64_t begin, std::uint64_t end) const {
    const Stores stores = chooseStores();
    std::size_t x = begin % extent_.rowBytes;
    std::size_t y = begin / extent_.rowBytes % extent_.rows;
    std::size_t z = begin / extent_.rowBytes / extent_.rows;
    while (begin < end) {
      const std::size_t bytes = std::min(extent_.rowBytes - x, end - begin);
      writeRow(stores, to_.at(x, y, z), from_.start != nullptr ? from_.at(x, y, z) : nullptr,
               value_, bytes);
      begin += bytes;
      x = 0;
      if (++y == extent_.rows) {
        y = 0;
        ++z;
      }
    }
  }

  const Context& context_;
  const device::Extent extent_;
  const Box to_;
  Box from_;  // It has no start in a fill.
  const std::uint32_t value_;
  std::unique_ptr<std::uint8_t[]> staged_;
  WorkRanges ranges_;
};

}  // namespace

std::uint64_t bytesIn(const device::Extent& extent) {
  return extent.rowBytes * extent.rows * extent.slices;
}

std::unique_ptr<Operation> createCopy(const Context& context, const device::Copy& copy,
                                      bool staged) {
  auto transfer = std::make_unique<Transfer>(context, copy.extent, Box(copy.to), Box(copy.from), 0);
  if (staged) transfer->stageSource();
  return transfer;
}

std::unique_ptr<Operation> createFill(const Context& context, const device::Fill& fill) {
  return std::make_unique<Transfer>(context, fill.extent, Box(fill.to), Box(), patternOf(fill));
}

}  // namespace heddle::cpu
