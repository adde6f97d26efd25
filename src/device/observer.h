// What `heddle check` and `heddle profile` see of a program.
//
// An observer is a library that is loaded when its variable is set, and forces the CPU device. It
// hears of the host's calls in program order, on the thread that makes them, and of each warp's
// steps on the worker that runs it. A plain run compiles none of this into its kernels.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "device/device.h"
#include "device/native_work.h"
#include "device/warp_event.h"
#include "ptx/layout.h"

namespace heddle::device {

struct StreamId {
  std::uint64_t number = 0;  // Never used twice.
  int device = 0;
  bool isLegacy = false;
  bool blocking = true;
};

// Valid until Observer::unloading().
struct ModuleView {
  const ptx::Module* ptx = nullptr;
  Address globals = 0;
  Address constants = 0;
};

// The pointers are valid for as long as the module is.
struct LaunchView {
  ModuleView module;
  const ptx::Function* function = nullptr;
  const ptx::KernelResources* resources = nullptr;
  Dim3 grid{};
  Dim3 block{};
  std::uint32_t dynamicSharedBytes = 0;
  void** arguments = nullptr;  // Valid only during the call.
};

// The generic addresses at which a running block's spaces start.
struct BlockView {
  Dim3 index{};
  std::uint64_t number = 0;  // With x changing fastest.
  Address params = 0;
  Address shared = 0;
  Address local = 0;
  std::uint64_t localBytes = 0;        // Of all the threads.
  std::uint32_t threadLocalBytes = 0;  // Of one.
  std::uint64_t hostOffset = 0;        // Added to a device address, it reaches the bytes.
};

// Follows one block after another, all on one worker. Its functions must not throw.
class BlockObserver {
 public:
  virtual ~BlockObserver() = default;
  virtual void begin(const BlockView& /*block*/) {}
  virtual void observe(WarpEvent& event) = 0;
  virtual void end() {}  // Not called after a fault.

  // Under the general schedule a block runs in turns, between which the worker may run others. The
  // first turn follows begin(). A turn that ends with `finished` false was spent waiting.
  virtual void resume() {}
  // Returns false to stop the launch as deadlocked.
  virtual bool pause(bool /*finished*/) { return true; }
  // All the block's threads wait for each other, and the launch is about to fail.
  virtual void deadlocked() {}
};

class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;
  // Called on each worker that takes part, perhaps at once and perhaps several times. All that it
  // returned is destroyed before end().
  virtual std::unique_ptr<BlockObserver> watchBlocks() = 0;
  // Called exactly once, even if no block ran.
  virtual void end() = 0;
};

// Functions may be called from many threads at once. None is called after exiting().
class Observer {
 public:
  virtual ~Observer() = default;

  [[nodiscard]] virtual Watch watch() const = 0;
  // Unless it is 0, it shuffles the order of blocks and warps.
  [[nodiscard]] virtual std::uint64_t scheduleSeed() const { return 0; }

  // Memory as the program sees it. Module variables are left out.
  virtual void allocated(Address /*base*/, std::size_t /*bytes*/, MemoryKind /*kind*/) {}
  // Device memory that may have been written through another address, or by another process.
  virtual void mapped(Address base, std::size_t bytes) {
    allocated(base, bytes, MemoryKind::Device);
  }
  virtual void freed(Address /*base*/) {}
  // Memory as the device hands it out, to those allocations and to the runtime's own.
  virtual void reserved(Address /*base*/, std::size_t /*bytes*/) {}
  virtual void released(Address /*base*/, std::size_t /*bytes*/) {}
  virtual void loaded(const ModuleView& /*module*/) {}
  virtual void unloading(const ModuleView& /*module*/) {}

  // Work that is about to be queued. For a copy or a fill, a function that is returned runs just
  // before it. The next two return what is to be queued in place of their argument.
  virtual std::shared_ptr<LaunchObserver> launching(const LaunchView& launch, StreamId stream) = 0;
  virtual std::function<void()> copying(const Copy& copy, StreamId stream) = 0;
  virtual std::function<void()> filling(const Fill& fill, StreamId stream) = 0;
  virtual HostFunction calling(HostFunction function, StreamId /*stream*/) { return function; }
  virtual std::shared_ptr<const NativeWork> running(std::shared_ptr<const NativeWork> work,
                                                    StreamId stream) = 0;
  virtual void queued() {}  // Follows each of those.
  // Managed memory, to a device or else to the host.
  virtual void prefetching(Address /*base*/, std::size_t /*bytes*/, bool /*toDevice*/,
                           StreamId /*stream*/) {}

  virtual void recorded(const Event& event, StreamId stream) = 0;
  virtual void streamWaits(StreamId stream, const Event& event) = 0;
  // The host has waited, or a query has told it that the work is over. So has a Copy with `wait`.
  virtual void awaitedDevice(int device) = 0;
  virtual void awaitedStream(StreamId stream) = 0;
  virtual void awaitedEvent(const Event& event) = 0;
  // Brackets each call that may block.
  virtual void hostWaits(bool /*waiting*/) {}

  // Requests as the program made them, before the runtime judges them. A side of a copy that is
  // all zeros is absent, as a fill's source is.
  virtual void askedToCopy(const cudaMemcpy3DParms& /*copy*/) {}
  virtual void askedToFree(Address /*base*/, bool /*asPinned*/) {}
  // A launch by <<< >>> has no result to look at, so only the last error tells of its failure.
  virtual void launchFailed(const Dim3& /*grid*/, const Dim3& /*block*/,
                            std::size_t /*sharedBytes*/, Error /*error*/) {}
  virtual void askedForLastError() {}
  // Called in a signal handler. Returns true if the access can be tried again.
  virtual bool hostFaulted(Address /*address*/) { return false; }

  // After the program's own destructors. Work may still be running.
  virtual void exiting(int status) = 0;
};

// Exported by an observer's library. `setting` is its variable's value. The result is never
// deleted.
using CreateObserver = Observer* (*)(const char* setting);
inline constexpr const char* kCreateObserverSymbol = "heddleCreateObserver";

// Null in a plain run. HEDDLE_CHECK loads libheddle-check.so, and HEDDLE_PROFILE
// libheddle-profile.so.
Observer* observer();

inline Watch currentWatch() { return observer() != nullptr ? observer()->watch() : Watch::Nothing; }
inline bool isChecking() { return currentWatch() == Watch::Checking; }

// Calls one of the observer's functions, if there is an observer.
template <class Function, class... Arguments>
void tell(Function function, const Arguments&... arguments) {
  if (Observer* active = observer()) (active->*function)(arguments...);
}

}  // namespace heddle::device
