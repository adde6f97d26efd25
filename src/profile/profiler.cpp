// The observer that HEDDLE_PROFILE loads. It writes the report to that path when the program ends.
//
// The host queues work long before it runs, and streams finish in any order. So each of the host's
// calls becomes a step in one list, and a step is recorded only when it and all before it are over.
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>

#include "profile/recorder.h"

namespace heddle::profile {
namespace {

using device::Address;
using device::MemoryKind;
using device::StreamId;

// How long a finished program's kernels may make no headway before they are given up.
constexpr std::chrono::seconds kPatience{2};

// Notes the regions that a library reaches, on their way to the real host.
class RegionWatcher final : public device::NativeHost {
 public:
  RegionWatcher(device::NativeHost& host, LibraryWork& work) : host_(host), work_(work) {}

  void* reach(const device::NativeRegion& region) override {
    work_.regions.push_back(rangeOf({.address = region.address, .rowPitch = region.pitch},
                                    {region.rowBytes, region.rows}));
    return host_.reach(region);
  }
  [[nodiscard]] unsigned workers() const override { return host_.workers(); }

 private:
  device::NativeHost& host_;
  LibraryWork& work_;
};

class Profiler final : public device::Observer {
 public:
  Profiler(const std::filesystem::path& path, const Gpu& gpu)
      : path_(std::filesystem::absolute(path)), gpu_(gpu), recorder_(gpu) {}

  [[nodiscard]] device::Watch watch() const override { return device::Watch::Counting; }

  void allocated(Address base, std::size_t bytes, MemoryKind kind) override {
    const std::lock_guard lock(mutex_);
    const Range range{base, base + bytes};
    allocatedBytes_ += allocations_[base] = bytes;
    l2Level_ = std::max(l2Level_, samplingLevel(allocatedBytes_));
    if (kind == MemoryKind::Managed) {
      hostUse_.watch(range);
      add([=, this] { recorder_.residency().addManaged(range); });
    } else if (kind != MemoryKind::Device) {
      add([=, this] { recorder_.residency().addPinned(range); });
    }
  }

  void freed(Address base) override {
    const std::lock_guard lock(mutex_);
    if (const auto entry = allocations_.extract(base)) allocatedBytes_ -= entry.mapped();
    if (hostUse_.watches(base)) collectHostUse();
    hostUse_.forget(base);
    add([=, this] { recorder_.residency().remove(base); });
  }

  void loaded(const device::ModuleView& module) override {
    const std::lock_guard lock(mutex_);
    allocatedBytes_ += allocations_[module.globals] = module.ptx->globalBytes;
    l2Level_ = std::max(l2Level_, samplingLevel(allocatedBytes_));
  }

  void unloading(const device::ModuleView& module) override {
    const std::lock_guard lock(mutex_);
    if (const auto entry = allocations_.extract(module.globals)) allocatedBytes_ -= entry.mapped();
    for (const ptx::Function& function : module.ptx->functions) code_.erase(&function);
  }

  std::shared_ptr<device::LaunchObserver> launching(const device::LaunchView& launch,
                                                    StreamId stream) override {
    const std::lock_guard lock(mutex_);
    collectHostUse();
    hostUse_.kernelQueued();
    Step& step = steps_.emplace_back();
    auto counter = std::make_shared<LaunchCounter>(plan(launch), progress_, [&] { finish(step); });
    step.isLaunch = true;
    step.record = [=, this] {
      if (const auto tally = counter->takeTally()) {
        recorder_.addLaunch(counter->plan(), *tally, stream);
      } else {
        recorder_.addUnfinishedLaunch();
      }
    };
    return counter;
  }

  std::shared_ptr<const device::NativeWork> running(std::shared_ptr<const device::NativeWork> work,
                                                    StreamId stream) override {
    const std::lock_guard lock(mutex_);
    collectHostUse();
    hostUse_.kernelQueued();
    Step& step = steps_.emplace_back();
    const auto seen = std::make_shared<LibraryWork>(LibraryWork{work->name, work->flops});
    step.record = [=, this] { recorder_.addLibraryWork(*seen, stream); };
    const auto watched = [=](device::NativeHost& host) {
      RegionWatcher watcher(host, *seen);
      work->onCpu(watcher);
    };
    // The device lets go of the work whether it ran, faulted or was dropped.
    return {new device::NativeWork{work->name, work->flops, watched},
            [&](const device::NativeWork* over) {
              delete over;
              finish(step);
            }};
  }

  std::function<void()> copying(const device::Copy& copy, StreamId stream) override {
    const std::lock_guard lock(mutex_);
    excuse(copy.from, copy.extent);
    excuse(copy.to, copy.extent);
    add([=, this, level = l2Level_] { recorder_.addCopy(copy, stream, level); });
    return {};
  }

  std::function<void()> filling(const device::Fill& fill, StreamId stream) override {
    const std::lock_guard lock(mutex_);
    excuse(fill.to, fill.extent);
    add([=, this, level = l2Level_] { recorder_.addFill(fill, stream, level); });
    return {};
  }

  device::HostFunction calling(device::HostFunction function, StreamId stream) override {
    addToTimeline([=](Timeline& timeline) { timeline.callHost(stream); });
    return function;
  }

  void prefetching(Address base, std::size_t bytes, bool toDevice, StreamId stream) override {
    const std::lock_guard lock(mutex_);
    collectHostUse();
    add([=, this] { recorder_.addPrefetch({base, base + bytes}, toDevice, stream); });
  }

  void recorded(const device::Event& event, StreamId stream) override {
    addToTimeline([=, key = &event](Timeline& timeline) { timeline.record(key, stream); });
  }
  void streamWaits(StreamId stream, const device::Event& event) override {
    addToTimeline([=, key = &event](Timeline& timeline) { timeline.streamWaits(stream, key); });
  }
  void awaitedDevice(int device) override {
    addWait([=](Timeline& timeline) { timeline.awaitDevice(device); });
  }
  void awaitedStream(StreamId stream) override {
    addWait([=](Timeline& timeline) { timeline.awaitStream(stream); });
  }
  void awaitedEvent(const device::Event& event) override {
    addWait([key = &event](Timeline& timeline) { timeline.awaitEvent(key); });
  }

  void exiting(int /*status*/) override {
    std::unique_lock lock(mutex_);
    for (std::uint64_t updates = UINT64_MAX; !steps_.empty() && updates != progress_.updates();) {
      updates = progress_.updates();
      drained_.wait_for(lock, kPatience, [&] { return steps_.empty(); });
    }
    hostUse_.hostHasWaited();
    collectHostUse();
    exited_ = true;
    for (const Step& step : steps_) {
      if (step.isOver) step.record();
      if (!step.isOver && step.isLaunch) recorder_.addUnfinishedLaunch();
    }
    progress_.clear();
    try {
      writeReport(recorder_.finish(), path_);
    } catch (const std::exception& error) {
      device::report(error.what());
    }
  }

 private:
  struct Step {
    std::function<void()> record;
    bool isOver = false;
    bool isLaunch = false;
  };

  // The caller holds the mutex, here and down to excuse().
  LaunchPlan plan(const device::LaunchView& launch) {
    auto& code = code_[launch.function];
    if (!code)
      code = std::make_shared<KernelCode>(readKernel(*launch.module.ptx, *launch.resources));
    const std::uint64_t blocks = std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2];
    BlockNeeds needs{launch.block[0] * launch.block[1] * launch.block[2], code->registers,
                     launch.resources->shared.staticBytes + launch.dynamicSharedBytes};
    // The estimate is not so sure that it should forbid a launch.
    const auto rounded = std::uint32_t(divideUp(needs.warps(), 4) * 4 * kLanes);
    needs.registers =
        std::min(needs.registers, std::uint32_t(gpu_.registersPerSm) / rounded / 8 * 8);
    const Occupancy occupancy = findOccupancy(gpu_, needs);
    return {.code = code,
            .number = ++launches_,
            .grid = launch.grid,
            .block = launch.block,
            .blocks = blocks,
            .needs = needs,
            .occupancy = occupancy,
            .localBytes = launch.resources->localBytes,
            .parameterBytes = launch.function->parameterBytes,
            .constants = launch.module.constants,
            .constantBytes = launch.module.ptx->constantBytes,
            .l1 = L1Model(gpu_, needs, occupancy.blocks, blocks),
            .l2Level = l2Level_};
  }

  void add(std::function<void()> record) {
    steps_.push_back({.record = std::move(record), .isOver = true});
    drain();
  }

  void drain() {
    for (; !exited_ && !steps_.empty() && steps_.front().isOver; steps_.pop_front()) {
      steps_.front().record();
    }
    if (steps_.empty()) drained_.notify_all();
  }

  void collectHostUse() {
    std::vector<Range> used = hostUse_.collect();
    if (!used.empty()) add([this, used = std::move(used)] { recorder_.addHostUse(used); });
  }

  void excuse(const device::Place& place, const device::Extent& extent) {
    if (place.kind != MemoryKind::Managed) return;
    collectHostUse();
    hostUse_.excuse(rangeOf(place, extent));
  }

  void finish(Step& step) {
    const std::lock_guard lock(mutex_);
    step.isOver = true;
    drain();
  }

  void addToTimeline(auto change) {
    const std::lock_guard lock(mutex_);
    add([=, this] { change(recorder_.timeline()); });
  }

  void addWait(auto wait) {
    progress_.clear();
    const std::lock_guard lock(mutex_);
    hostUse_.hostHasWaited();
    add([=, this] { wait(recorder_.timeline()); });
  }

  const std::filesystem::path path_;
  const Gpu gpu_;
  Progress progress_;

  std::mutex mutex_;
  std::condition_variable drained_;
  std::deque<Step> steps_;
  bool exited_ = false;
  Recorder recorder_;
  HostUse hostUse_;
  std::map<const ptx::Function*, std::shared_ptr<const KernelCode>> code_;
  std::map<Address, std::uint64_t> allocations_;
  std::uint64_t allocatedBytes_ = 0;
  unsigned l2Level_ = 0;  // Never falls, since the cache holds only the lines that were followed.
  std::uint64_t launches_ = 0;
};

}  // namespace
}  // namespace heddle::profile

extern "C" [[gnu::visibility("default")]] heddle::device::Observer* heddleCreateObserver(
    const char* setting) {
  using namespace heddle::profile;
  try {
    const char* model = std::getenv(kGpuVariable);
    return new Profiler(setting, loadGpu(model != nullptr && *model != 0 ? model : kDefaultGpu));
  } catch (const std::exception& error) {
    heddle::device::report(error.what());
    return nullptr;
  }
}
