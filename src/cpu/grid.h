// One launch of a kernel, as its running blocks see it: how a block is set up, the services that it
// can call, and how its faults become errors and messages.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "codegen/abi.h"
#include "cpu/guard.h"
#include "cpu/module.h"
#include "cpu/worker.h"

namespace heddle::cpu {

class CooperativeBlock;
class Grid;

struct Block : codegen::BlockContext {
  Grid* grid;
  CooperativeBlock* cooperative = nullptr;
  double sleepOwedNanoseconds;
  std::unique_ptr<device::BlockObserver> observer;  // Null in a plain run.
  device::WarpEvent warpEvent;

  // Blocks are numbered with x changing fastest.
  void moveTo(std::uint64_t number);
  [[nodiscard]] std::uint64_t number() const;
};

class Grid {
 public:
  // Copies the arguments, and compiles the kernel if need be. See code().error.
  explicit Grid(const device::Launch& launch);
  ~Grid();

  [[nodiscard]] Context& context() const { return kernel_.module().context(); }
  [[nodiscard]] Variant& variant() const { return *variant_; }
  [[nodiscard]] const Code& code() const { return *code_; }
  [[nodiscard]] std::uint64_t blockCount() const;
  [[nodiscard]] std::uint32_t blockThreads() const;
  [[nodiscard]] bool isCooperative() const { return workspace_.has_value(); }
  // Whether a thread has read the clock or slept, so that its time says nothing of the next launch.
  [[nodiscard]] bool usedTime() const { return usedTime_.load(std::memory_order_relaxed); }

  // Gives `block` the worker's memory number `index`. On failure, sets the sticky error.
  bool prepare(Block& block, Worker& worker, std::size_t index);

  // Calls `function`, which runs `block`. Returns false, with the sticky error set, after a fault.
  template <class Function>
  bool run(Block& block, Worker& worker, Function function) {
    const std::optional<Crash> crash =
        runGuarded({worker.stackTop(), code_->info.flushesDenormals != 0}, function);
    if (crash && crash->signal != 0) reportCrash(block, *crash);
    return !crash;
  }

  // Tells the block's observer, if it has one, that the block starts.
  void announce(const Block& block) const;
  void reportFault(const Block& block, codegen::Fault fault);
  // Called once, when no block is left.
  void finish();

 private:
  static std::uint64_t serve(codegen::BlockContext* context, codegen::Service service,
                             std::uint64_t a, std::uint64_t b, std::uint64_t c, std::uint64_t d);

  [[nodiscard]] bool mayUse(const HostRanges& ranges) const;
  [[nodiscard]] std::uint64_t translate(std::uint64_t address) const;
  [[nodiscard]] const char* textAt(std::uint64_t address) const;
  int print(const Block& block, std::uint64_t format, std::uint64_t arguments);
  std::uint64_t readCycles();
  void sleep(Block& block, std::uint64_t nanoseconds);
  void reportAssertion(const Block& block, std::uint64_t condition, std::uint64_t file,
                       std::uint64_t function, std::uint64_t lineAndThread);
  void reportCrash(const Block& block, const Crash& crash);
  void fail(const Block& block, device::Error error, std::string_view deed);

  Kernel& kernel_;
  const std::uint32_t id_;
  const device::Dim3 gridDim_;
  const device::Dim3 blockDim_;
  const std::uint32_t dynamicSharedBytes_;
  std::vector<std::uint8_t> parameters_;
  std::shared_ptr<const HostRanges> hostRanges_;  // Null unless the kernel may use one.
  const std::vector<device::ForeignMemory> foreign_;
  std::optional<std::uint64_t> workspace_;  // See codegen::BlockContext::gridWorkspace.
  Variant* variant_ = nullptr;
  const Code* code_ = nullptr;
  std::atomic<bool> usedTime_ = false;
  std::atomic<std::uint64_t> lastCycleRead_ = 0;
  LaunchOutput output_;
  std::shared_ptr<device::LaunchObserver> observer_;
};

}  // namespace heddle::cpu
