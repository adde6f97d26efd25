// Carries out a plan on the CPU.
#pragma once

#include <cstdint>
#include <memory>

#include "device/native_work.h"
#include "libraries/cufft/shape.h"

namespace heddle::library::fft {

class Transform {
 public:
  static std::unique_ptr<Transform> create(const Shape& shape);

  virtual ~Transform() = default;
  // The addresses are the device's. Any thread may call it.
  virtual void run(device::NativeHost& host, std::uint64_t input, std::uint64_t output,
                   bool inverse) = 0;
};

}  // namespace heddle::library::fft
