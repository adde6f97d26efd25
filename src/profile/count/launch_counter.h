// Gathers the workers' tallies of one launch.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "device/observer.h"
#include "profile/count/progress.h"
#include "profile/count/tally.h"

namespace heddle::profile {

// What is known of a launch before it runs.
struct LaunchPlan {
  std::shared_ptr<const KernelCode> code;
  std::uint64_t number = 0;  // From 1.
  device::Dim3 grid{};
  device::Dim3 block{};
  std::uint64_t blocks = 0;
  BlockNeeds needs;
  Occupancy occupancy;
  std::uint64_t localBytes = 0;  // For each thread.
  std::uint64_t parameterBytes = 0;
  device::Address constants = 0;
  std::uint64_t constantBytes = 0;
  L1Model l1;
  unsigned l2Level = 0;
};

class LaunchCounter final : public device::LaunchObserver {
 public:
  LaunchCounter(LaunchPlan plan, Progress& progress, std::function<void()> ended)
      : plan_(std::move(plan)), progress_(progress), ended_(std::move(ended)) {}

  std::unique_ptr<device::BlockObserver> watchBlocks() override;
  void end() override { ended_(); }

  [[nodiscard]] const LaunchPlan& plan() const { return plan_; }
  void add(Tally&& tally);
  void countBlocks(std::uint64_t blocks);

  // After the end. There is none if the launch was dropped or had a fault.
  std::optional<Tally> takeTally();

 private:
  const LaunchPlan plan_;
  Progress& progress_;
  std::function<void()> ended_;
  std::atomic<std::uint64_t> finishedBlocks_ = 0;
  std::mutex mutex_;
  std::optional<Tally> tally_;
};

}  // namespace heddle::profile
