// Virtual memory management: a program reserves addresses, creates physical memory, maps the one at
// the other, and grants devices access. None of it belongs to a context, or ends with one.
#pragma once

#include <cuda.h>

#include <cstddef>
#include <optional>
#include <span>

#include "runtime/allocations.h"

namespace heddle::runtime {

using PhysicalHandle = CUmemGenericAllocationHandle;

struct AddressRange {
  Address base = 0;
  std::size_t bytes = 0;

  [[nodiscard]] Address end() const { return base + bytes; }
};

Address reserveAddresses(std::size_t bytes, std::size_t alignment, Address wanted);
void freeAddresses(AddressRange range);

PhysicalHandle createPhysical(std::size_t bytes, const CUmemAllocationProp& properties);
PhysicalHandle importPhysical(int file);
int exportPhysical(PhysicalHandle handle);
CUmemAllocationProp physicalProperties(PhysicalHandle handle);
// The handle of what is mapped at an address. It must be released once more.
PhysicalHandle retainPhysical(Address address);
// The memory lasts for as long as it is mapped.
void releasePhysical(PhysicalHandle handle);

void mapPhysical(AddressRange range, std::size_t offset, PhysicalHandle handle);
// These two take whole mappings. Only the first allows gaps between them.
void unmapPhysical(AddressRange range);
void setMappingAccess(AddressRange range, std::span<const CUmemAccessDesc> grants);
cudaMemAccessFlags mappingAccess(const Context& context, Address address);

struct MappedPlace {
  AddressRange mapping;
  AddressRange reservation;
  CUmemAllocationHandleType handleTypes;
};

std::optional<MappedPlace> findMapping(Address address);

}  // namespace heddle::runtime
