#include "cpu/address_space.h"

#include <sys/mman.h>
#include <unistd.h>

#include "codegen/abi.h"
#include "device/observer.h"

namespace heddle::cpu {
namespace {

constexpr std::uint64_t kLargestWindowBytes = std::uint64_t{8} << 40;
constexpr std::uint64_t kSmallestWindowBytes = 256 << 20;

// Far from the executable, the heap, the libraries and AddressSanitizer's shadow. Where the
// address is taken, the system picks another.
constexpr std::uint64_t kPreferredAddress = std::uint64_t{32} << 40;

constexpr std::array<std::uint64_t, 3> kZoneQuarters{2, 1, 1};
constexpr std::size_t kRestingRanges = 256;

// MADV_COLLAPSE, from Linux 6.1. Older systems refuse it, and keep small pages.
constexpr int kAdviseCollapse = 25;

constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

void* pointer(std::uint64_t address) { return reinterpret_cast<void*>(address); }

std::uint64_t pageBytes() { return std::uint64_t(getpagesize()); }

bool mapAt(Range range, int protection, int flags, int file = -1, off_t offset = 0) {
  return mmap(pointer(range.address), range.bytes, protection, flags | MAP_FIXED, file, offset) !=
         MAP_FAILED;
}

}  // namespace

AddressSpace& AddressSpace::get() {
  static auto* const space = new AddressSpace;
  return *space;
}

AddressSpace::AddressSpace() {
  // A limit on virtual memory, or a system with fewer address bits, makes the windows smaller.
  for (auto bytes = kLargestWindowBytes; bytes >= kSmallestWindowBytes; bytes /= 2) {
    void* base =
        mmap(pointer(kPreferredAddress), 2 * bytes + kHugePageBytes, PROT_NONE, kAnonymous, -1, 0);
    if (base == MAP_FAILED) continue;
    windowBytes_ = bytes;
    std::uint64_t next = alignUp(reinterpret_cast<std::uint64_t>(base), kHugePageBytes) + bytes;
    // In a full window the margins catch any 32-bit index into 16-byte elements.
    const std::uint64_t margin = bytes / 64;
    for (std::size_t i = 0; i < zones_.size(); ++i) {
      ZoneState& zone = zones_[i];
      zone.range = {next, bytes / 4 * kZoneQuarters[i]};
      zone.free.add({next + margin, zone.range.bytes - 2 * margin});
      next = zone.range.end();
    }
    return;
  }
}

std::optional<Zone> AddressSpace::zoneOf(std::uint64_t address) const {
  for (std::size_t i = 0; i < zones_.size(); ++i) {
    if (zones_[i].range.contains(address)) return Zone(i);
  }
  return std::nullopt;
}

std::uint8_t* AddressSpace::resolve(std::uint64_t address) const {
  // The checker protects the host's view of memory that is in use.
  const auto zone = zoneOf(address);
  const bool hidden = zone && (zone != Zone::HostVisible || device::isChecking());
  return hidden ? bytesAt(address) : static_cast<std::uint8_t*>(pointer(address));
}

std::optional<Range> AddressSpace::claim(Zone zone, std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  ZoneState& state = zones_[std::size_t(zone)];
  while (true) {
    if (const auto address = state.free.take(bytes)) return Range{*address, bytes};
    if (state.resting.empty()) return std::nullopt;
    state.free.add(state.resting.front());
    state.resting.pop_front();
  }
}

void AddressSpace::release(Zone zone, Range range) {
  const std::lock_guard lock(mutex_);
  ZoneState& state = zones_[std::size_t(zone)];
  state.resting.push_back(range);
  if (state.resting.size() > kRestingRanges && !device::isChecking()) {
    state.free.add(state.resting.front());
    state.resting.pop_front();
  }
}

std::unique_ptr<Mapping> Mapping::create(Zone zone, std::uint64_t bytes, std::uint64_t gapBytes) {
  if (bytes > kLargestWindowBytes) return nullptr;
  bytes = alignUp(bytes, pageBytes());
  const auto claimed =
      AddressSpace::get().claim(zone, alignUp(bytes, kHugePageBytes) + 2 * gapBytes);
  if (!claimed) return nullptr;
  auto mapping =
      std::make_unique<Mapping>(zone, *claimed, Range{claimed->address + gapBytes, bytes});
  if (!mapping->mapPages()) return nullptr;
  return mapping;
}

bool Mapping::mapPages() const {
  const std::uint64_t slack = alignUp(codegen::kSlackBytes, pageBytes());
  const Range upper{usable_.address - slack, usable_.bytes + 2 * slack};
  const Range lower{upper.address + AddressSpace::get().hostOffset(), upper.bytes};
  constexpr int kReadWrite = PROT_READ | PROT_WRITE;
  if (zone_ != Zone::HostVisible) return mapAt(lower, kReadWrite, kAnonymous);

  const int file = memfd_create("heddle", MFD_CLOEXEC);
  if (file < 0) return false;
  // Huge pages need offsets in the file that are aligned like the addresses.
  const auto offset = off_t(upper.address - claimed_.address);
  const bool mapped = ftruncate(file, off_t(offset + upper.bytes)) == 0 &&
                      mapAt(lower, kReadWrite, MAP_SHARED, file, offset) &&
                      mapAt(upper, kReadWrite, MAP_SHARED, file, offset);
  close(file);
  return mapped;
}

void Mapping::useHugePages(std::uint64_t bytes) const {
  std::uint8_t* pages = AddressSpace::get().bytesAt(usable_.address);
  if (zone_ != Zone::HostVisible) {
    madvise(pages, bytes, MADV_HUGEPAGE);
    return;
  }
  // Most systems give shared memory huge pages only by collapsing ranges that are partly in use.
  for (std::uint64_t offset = 0; offset < bytes; offset += kHugePageBytes) pages[offset] = 0;
  if (madvise(pages, bytes, kAdviseCollapse) == 0) {
    madvise(pointer(usable_.address), bytes, kAdviseCollapse);
  }
}

int Mapping::moveToFile() {
  if (file_ >= 0) return file_;
  const int file = memfd_create("heddle", MFD_CLOEXEC);
  const std::uint8_t* pages = AddressSpace::get().bytesAt(usable_.address);
  for (std::uint64_t done = 0; done < usable_.bytes;) {
    const ssize_t written = write(file, pages + done, usable_.bytes - done);
    if (written <= 0) {
      close(file);
      return -1;
    }
    done += written;
  }
  return adopt(file) ? file : -1;
}

bool Mapping::adopt(int file) {
  file_ = file;
  return mapAt({usable_.address + AddressSpace::get().hostOffset(), usable_.bytes},
               PROT_READ | PROT_WRITE, MAP_SHARED, file);
}

Mapping::~Mapping() {
  if (file_ >= 0) close(file_);
  AddressSpace& space = AddressSpace::get();
  mapAt({claimed_.address + space.hostOffset(), claimed_.bytes}, PROT_NONE, kAnonymous);
  if (zone_ == Zone::HostVisible) mapAt(claimed_, PROT_NONE, kAnonymous);
  space.release(zone_, claimed_);
}

}  // namespace heddle::cpu
