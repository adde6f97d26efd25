// On a GPU, a library's work goes to NVIDIA's library of the same name, opened at run time.
//
// Both export the same symbols. Ours have a version of their own (exports.map), so the loader never
// binds the calls inside NVIDIA's to them.
#pragma once

#include <driver_types.h>

#include <array>
#include <functional>
#include <mutex>
#include <string>

#include "device/native_work.h"

namespace heddle::library {

class NvidiaLibrary {
 public:
  // Every failure has the status `unavailable`. The newest SONAME comes first.
  constexpr NvidiaLibrary(const char* name, std::array<const char*, 2> sonames, int unavailable)
      : name_(name), sonames_(sonames), unavailable_(unavailable) {}

  // Whether the current device is a GPU. If so, the thread may now call NVIDIA's library.
  [[nodiscard]] bool enter() const;

  void* find(const char* symbol);

 private:
  const char* name_;
  std::array<const char*, 2> sonames_;
  int unavailable_;
  std::once_flag opening_;
  void* library_ = nullptr;
};

// NVIDIA's version of one of our own entry points.
#define HEDDLE_NVIDIA(library, function) \
  reinterpret_cast<decltype(&::function)>((library).find(#function))

struct Job {
  const char* name;
  double flops = 0;
  std::function<void(device::NativeHost&)> onCpu;
  std::function<void(cudaStream_t)> onGpu;  // May throw a Failure.
};

// Fails with NVIDIA's status if its library refuses the job, and with `failed` if the runtime does.
void submit(Job job, cudaStream_t stream, int failed);

// Whether host code would fault on it.
bool isDeviceMemory(const void* pointer);

// Answers cublasGetProperty and its like.
int versionPart(int property, std::array<int, 3> version, int invalid);

}  // namespace heddle::library
