// Opens NVIDIA's libraries, and queues jobs for either device.

#include "libraries/common/nvidia.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <optional>
#include <utility>

#include "libraries/common/failure.h"

namespace heddle::library {

bool NvidiaLibrary::enter() const {
  bool isGpu = false;
  checkRuntime(heddleEnterDriver(&isGpu), unavailable_);
  return isGpu;
}

void* NvidiaLibrary::find(const char* symbol) {
  std::call_once(opening_, [&] {
    for (const char* soname : sonames_) {
      if (library_ == nullptr && soname != nullptr)
        library_ = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    }
  });
  require(library_ != nullptr, unavailable_,
          "on a GPU this needs NVIDIA's {}, and {} was not found. Install it and add its folder to "
          "LD_LIBRARY_PATH, or run with HEDDLE_DEVICE=cpu",
          name_, sonames_[0]);
  void* function = dlsym(library_, symbol);
  require(function != nullptr, unavailable_, "the installed version of NVIDIA's {} lacks {}", name_,
          symbol);
  return function;
}

void submit(Job job, cudaStream_t stream, int failed) {
  // A GPU's job runs before the runtime returns, unless a graph keeps it for later.
  thread_local std::optional<Failure> refusal;
  refusal.reset();
  auto onGpu = [forward = std::move(job.onGpu)](cudaStream_t driverStream) {
    try {
      forward(driverStream);
      return cudaSuccess;
    } catch (const Failure& failure) {
      refusal = failure;
      return cudaErrorInvalidValue;
    }
  };
  const cudaError_t error =
      heddleSubmitNativeWork({job.name, job.flops, std::move(job.onCpu), std::move(onGpu)}, stream);
  if (refusal) throw Failure(*refusal);
  checkRuntime(error, failed);
}

bool isDeviceMemory(const void* pointer) {
  cudaPointerAttributes attributes{};
  cudaPointerGetAttributes(&attributes, pointer);
  return attributes.type == cudaMemoryTypeDevice;
}

int versionPart(int property, std::array<int, 3> version, int invalid) {
  require(property >= 0 && property < 3, invalid, "{} is not a libraryPropertyType", property);
  return version[property];
}

}  // namespace heddle::library
