// Shows on a terminal how far a long run has come.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string_view>

namespace heddle::profile {

// The note is written after the cursor, which stays where the program left it, and is rubbed out
// before the program goes on.
class Progress {
 public:
  Progress();

  void update(std::string_view kernel, std::uint64_t launch, std::uint64_t finishedBlocks,
              std::uint64_t blocks);
  void clear();

  // Grows for as long as kernels are getting anywhere.
  [[nodiscard]] std::uint64_t updates() const { return updates_; }

 private:
  using Clock = std::chrono::steady_clock;

  const bool onTerminal_;
  std::atomic<std::uint64_t> updates_ = 0;
  std::mutex mutex_;
  Clock::time_point next_;
  bool showing_ = false;
};

}  // namespace heddle::profile
