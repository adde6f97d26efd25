// Hands PTX to the driver's compiler, which keeps its own cache on disk. The driver places a
// variable marked .attribute(.managed) in managed memory, so its address serves the host too.

#include "gpu/gpu_module.h"

#include <array>
#include <map>
#include <mutex>

namespace heddle::gpu {
namespace {

using device::Error;

class GpuKernel final : public device::Kernel {
 public:
  GpuKernel(PrimaryContext& context, CUfunction function, const std::string& name)
      : context_(context), function_(function), name_(context.keepName(name)) {}

  Error readTraits() {
    Error error = cudaSuccess;
    const auto read = [&](FunctionAttribute attribute) {
      int value = 0;
      if (error == cudaSuccess)
        error = context_.call(driver.cuFuncGetAttribute, &value, attribute, function_);
      return value;
    };
    traits_.staticSharedBytes = read(FunctionAttribute::SharedBytes);
    traits_.constantBytes = read(FunctionAttribute::ConstantBytes);
    traits_.localBytes = read(FunctionAttribute::LocalBytes);
    traits_.maxThreadsPerBlock = read(FunctionAttribute::MaxThreadsPerBlock);
    traits_.registers = read(FunctionAttribute::Registers);
    traits_.ptxTarget = read(FunctionAttribute::PtxVersion);
    traits_.binaryTarget = read(FunctionAttribute::BinaryVersion);
    std::size_t offset = 0;
    std::size_t bytes = 0;
    while (context_.call(driver.cuFuncGetParamInfo, function_, traits_.parameters.size(), &offset,
                         &bytes) == cudaSuccess) {
      traits_.parameters.push_back(
          {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(bytes)});
    }
    return error;
  }

  [[nodiscard]] const device::KernelTraits& traits() const override { return traits_; }

  Error setAttribute(cudaFuncAttribute attribute, int value) override {
    return context_.call(driver.cuFuncSetAttribute, function_, attribute, value);
  }

  Error countResidentBlocks(int blockThreads, std::size_t dynamicSharedBytes,
                            int& blocks) override {
    return context_.call(driver.cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, function_,
                         blockThreads, dynamicSharedBytes);
  }

  Error launch(const device::Launch& launch, CUstream stream) {
    const auto& [gridX, gridY, gridZ] = launch.grid;
    const auto& [blockX, blockY, blockZ] = launch.block;
    context_.noteLaunch(name_);
    if (launch.cooperative) {
      return context_.call(driver.cuLaunchCooperativeKernel, function_, gridX, gridY, gridZ, blockX,
                           blockY, blockZ, launch.dynamicSharedBytes, stream, launch.arguments);
    }
    return context_.call(driver.cuLaunchKernel, function_, gridX, gridY, gridZ, blockX, blockY,
                         blockZ, launch.dynamicSharedBytes, stream, launch.arguments, nullptr);
  }

 private:
  PrimaryContext& context_;
  CUfunction function_;
  const std::string* name_;
  device::KernelTraits traits_;
};

class GpuModule final : public device::Module {
 public:
  GpuModule(PrimaryContext& context, CUmodule module) : context_(context), module_(module) {}
  ~GpuModule() override { context_.call(driver.cuModuleUnload, module_); }

  Error findKernel(const std::string& name, device::Kernel*& kernel) override {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<GpuKernel>& known = kernels_[name];
    if (!known) {
      CUfunction function = nullptr;
      if (const Error error =
              context_.call(driver.cuModuleGetFunction, &function, module_, name.c_str()))
        return error;
      auto found = std::make_unique<GpuKernel>(context_, function, name);
      if (const Error error = found->readTraits()) return error;
      known = std::move(found);
    }
    kernel = known.get();
    return cudaSuccess;
  }

  Error findVariable(const std::string& name, device::Variable& variable) override {
    const Error error = context_.call(driver.cuModuleGetGlobal, &variable.address, &variable.bytes,
                                      module_, name.c_str());
    if (error == cudaErrorInvalidValue) return cudaErrorSymbolNotFound;  // It names a function.
    unsigned managed = 0;
    driver.cuPointerGetAttribute(&managed, PointerAttribute::IsManaged, variable.address);
    variable.managed = managed != 0;
    return error;
  }

 private:
  PrimaryContext& context_;
  CUmodule module_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<GpuKernel>> kernels_;
};

}  // namespace

Error loadModule(PrimaryContext& context, std::string_view ptx,
                 std::unique_ptr<device::Module>& module) {
  const std::string text(ptx);
  std::array<char, 8192> log{};
  std::array options = {JitOption::ErrorLog, JitOption::ErrorLogBytes};
  std::array<void*, 2> values = {log.data(), reinterpret_cast<void*>(log.size() - 1)};
  CUmodule loaded = nullptr;
  const Error error = context.call(driver.cuModuleLoadDataEx, &loaded, text.c_str(), options.size(),
                                   options.data(), values.data());
  if (error == cudaSuccess) {
    module = std::make_unique<GpuModule>(context, loaded);
  } else if (!device::isSticky(error)) {
    const std::string details = log[0] != '\0' ? std::string(":\n") + log.data() : "";
    device::report(std::string("NVIDIA's driver refused the program's PTX (") +
                   device::errorText(error) + ")" + details);
  }
  return error;
}

Error launchKernel(const device::Launch& launch, CUstream stream) {
  return static_cast<GpuKernel*>(launch.kernel)->launch(launch, stream);
}

}  // namespace heddle::gpu
