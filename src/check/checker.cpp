// `heddle check` inside the program: the observer that turns the host's calls into operations.
//
// Work runs as soon as it is queued, and the host is held until it is over, so a checked run is the
// same every time. Whether two things are ordered is decided by the timeline, never by how they
// happened to run. Only work that seems to wait for the host is left to run beside it.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <functional>
#include <string_view>

#include "check/frees.h"
#include "check/host_faults.h"
#include "check/launches.h"
#include "check/refused_launches.h"
#include "check/transfers.h"
#include "check/wording.h"

namespace heddle::check {
namespace {

using device::Dim3;
using device::MemoryKind;
using device::StreamId;
using namespace std::chrono_literals;
using Lock = std::lock_guard<FairLock>;

constexpr auto kPatience = 250ms;

thread_local bool isInHostFunction = false;

// "float" for "float const*".
std::string pointeeOf(std::string type) {
  if (!type.ends_with('*')) return "";
  type.pop_back();
  for (const std::string_view qualifier : {" volatile", " const"}) {
    if (type.ends_with(qualifier)) type.resize(type.size() - qualifier.size());
  }
  return type == "void" ? "" : type;
}

// Shows the checker each region of a library's routine.
class CheckedHost final : public device::NativeHost {
 public:
  CheckedHost(State& state, const std::shared_ptr<Operation>& operation, NativeHost& host)
      : state_(state), operation_(operation), host_(host) {}

  void* reach(const device::NativeRegion& region) override {
    checkRegion(state_, operation_, region);
    return host_.reach(region);
  }
  [[nodiscard]] unsigned workers() const override { return host_.workers(); }

 private:
  State& state_;
  const std::shared_ptr<Operation>& operation_;
  NativeHost& host_;
};

class Checker final : public device::Observer {
 public:
  explicit Checker(Options options) : state_(std::move(options)) {}

  [[nodiscard]] device::Watch watch() const override { return device::Watch::Checking; }
  [[nodiscard]] std::uint64_t scheduleSeed() const override { return state_.options.schedule; }

  void allocated(Address base, std::size_t bytes, MemoryKind kind) override {
    // In the order of MemoryKind.
    constexpr std::array kHomes = {Home::Registered, Home::Registered, Home::Pinned, Home::Managed,
                                   Home::Device};
    const Lock lock(state_.turn);
    state_.objects.add({.home = kHomes[std::size_t(kind)],
                        .base = base,
                        .bytes = bytes,
                        .made = {HostStack::here()}},
                       kind == MemoryKind::Device ? kNeverWritten : kDefined);
  }

  void mapped(Address base, std::size_t bytes) override {
    reserved(base, bytes);
    const Lock lock(state_.turn);
    state_.objects.add(
        {.home = Home::Device, .base = base, .bytes = bytes, .made = {HostStack::here()}},
        kDefined);
  }

  void freed(Address base) override {
    const Lock lock(state_.turn);
    Object* object = state_.objects.at(base);
    if (object == nullptr) return;
    state_.guard.forget(*object);
    state_.objects.free(*object, {HostStack::here()}, state_.timeline.nextNumber());
    if (object->home == Home::Registered) state_.objects.remove(base, object->bytes);
    tidy();
  }

  void reserved(Address base, std::size_t bytes) override {
    const Lock lock(state_.turn);
    state_.objects.remove(base, bytes);
    state_.objects.reserve(base, bytes);
  }

  void released(Address base, std::size_t bytes) override {
    const Lock lock(state_.turn);
    state_.objects.release(base);
    // Variables and the kernels' heap go with the memory that holds them.
    const auto& all = state_.objects.all();
    for (auto each = all.lower_bound(base); each != all.end() && each->first < base + bytes;
         ++each) {
      if (each->second->isFreed()) continue;
      state_.guard.forget(*each->second);
      state_.objects.free(*each->second, {HostStack::here()}, 0);
    }
  }

  void loaded(const device::ModuleView& module) override {
    const Lock lock(state_.turn);
    for (const ptx::Variable& variable : module.ptx->variables) {
      const bool isConstant = variable.space == ptx::Space::Const;
      if (variable.external || (!isConstant && variable.space != ptx::Space::Global)) continue;
      const Home global = variable.managed ? Home::ManagedVariable : Home::Variable;
      state_.objects.add({isConstant ? Home::Constant : global,
                          (isConstant ? module.constants : module.globals) + variable.offset,
                          variable.bytes, variableName(variable.name)},
                         kDefined);
    }
  }

  // Findings are keyed by addresses in a kernel's facts, so those are kept.
  void unloading(const device::ModuleView& module) override {
    const Lock lock(state_.turn);
    for (const ptx::Function& function : module.ptx->functions) {
      if (auto entry = kernels_.extract(&function))
        unloadedKernels_.push_back(std::move(entry.mapped()));
    }
  }

  std::shared_ptr<device::LaunchObserver> launching(const device::LaunchView& launch,
                                                    StreamId stream) override {
    const Lock lock(state_.turn);
    std::shared_ptr<const KernelFacts>& kernel = kernels_[launch.function];
    if (!kernel) kernel = std::make_shared<KernelFacts>(*launch.module.ptx, *launch.resources);
    const auto operation = add(
        describeLaunch(kernel->name, launch.grid, launch.block, launch.dynamicSharedBytes), stream);
    operation->kernel = kernel;
    operation->grid = launch.grid;
    operation->block = launch.block;
    learnElementTypes(launch, *kernel);
    return checkLaunch(state_, operation, launch);
  }

  std::function<void()> copying(const device::Copy& copy, StreamId stream) override {
    return runInOrder("a copy", stream,
                      [this, copy](const auto& operation) { checkCopy(state_, operation, copy); });
  }

  std::function<void()> filling(const device::Fill& fill, StreamId stream) override {
    return runInOrder("a memset", stream,
                      [this, fill](const auto& operation) { checkFill(state_, operation, fill); });
  }

  device::HostFunction calling(device::HostFunction function, StreamId stream) override {
    const Lock lock(state_.turn);
    return [this, operation = add("a host function", stream),
            function = std::move(function)](device::Error error) {
      {
        const Lock lock(state_.turn);
        ++state_.hostFunctions;
        state_.workHasWaited = true;
        state_.progress.notify_all();
      }
      // The function may tell the host's other threads, which counts as their having waited.
      await([&] { state_.timeline.await(operation->clock); });
      isInHostFunction = true;
      function(error);
      isInHostFunction = false;
      const Lock lock(state_.turn);
      --state_.hostFunctions;
      state_.finish(*operation);
    };
  }

  // After a fault the work never runs, so it is over when the device lets go of it.
  std::shared_ptr<const device::NativeWork> running(std::shared_ptr<const device::NativeWork> work,
                                                    StreamId stream) override {
    const Lock lock(state_.turn);
    const auto operation = add(work->name, stream);
    const auto finish = [this, operation] {
      const Lock lock(state_.turn);
      if (!operation->finished) state_.finish(*operation);
    };
    const auto run = [this, operation, work, finish](device::NativeHost& host) {
      const Lock lock(state_.turn);
      state_.timeline.beginTurn(operation);
      CheckedHost checked(state_, operation, host);
      work->onCpu(checked);
      finish();
    };
    return {new device::NativeWork{work->name, work->flops, run},
            [finish](const device::NativeWork* wrapper) {
              finish();
              delete wrapper;
            }};
  }

  void queued() override {
    if (isInHostFunction) return;
    std::unique_lock lock(state_.turn);
    const auto isIdle = [&] { return state_.timeline.isIdle(); };
    if (!isLeftRunning_) {
      state_.progress.wait(lock, [&] { return isIdle() || state_.workHasWaited; });
      state_.progress.wait_for(lock, kPatience, isIdle);
    }
    isLeftRunning_ = !isIdle();
    if (!isLeftRunning_) state_.workHasWaited = false;
  }

  void recorded(const device::Event& event, StreamId stream) override {
    const Lock lock(state_.turn);
    state_.timeline.record(event, stream);
  }

  void streamWaits(StreamId stream, const device::Event& event) override {
    const Lock lock(state_.turn);
    state_.timeline.makeWait(stream, event);
  }

  void awaitedDevice(int device) override {
    await([&] { state_.timeline.awaitDevice(device); });
  }
  void awaitedStream(StreamId stream) override {
    await([&] { state_.timeline.awaitStream(stream); });
  }
  void awaitedEvent(const device::Event& event) override {
    await([&] { state_.timeline.awaitEvent(event); });
  }
  void hostWaits(bool waiting) override { state_.hostThreadsWaiting += waiting ? 1 : -1; }

  void askedToCopy(const cudaMemcpy3DParms& copy) override {
    const Lock lock(state_.turn);
    checkCopyRequest(state_, copy);
  }

  void askedToFree(Address base, bool asPinned) override {
    const Lock lock(state_.turn);
    checkFree(state_, base, asPinned);
  }

  void launchFailed(const Dim3& grid, const Dim3& block, std::size_t sharedBytes,
                    device::Error error) override {
    const Lock lock(state_.turn);
    refusals_.add(grid, block, sharedBytes, error);
  }

  void askedForLastError() override {
    const Lock lock(state_.turn);
    refusals_.forgive();
  }

  bool hostFaulted(Address address) override {
    const Lock lock(state_.turn);
    return checkHostFault(state_, address);
  }

  void exiting(int status) override {
    const Lock lock(state_.turn);
    refusals_.report(state_);
    // A program that gives up on an error need not tidy up first, and after a fault it can't.
    if (status == 0 && state_.unendedBlocks == 0) reportLeaks(state_);
    if (state_.reporter.finish() && status == 0 && state_.options.folder.empty()) {
      std::fflush(nullptr);
      _exit(EXIT_FAILURE);
    }
  }

 private:
  std::shared_ptr<Operation> add(std::string name, StreamId stream) {
    if (state_.timeline.isIdle()) isLeftRunning_ = state_.workHasWaited = false;
    return state_.timeline.add(std::move(name), stream, HostStack::here());
  }

  template <class Check>
  std::function<void()> runInOrder(const char* name, StreamId stream, Check check) {
    const Lock lock(state_.turn);
    const bool isNext = state_.timeline.isIdle();
    auto run = [this, check, operation = add(name, stream)] {
      const Lock lock(state_.turn);
      state_.timeline.beginTurn(operation);
      check(operation);
      state_.finish(*operation);
    };
    if (!isNext) return run;
    run();
    return nullptr;
  }

  template <class Await>
  void await(Await advance) {
    const Lock lock(state_.turn);
    advance();
    state_.guard.liftAwaited();
    tidy();
  }

  void tidy() {
    if (state_.timeline.isIdle()) state_.objects.tidy();
  }

  void learnElementTypes(const device::LaunchView& launch, const KernelFacts& kernel) {
    if (kernel.parameterTypes.size() != launch.function->parameterCount) return;
    for (std::size_t i = 0; i < kernel.parameterTypes.size(); ++i) {
      std::string type = pointeeOf(kernel.parameterTypes[i]);
      if (type.empty()) continue;
      Address address = 0;
      std::memcpy(&address, launch.arguments[i], sizeof address);
      if (Object* object = state_.objects.at(address)) object->elementType = std::move(type);
    }
  }

  State state_;
  std::map<const ptx::Function*, std::shared_ptr<const KernelFacts>> kernels_;
  std::vector<std::shared_ptr<const KernelFacts>> unloadedKernels_;
  RefusedLaunches refusals_;
  bool isLeftRunning_ = false;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] device::Observer* heddleCreateObserver(
    const char* setting) {
  try {
    return new Checker(Options::ofThisProcess(setting));
  } catch (const std::exception& error) {
    device::report(
        fmt::format("HEDDLE_CHECK takes 1 or the options of `heddle check`: {}", error.what()));
    _exit(EXIT_FAILURE);
  }
}

}  // namespace heddle::check
