// Addresses and physical memory as separate things, for cuMemMap and its kin. The runtime keeps the
// books, so every range given here is valid, and is whole granules.
#pragma once

#include <cstddef>
#include <memory>

#include "device/device.h"

namespace heddle::device {

inline constexpr std::size_t kGranuleBytes = 2 << 20;

struct PhysicalOptions {
  std::size_t bytes = 0;
  bool shareable = false;     // With other processes.
  bool compressible = false;  // A hint.
  bool forRdma = false;       // A hint.
};

// Destroyed only once it is mapped nowhere in this process.
class PhysicalMemory {
 public:
  virtual ~PhysicalMemory() = default;
  // 0 if the device can't tell, as for memory that a GPU imported.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
  // The caller owns the descriptor.
  virtual Error exportFile(int& file) = 0;
};

// Addresses and mappings are common to all devices of a class. Only access is for one device.
class VirtualMemory {
 public:
  virtual ~VirtualMemory() = default;
  // `wanted` is a hint.
  virtual Error reserve(std::size_t bytes, std::size_t alignment, Address wanted,
                        Address& address) = 0;
  virtual Error unreserve(Address address, std::size_t bytes) = 0;
  virtual Error create(const PhysicalOptions& options, std::unique_ptr<PhysicalMemory>& memory) = 0;
  virtual Error importFile(int file, std::unique_ptr<PhysicalMemory>& memory) = 0;

  // A new mapping is inaccessible. The other two take exactly one mapping.
  virtual Error map(Address address, std::size_t bytes, PhysicalMemory& memory) = 0;
  virtual Error unmap(Address address, std::size_t bytes) = 0;
  // `widest` is the most that any device may now do there.
  virtual Error setAccess(Address address, std::size_t bytes, cudaMemAccessFlags access,
                          cudaMemAccessFlags widest) = 0;
};

}  // namespace heddle::device
