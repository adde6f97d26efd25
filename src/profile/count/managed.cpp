// Managed memory is shared pages, which the host and the kernels reach through different mappings.
// Dropping a page from the host's mapping loses no data, and the next access brings it back, which
// /proc/self/pagemap then shows. Unlike protecting the page, this also works when the access is
// made by a system call such as read(). Where there is no pagemap, no migration is seen.
#include "profile/count/managed.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "profile/counts.h"

namespace heddle::profile {
namespace {

// The runs of shared pages in the range that the host's mapping holds.
std::vector<Range> findMapped(Range range) {
  constexpr std::uint64_t kPresentAndShared = 1ULL << 63 | 1ULL << 61;
  const std::uint64_t pageBytes = getpagesize();
  const std::uint64_t first = range.begin / pageBytes;
  std::vector<std::uint64_t> entries(divideUp(range.end, pageBytes) - first);
  const int pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  if (pagemap < 0) return {};
  constexpr std::size_t kEntryBytes = sizeof(std::uint64_t);
  const ssize_t bytes =
      pread(pagemap, entries.data(), entries.size() * kEntryBytes, off_t(first * kEntryBytes));
  close(pagemap);
  entries.resize(std::max<ssize_t>(bytes, 0) / kEntryBytes);

  std::vector<Range> runs;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if ((entries[i] & kPresentAndShared) != kPresentAndShared) continue;
    const std::uint64_t page = (first + i) * pageBytes;
    if (runs.empty() || runs.back().end != page) runs.push_back({page, page});
    runs.back().end += pageBytes;
  }
  return runs;
}

// Only for what findMapped() returned: a private page would lose its contents.
void unmap(const std::vector<Range>& runs) {
  for (const Range& run : runs) {
    madvise(reinterpret_cast<void*>(run.begin), run.end - run.begin, MADV_DONTNEED);
  }
}

}  // namespace

void HostUse::watch(Range allocation) {
  allocations_[allocation.begin] = allocation;
  mayHaveChanged_ = true;
  // A large allocation comes already mapped, and in huge pages, which one access would bring back
  // whole. A small one shares its pages with its neighbours.
  const std::uint64_t begin = divideUp(allocation.begin, kPageBytes) * kPageBytes;
  if (begin + kPageBytes > allocation.end) return;
  madvise(reinterpret_cast<void*>(begin), allocation.end - begin, MADV_NOHUGEPAGE);
  unmap(findMapped({begin, allocation.end}));
}

void HostUse::excuse(Range range) { excused_.push_back(range); }

void HostUse::hostHasWaited() {
  mayHaveChanged_ = true;
  for (const Range& range : excused_) unmap(findMapped(range));
  excused_.clear();
}

std::vector<Range> HostUse::collect() {
  std::vector<Range> used;
  if (!mayHaveChanged_) return used;
  for (const auto& [begin, allocation] : allocations_) {
    const auto overlaps = [&](Range range) {
      return range.begin < allocation.end && allocation.begin < range.end;
    };
    if (std::ranges::any_of(excused_, overlaps)) continue;
    const std::vector<Range> runs = findMapped(allocation);
    used.insert(used.end(), runs.begin(), runs.end());
  }
  unmap(used);
  return used;
}

void Residency::addManaged(Range allocation) {
  const std::uint64_t pages = divideUp(allocation.end - allocation.begin, kPageBytes);
  managed_[allocation.begin] = {allocation, std::vector<Side>(pages)};
}

void Residency::remove(std::uint64_t begin) {
  managed_.erase(begin);
  pinned_.erase(begin);
}

bool Residency::isPinned(std::uint64_t address) const {
  const auto after = pinned_.upper_bound(address);
  return after != pinned_.begin() && address < std::prev(after)->second;
}

std::uint64_t Residency::move(Range range, bool toDevice) {
  const Side target = toDevice ? Side::Device : Side::Host;
  std::uint64_t moved = 0;
  auto entry = managed_.upper_bound(range.begin);
  if (entry != managed_.begin()) --entry;
  for (; entry != managed_.end() && entry->first < range.end; ++entry) {
    auto& [whole, pages] = entry->second;
    if (whole.end <= range.begin) continue;
    const std::uint64_t first = (std::max(range.begin, whole.begin) - whole.begin) / kPageBytes;
    const std::uint64_t end = divideUp(std::min(range.end, whole.end) - whole.begin, kPageBytes);
    for (std::uint64_t page = first; page < end; ++page) {
      if (pages[page] != target && pages[page] != Side::Neither) {
        moved += std::min(kPageBytes, whole.end - whole.begin - page * kPageBytes);
      }
      pages[page] = target;
    }
  }
  return moved;
}

}  // namespace heddle::profile
