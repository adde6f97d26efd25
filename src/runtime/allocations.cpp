// Ranges never overlap, so keyed by their ends, the first end above an address is the only range
// that can contain it.

#include "runtime/allocations.h"

#include "device/observer.h"
#include "runtime/tables.h"

namespace heddle::runtime {

using device::Observer;

AllocationTable& AllocationTable::instance() { return immortal<AllocationTable>(); }

void AllocationTable::add(const Allocation& allocation) {
  if (allocation.isMapping || allocation.isImported) {
    device::tell(&Observer::mapped, allocation.base, allocation.bytes);
  } else if (!allocation.isVariable) {
    device::tell(&Observer::allocated, allocation.base, allocation.bytes, allocation.kind);
  }
  const std::scoped_lock lock(mutex_);
  byEnd_.insert_or_assign(allocation.base + allocation.bytes, allocation);
}

std::optional<Allocation> AllocationTable::find(Address address, std::size_t bytes) const {
  const std::scoped_lock lock(mutex_);
  const auto found = byEnd_.upper_bound(address);
  if (found == byEnd_.end()) return std::nullopt;
  const Allocation& allocation = found->second;
  if (allocation.base > address && allocation.base - address >= bytes) return std::nullopt;
  return allocation;
}

bool AllocationTable::remove(Address base) {
  const std::scoped_lock lock(mutex_);
  const auto found = byEnd_.upper_bound(base);
  if (found == byEnd_.end() || found->second.base != base) return false;
  if (!found->second.isVariable) device::tell(&Observer::freed, base);
  byEnd_.erase(found);
  return true;
}

void AllocationTable::replace(const std::vector<Address>& stale,
                              const std::vector<Allocation>& fresh) {
  const std::scoped_lock lock(mutex_);
  for (const Address base : stale) remove(base);
  for (const Allocation& allocation : fresh) add(allocation);
}

void AllocationTable::setSyncsMemops(Address address, bool syncs) {
  const std::scoped_lock lock(mutex_);
  require(find(address).has_value());
  byEnd_.upper_bound(address)->second.syncsMemops = syncs;
}

std::vector<Allocation> AllocationTable::removeIf(
    const std::function<bool(const Allocation&)>& unwanted) {
  std::vector<Allocation> removed;
  const std::scoped_lock lock(mutex_);
  std::erase_if(byEnd_, [&](const auto& entry) {
    if (!unwanted(entry.second)) return false;
    if (!entry.second.isVariable) device::tell(&Observer::freed, entry.second.base);
    removed.push_back(entry.second);
    return true;
  });
  return removed;
}

}  // namespace heddle::runtime
