// All that the checker knows. Whoever uses it holds `turn`.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "check/host_guard.h"
#include "check/knowledge.h"
#include "check/origins.h"
#include "check/reporter.h"

namespace heddle::check {

// First come, first served, so that a kernel that spins can't starve what it waits for. It is
// recursive because a fault may come while it is held.
class FairLock {
 public:
  void lock() {
    if (owner_.load() != std::this_thread::get_id()) {
      const std::uint32_t ticket = nextTicket_++;
      for (std::uint32_t now = 0; (now = serving_.load()) != ticket;) serving_.wait(now);
      owner_ = std::this_thread::get_id();
    }
    ++depth_;
  }

  void unlock() {
    if (--depth_ > 0) return;
    owner_ = std::thread::id();
    ++serving_;
    serving_.notify_all();
  }

 private:
  std::atomic<std::uint32_t> nextTicket_ = 0;
  std::atomic<std::uint32_t> serving_ = 0;
  std::atomic<std::thread::id> owner_;
  unsigned depth_ = 0;
};

struct State {
  using Clock = std::chrono::steady_clock;

  explicit State(Options chosen) : options(std::move(chosen)) {}

  void finish(Operation& operation) {
    guard.protectAfter(operation);
    timeline.finish(operation);
    reporter.flush();
    ++changes;
    progress.notify_all();
  }

  const Options options;
  FairLock turn;
  std::condition_variable_any progress;
  Reporter reporter{options};
  Places places;
  Timeline timeline;
  Objects objects;
  Origins origins;
  Knowledge knowledge;
  HostGuard guard;

  std::uint64_t changes = 0;   // Counts whatever could end another thread's wait.
  bool workHasWaited = false;  // Since the host last queued any. It may be waiting for the host.
  unsigned hostFunctions = 0;  // That are running.
  std::atomic<int> hostThreadsWaiting = 0;
  std::atomic<std::uint64_t> unendedBlocks = 0;  // A block that faults never ends.
};

}  // namespace heddle::check
