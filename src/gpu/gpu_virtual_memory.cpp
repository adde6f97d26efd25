// Each method is the driver's function of the same purpose. None of those needs a context.

#include "gpu/gpu_virtual_memory.h"

#include <cstdint>

namespace heddle::gpu {
namespace {

using device::Address;
using device::Error;

class GpuMemory final : public device::PhysicalMemory {
 public:
  GpuMemory(PhysicalHandle handle, std::size_t bytes) : handle_(handle), bytes_(bytes) {}
  ~GpuMemory() override { driver.cuMemRelease(handle_); }

  [[nodiscard]] PhysicalHandle handle() const { return handle_; }
  [[nodiscard]] std::size_t bytes() const override { return bytes_; }

  Error exportFile(int& file) override {
    return driver.cuMemExportToShareableHandle(&file, handle_, cudaMemHandleTypePosixFileDescriptor,
                                               0);
  }

 private:
  PhysicalHandle handle_;
  std::size_t bytes_;
};

class GpuVirtualMemory final : public device::VirtualMemory {
 public:
  explicit GpuVirtualMemory(CUdevice device) : location_{cudaMemLocationTypeDevice, device} {}

  Error reserve(std::size_t bytes, std::size_t alignment, Address wanted,
                Address& address) override {
    return driver.cuMemAddressReserve(&address, bytes, alignment, wanted, 0);
  }

  Error unreserve(Address address, std::size_t bytes) override {
    return driver.cuMemAddressFree(address, bytes);
  }

  Error create(const device::PhysicalOptions& options,
               std::unique_ptr<device::PhysicalMemory>& memory) override {
    const PhysicalProperties properties = {.type = cudaMemAllocationTypePinned,
                                           .handleTypes = options.shareable
                                                              ? cudaMemHandleTypePosixFileDescriptor
                                                              : cudaMemHandleTypeNone,
                                           .location = location_,
                                           .compressible = options.compressible,
                                           .forRdma = options.forRdma};
    PhysicalHandle handle = 0;
    const Error error = driver.cuMemCreate(&handle, options.bytes, &properties, 0);
    if (error == cudaSuccess) memory = std::make_unique<GpuMemory>(handle, options.bytes);
    return error;
  }

  Error importFile(int file, std::unique_ptr<device::PhysicalMemory>& memory) override {
    PhysicalHandle handle = 0;
    const Error error = driver.cuMemImportFromShareableHandle(&handle, std::intptr_t{file},
                                                              cudaMemHandleTypePosixFileDescriptor);
    if (error == cudaSuccess) memory = std::make_unique<GpuMemory>(handle, 0);
    return error;
  }

  Error map(Address address, std::size_t bytes, device::PhysicalMemory& memory) override {
    return driver.cuMemMap(address, bytes, 0, static_cast<GpuMemory&>(memory).handle(), 0);
  }

  Error unmap(Address address, std::size_t bytes) override {
    return driver.cuMemUnmap(address, bytes);
  }

  Error setAccess(Address address, std::size_t bytes, cudaMemAccessFlags access,
                  cudaMemAccessFlags /*widest*/) override {
    const cudaMemAccessDesc grant = {location_, access};
    return driver.cuMemSetAccess(address, bytes, &grant, 1);
  }

 private:
  cudaMemLocation location_;
};

}  // namespace

std::unique_ptr<device::VirtualMemory> createVirtualMemory(CUdevice device) {
  return std::make_unique<GpuVirtualMemory>(device);
}

}  // namespace heddle::gpu
