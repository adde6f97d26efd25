// A loaded PTX module, and its kernels with the code made for them so far.
//
// Code is specialised on the block's shape. A program that tries many shapes would then spend its
// time compiling, so after the first few a kernel shares code among a class of shapes, and only a
// shape that has run for long gets its own.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cpu/context.h"
#include "device/observer.h"
#include "ptx/layout.h"
#include "ptx/module.h"

namespace heddle::cpu {

// One way of launching a kernel, and what its earlier launches took.
struct Variant {
  struct Key {
    device::Dim3 block{};
    bool translateAddresses = false;
    bool hugeGrid = false;
    bool alignedPointers = false;
    std::uint8_t spanLog2 = 0;
    auto operator<=>(const Key&) const = default;
  };

  Key key;
  std::atomic<const Code*> code = nullptr;
  std::atomic<bool> exact = false;

  // These are estimates, so launches that end together may overwrite each other's updates.
  std::atomic<float> nanosecondsPerBlock = 0;    // 0 before the first launch has ended.
  std::atomic<std::uint32_t> shortLaunches = 0;  // In a row, up to the latest.
  std::atomic<Duration> totalTime{};
};

class Module;

class Kernel final : public device::Kernel {
 public:
  Kernel(Module& module, const ptx::Function& function);

  [[nodiscard]] const device::KernelTraits& traits() const override { return traits_; }
  [[nodiscard]] const Module& module() const { return module_; }
  [[nodiscard]] const ptx::Function& function() const { return function_; }
  [[nodiscard]] const ptx::KernelResources& resources() const { return resources_; }
  // As the source spells it, without the parameters.
  [[nodiscard]] std::string displayName() const;

  // Compiles if need be. The variant's code may be a failure, which has then been reported.
  Variant& prepare(const Variant::Key& key);

 private:
  void chooseCode(Variant& variant);
  const Code* obtain(const Variant::Key& key, codegen::ShapeClass shapeClass, bool mayCompile);

  Module& module_;
  const ptx::Function& function_;
  ptx::KernelResources resources_;
  device::KernelTraits traits_;

  std::atomic<Variant*> latest_ = nullptr;
  std::mutex mutex_;
  std::map<Variant::Key, Variant> variants_;
  std::map<std::pair<codegen::ShapeClass, Variant::Key>, std::unique_ptr<Code>> codes_;
  unsigned exactShapes_ = 0;
  const Code* failure_ = nullptr;
};

class Module final : public device::Module {
 public:
  static device::Error load(Context& context, std::string_view text,
                            std::unique_ptr<device::Module>& module);

  Module(Context& context, ptx::Module ptx, const Digest& digest);
  ~Module() override;

  device::Error findKernel(const std::string& name, device::Kernel*& kernel) override;
  device::Error findVariable(const std::string& name, device::Variable& variable) override;

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] const ptx::Module& ptx() const { return ptx_; }
  [[nodiscard]] const Digest& digest() const { return digest_; }
  [[nodiscard]] std::uint64_t globals() const { return globals_; }
  [[nodiscard]] std::uint64_t constants() const { return constants_; }
  [[nodiscard]] device::ModuleView view() const { return {&ptx_, globals_, constants_}; }

 private:
  bool placeVariables();
  bool allocateSegment(Zone zone, std::uint64_t bytes, std::uint64_t& address);

  Context& context_;
  const ptx::Module ptx_;
  const Digest digest_;
  std::vector<std::uint64_t> allocations_;
  std::uint64_t globals_ = 0;
  std::uint64_t constants_ = 0;
  std::mutex mutex_;
  std::map<const ptx::Function*, Kernel> kernels_;
};

}  // namespace heddle::cpu
