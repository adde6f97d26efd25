// The table of every range of memory that a device knows. It tells what any pointer points to, and
// so lets the runtime refuse a bad copy or free before a device sees it.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/context_stack.h"
#include "runtime/tables.h"

namespace heddle::runtime {

using device::Address;
using device::MemoryKind;

class Pool;

inline Address addressOf(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline void* pointerTo(Address address) { return reinterpret_cast<void*>(address); }

struct Allocation {
  Address base = 0;
  std::size_t bytes = 0;
  MemoryKind kind = MemoryKind::Device;
  Context* context = nullptr;
  Address mappedBase = base;  // Where kernels reach it.
  unsigned hostFlags = 0;     // What cudaHostGetFlags gives.
  bool isVariable = false;    // It belongs to a module.
  std::shared_ptr<Pool> pool;
  Owner owner = currentOwner();
  bool isMapping = false;   // A run of mappings from cuMemMap.
  bool isImported = false;  // From another process.
  bool isReadOnly = false;
  bool syncsMemops = false;  // A pointer attribute, which is only kept.
  std::uintptr_t id = nextHandleNumber();

  [[nodiscard]] bool isOnHost() const {
    return kind == MemoryKind::Pinned || kind == MemoryKind::Registered;
  }
  // `address` is inside it.
  [[nodiscard]] bool holds(Address address, std::size_t count) const {
    return count <= base + bytes - address;
  }
};

class AllocationTable {
 public:
  static AllocationTable& instance();

  void add(const Allocation& allocation);
  // The one that contains `address`, or the first that overlaps `bytes` bytes from there.
  [[nodiscard]] std::optional<Allocation> find(Address address, std::size_t bytes = 1) const;
  // Returns false if none starts there, as when another thread was first.
  bool remove(Address base);
  // In one step, so that no thread finds a gap. `stale` gives the bases of those to remove.
  void replace(const std::vector<Address>& stale, const std::vector<Allocation>& fresh);
  void setSyncsMemops(Address address, bool syncs);
  std::vector<Allocation> removeIf(const std::function<bool(const Allocation&)>& unwanted);

 private:
  mutable std::recursive_mutex mutex_;
  std::map<Address, Allocation> byEnd_;
};

}  // namespace heddle::runtime
