// The host's end of the queue in which a grid leaves the launches that it makes. See
// device/launch_queue.h.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "device/launch_queue.h"
#include "runtime/context.h"

namespace heddle::runtime {

class ChildQueue {
 public:
  // A grid may leave this many launches even if the program's limit is lower. They all wait for it
  // to end, whereas a GPU would have run some of them by then.
  static constexpr std::size_t kLeastCapacity = 1 << 17;

  ChildQueue(Context& context, std::size_t capacity, std::size_t kernelCount);
  ChildQueue(const ChildQueue&) = delete;
  ChildQueue& operator=(const ChildQueue&) = delete;
  ~ChildQueue();

  [[nodiscard]] device::Address address() const { return address_; }
  [[nodiscard]] std::size_t capacity() const { return queue_->requestCapacity; }

  // Brings what kernels can ask about up to date.
  void describe(std::span<const device::children::KernelFacts> kernels);
  // Empties it for a new grid.
  void clear();

  // These may be called while the grid runs. The requests are those made since the last call.
  std::vector<device::children::Request> takeRequests();
  [[nodiscard]] unsigned waits() const;
  void endWaits(unsigned count);

  [[nodiscard]] bool hasRefused() const;
  // Whether that many bytes of arguments lie in the queue, as they do unless a kernel is wrong.
  [[nodiscard]] bool holds(const char* arguments, std::size_t bytes) const;

 private:
  [[nodiscard]] std::size_t requestCount() const;

  Context& context_;
  std::size_t bytes_ = 0;
  device::Address address_ = 0;
  device::children::Queue* queue_ = nullptr;
  std::size_t taken_ = 0;
};

}  // namespace heddle::runtime
