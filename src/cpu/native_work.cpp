// A library's code runs unguarded and on threads of its own, where a fault would end the process.
// So each region is first touched as a kernel would touch it. The same pointers fail as in a
// kernel, with the same sticky error and the same explanation.

#include "cpu/native_work.h"

#include <fmt/format.h>

#include <new>
#include <optional>
#include <string_view>
#include <utility>

#include "cpu/guard.h"

namespace heddle::cpu {
namespace {

class NativeOperation final : public Operation, device::NativeHost {
 public:
  NativeOperation(Context& context, std::shared_ptr<const device::NativeWork> work)
      : context_(context), work_(std::move(work)) {}

  [[nodiscard]] Kind kind() const override {
    constexpr double kBriefFlops = 20'000;
    // Work that only moves data gives no measure of itself.
    return work_->flops > 0 && work_->flops <= kBriefFlops ? Kind::Brief : Kind::Lengthy;
  }

  unsigned begin(Worker& worker, unsigned workers) override {
    if (context_.failed()) return 0;
    worker_ = &worker;
    workers_ = workers;
    try {
      work_->onCpu(*this);
    } catch (const device::NativeFault&) {
      return 0;
    } catch (const std::bad_alloc&) {
      fail(cudaErrorLaunchFailure, "ran out of host memory");
    }
    return 0;
  }

 private:
  [[nodiscard]] unsigned workers() const override { return workers_; }

  void* reach(const device::NativeRegion& region) override {
    const auto registered = context_.memory.hostRanges();
    const std::uint64_t last =
        region.address + (region.rows - 1) * region.pitch + region.rowBytes - 1;
    if (registered && registered->reaches(region.address) && registered->reaches(last)) {
      return reinterpret_cast<void*>(region.address);
    }
    if (const auto bad = findUnreachable(region.address, last)) {
      fail(cudaErrorIllegalAddress, fmt::format("used, for its argument {}, {}", region.name,
                                                context_.memory.explain(*bad)));
      throw device::NativeFault();
    }
    return AddressSpace::get().bytesAt(region.address);
  }

  // Gaps between mappings are megabytes wide, so steps of this size can't miss one.
  std::optional<std::uint64_t> findUnreachable(std::uint64_t first, std::uint64_t last) const {
    constexpr std::uint64_t kStepBytes = kHugePageBytes / 2;
    void* stackTop = worker_->stackTop();
    if (stackTop == nullptr) throw std::bad_alloc();
    volatile std::uint64_t address = first;
    auto touchAll = [&] {
      for (;; address = last - address > kStepBytes ? address + kStepBytes : last) {
        [[maybe_unused]] const volatile std::uint8_t byte = *AddressSpace::get().bytesAt(address);
        if (address == last) return;
      }
    };
    if (!runGuarded({stackTop}, touchAll)) return std::nullopt;
    return +address;
  }

  void fail(device::Error error, std::string_view deed) const {
    if (context_.fail(error)) device::report(fmt::format("{} {}", work_->name, deed));
  }

  Context& context_;
  const std::shared_ptr<const device::NativeWork> work_;
  Worker* worker_ = nullptr;
  unsigned workers_ = 1;
};

}  // namespace

std::unique_ptr<Operation> createNativeWork(Context& context,
                                            std::shared_ptr<const device::NativeWork> work) {
  return std::make_unique<NativeOperation>(context, std::move(work));
}

}  // namespace heddle::cpu
