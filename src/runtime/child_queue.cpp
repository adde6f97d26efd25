// One pinned allocation holds the header and its four arrays, so the host reads them with no copy.

#include "runtime/child_queue.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <tuple>
#include <utility>

#include "runtime/allocations.h"
#include "runtime/platform.h"
#include "runtime/pools.h"

namespace heddle::runtime {

using namespace device::children;

ChildQueue::ChildQueue(Context& context, std::size_t capacity, std::size_t kernelCount)
    : context_(context) {
  constexpr std::size_t kAlignment = 256;
  constexpr std::size_t kArgumentBytesPerLaunch = 128;
  const auto place = [&](std::size_t bytes) {
    return std::exchange(bytes_, bytes_ + (bytes + kAlignment - 1) / kAlignment * kAlignment);
  };
  place(sizeof(Queue));
  const std::size_t kernels = place(kernelCount * sizeof(KernelFacts));
  const std::size_t requests = place(capacity * sizeof(Request));
  const std::size_t errors = place(kErrorEntries * sizeof *queue_->errors);
  const std::size_t arguments = place(capacity * kArgumentBytesPerLaunch);
  address_ = allocateOnDevice(context, MemoryKind::Pinned, bytes_);

  char* start = static_cast<char*>(pointerTo(address_));
  std::fill(start, start + arguments, 0);
  queue_ = reinterpret_cast<Queue*>(start);
  *queue_ = {.requests = reinterpret_cast<Request*>(start + requests),
             .requestCapacity = capacity,
             .arguments = start + arguments,
             .argumentCapacity = bytes_ - arguments,
             .errors = reinterpret_cast<unsigned long long*>(start + errors),
             .kernels = reinterpret_cast<KernelFacts*>(start + kernels),
             .kernelCount = kernelCount,
             .device = context.number(),
             .deviceCount = deviceCount()};
  for (int number = 0; number < kAttributeCount; ++number) {
    queue_->attributes[number] =
        context.device().attribute(static_cast<cudaDeviceAttr>(number)).value_or(kNoAttribute);
  }
}

ChildQueue::~ChildQueue() {
  // A device fails to release only after a fault, and the reset then frees everything.
  std::ignore = context_.device().release(MemoryKind::Pinned, address_, bytes_);
}

void ChildQueue::describe(std::span<const KernelFacts> kernels) {
  std::ranges::copy(kernels, const_cast<KernelFacts*>(queue_->kernels));
  queue_->cacheConfig = context_.cacheConfig();
  for (int limit = 0; limit < kLimitCount; ++limit) {
    std::size_t value = 0;
    const bool known =
        context_.device().getLimit(static_cast<cudaLimit>(limit), value) == cudaSuccess;
    queue_->limits[limit] = known ? value : kNoLimit;
  }
}

std::size_t ChildQueue::requestCount() const {
  return std::min<std::size_t>(std::atomic_ref(queue_->progress.requests).load(), capacity());
}

void ChildQueue::clear() {
  std::fill_n(queue_->requests, requestCount(), Request{});
  taken_ = 0;
  queue_->progress = {};
  ++queue_->serial;
}

std::vector<Request> ChildQueue::takeRequests() {
  const std::size_t end = requestCount();
  std::vector<Request> requests;
  for (; taken_ < end; ++taken_) {
    Request& request = queue_->requests[taken_];
    // Its thread has taken the place, and is about to fill it in, unless the device has stopped.
    while (std::atomic_ref(request.kernel).load() == 0) {
      context_.isReady(context_.device().queryEvent(*createMarker(context_)));
      std::this_thread::yield();
    }
    requests.push_back(request);
  }
  return requests;
}

unsigned ChildQueue::waits() const { return std::atomic_ref(queue_->progress.waits).load(); }

void ChildQueue::endWaits(unsigned count) {
  std::atomic_ref(queue_->progress.waitsServed).store(count);
}

bool ChildQueue::hasRefused() const {
  const Progress& asked = queue_->progress;
  return asked.requests > capacity() || asked.argumentBytes > queue_->argumentCapacity ||
         asked.tailRequests > queue_->limits[cudaLimitDevRuntimePendingLaunchCount];
}

bool ChildQueue::holds(const char* arguments, std::size_t bytes) const {
  const std::size_t offset = addressOf(arguments) - addressOf(queue_->arguments);
  return bytes == 0 ||
         (offset <= queue_->argumentCapacity && bytes <= queue_->argumentCapacity - offset);
}

}  // namespace heddle::runtime
