// Opens NVIDIA's driver, and says why if it can't be used.

#include "gpu/driver.h"

#include <dlfcn.h>

#include "device/device.h"

namespace heddle::gpu {
namespace {

// The first driver that accepts PTX 8.7, which the compiler writes.
constexpr int kOldestDriver = 12080;

std::string versionText(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace

constinit Driver driver;

DriverProblem openDriver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  // That name may lead back to Heddle: see src/libraries/driver.
  if (library == nullptr || dlsym(library, "heddle_cuInit") != nullptr) {
    return {"NVIDIA's driver (libcuda.so.1) is not installed"};
  }

  const char* missing = nullptr;
  const auto find = [&]<class Function>(Function& function, const char* symbol) {
    function = reinterpret_cast<Function>(dlsym(library, symbol));
    if (function == nullptr) missing = symbol;
  };
#define HEDDLE_FIND(name, suffix, ...) find(driver.name, #name suffix);
  HEDDLE_DRIVER_FUNCTIONS(HEDDLE_FIND)
#undef HEDDLE_FIND
  if (driver.cuInit == nullptr || driver.cuDriverGetVersion == nullptr) {
    return {"libcuda.so.1 is not NVIDIA's driver"};
  }

  const cudaError_t error = driver.cuInit(0);
  if (error == cudaErrorNoDevice || error == cudaErrorStubLibrary)
    return {"NVIDIA's driver finds no GPU"};
  if (error != cudaSuccess) {
    return {std::string("NVIDIA's driver failed to start: ") + device::errorText(error), true};
  }
  driver.cuDriverGetVersion(&driver.version);
  if (driver.version < kOldestDriver) {
    return {"NVIDIA's driver supports CUDA " + versionText(driver.version) + ", and Heddle needs " +
                versionText(kOldestDriver) + " or later",
            true};
  }
  if (missing != nullptr) return {std::string("NVIDIA's driver lacks ") + missing, true};
  return {};
}

}  // namespace heddle::gpu
