// Streams, events and host functions. The device orders the work; this adds handles and the rules
// about flags.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include "runtime/context_stack.h"
#include "runtime/work.h"

namespace heddle::runtime {

// Every GPU that Heddle runs on has this range. Lower is more urgent.
inline constexpr int kLeastPriority = 0;
inline constexpr int kGreatestPriority = -5;

struct Event {
  Context& context;
  std::unique_ptr<device::Event> native;
  bool timed;
  std::atomic<bool> recorded = false;
  // If its latest record was captured in a graph, the number by which the capture knows it.
  std::atomic<std::uintptr_t> capturedAs = 0;
  Owner owner = currentOwner();

  void record(device::Stream* stream);
};

class Stream {
 public:
  // `native` is null for the legacy default stream.
  Stream(Context& context, std::unique_ptr<device::Stream> native, unsigned flags, int priority);
  ~Stream();

  [[nodiscard]] Context& context() const { return context_; }
  // Fails while a graph is capturing the stream.
  [[nodiscard]] device::Stream* native() const;
  [[nodiscard]] bool isLegacy() const { return native_ == nullptr; }
  [[nodiscard]] Owner owner() const { return owner_; }
  [[nodiscard]] unsigned flags() const { return flags_; }
  [[nodiscard]] std::uint64_t id() const { return id_; }

  // These are hints. They are kept, so that a program reads back what it set.
  cudaStreamAttrValue attribute(cudaStreamAttrID name);
  void setAttribute(cudaStreamAttrID name, const cudaStreamAttrValue& value);

  // Queues the work, or adds it to the graph that is capturing the stream.
  void submit(const Work& work);

  void synchronize();
  bool isIdle();
  void record(cudaEvent_t handle, unsigned flags);
  void waitFor(cudaEvent_t handle, unsigned flags);
  // After a kernel's fault a host function is skipped, while a callback is told the error.
  void addHostFunction(cudaHostFn_t function, void* userData);
  void addCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* userData);

 private:
  cudaStreamAttrValue& storageOf(cudaStreamAttrID name);

  Context& context_;
  Owner owner_ = currentOwner();
  std::unique_ptr<device::Stream> native_;
  unsigned flags_;
  std::uint64_t id_;
  std::mutex mutex_;
  cudaStreamAttrValue priority_{};
  cudaStreamAttrValue syncPolicy_{};
  cudaStreamAttrValue accessWindow_{};
};

cudaStream_t createStream(Context& context, unsigned flags, int priority);
void destroyStream(cudaStream_t handle);

// Takes cudaStreamLegacy and cudaStreamPerThread too, but not the null handle, whose meaning
// depends on how the caller was compiled. Fails if the stream's device can't be used.
std::shared_ptr<Stream> findStream(cudaStream_t handle);

cudaEvent_t createEvent(Context& context, unsigned flags);
cudaEvent_t adoptEvent(Context& context, std::unique_ptr<device::Event> native, bool timed);
std::shared_ptr<Event> findEvent(cudaEvent_t handle);
// An untimed event for the runtime's own use.
std::unique_ptr<device::Event> createMarker(Context& context);
void destroyEvent(cudaEvent_t handle);
void synchronizeEvent(cudaEvent_t handle);
bool isEventComplete(cudaEvent_t handle);
// Returns false while either event is pending.
bool measureElapsed(cudaEvent_t start, cudaEvent_t end, float& milliseconds);

// Those of one context, or of all.
void destroyStreamsAndEvents(Context& context, std::optional<Owner> owner = {});

}  // namespace heddle::runtime
