// Memory and events that other processes can open. A handle is plain bytes, which the program
// carries across by itself.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "device/device.h"

namespace heddle::device {

using SharedHandle = std::array<char, 64>;

// Opening fails in the process that made the handle.
class Sharing {
 public:
  virtual ~Sharing() = default;
  // `base` starts a device allocation.
  virtual Error shareMemory(Address base, SharedHandle& handle) = 0;
  virtual Error openMemory(const SharedHandle& handle, Address& base, std::size_t& bytes) = 0;
  virtual Error closeMemory(Address base) = 0;
  // Fails unless the event was made with EventOptions::shareable.
  virtual Error shareEvent(Event& event, SharedHandle& handle) = 0;
  virtual Error openEvent(const SharedHandle& handle, std::unique_ptr<Event>& event) = 0;
};

}  // namespace heddle::device
