// Work that a library such as cuBLAS does with the host's own code, in stream order.
//
// Host code can't use device addresses, so on the CPU the work declares each region that it needs
// and is given a pointer to it. It declares them as it runs, since a batched routine finds its
// addresses in device memory. On a GPU the work is passed on to NVIDIA's library.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace heddle::device {

// `rows` runs of `rowBytes` bytes, `pitch` bytes apart. It is never empty.
struct NativeRegion {
  const char* name = "";  // The argument that points to it: "A".
  std::uint64_t address = 0;
  std::size_t rowBytes = 0;
  std::size_t rows = 1;
  std::size_t pitch = 0;
  bool read = false;
  bool written = false;
  bool sparse = false;  // Some of its bytes go unused, as in a triangular matrix.
};

// Ends the work that asked for a region where kernels would fault. Only the device catches it.
struct NativeFault {};

class NativeHost {
 public:
  // Where the host finds the region's first byte. Only the thread that runs the work may ask.
  virtual void* reach(const NativeRegion& region) = 0;
  // How many threads the work may keep busy.
  [[nodiscard]] virtual unsigned workers() const = 0;

 protected:
  ~NativeHost() = default;
};

// A graph may run it many times, and long after the call that made it.
struct NativeWork {
  const char* name = "";  // "cublasSgemm". A literal.
  double flops = 0;       // Floating-point operations.
  std::function<void(NativeHost&)> onCpu;
  // Queues it on one of the driver's streams. The device's context is current.
  std::function<cudaError_t(cudaStream_t)> onGpu;
};

}  // namespace heddle::device

// The runtime's side, for the libraries. Neither function changes the thread's last error.

// A null stream is the legacy one.
__HEDDLE_API cudaError_t heddleSubmitNativeWork(heddle::device::NativeWork&& work,
                                                cudaStream_t stream);

// Says whether the current device is a GPU, and if so makes its context current in the driver.
__HEDDLE_API cudaError_t heddleEnterDriver(bool* isGpu);
