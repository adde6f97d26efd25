// Finds the devices. Each back end is asked only if the choice needs it, so HEDDLE_DEVICE=cpu never
// opens NVIDIA's driver, and a run on a GPU never sets up the CPU device.

#include "runtime/platform.h"

#include <cstdlib>
#include <deque>
#include <string>

#include "cpu/cpu_device.h"
#include "device/observer.h"
#include "gpu/gpu_device.h"
#include "runtime/tables.h"

namespace heddle::runtime {
namespace {

struct Cpu {
  std::unique_ptr<device::Device> device = cpu::createDevice();
};

struct Gpus {
  gpu::Discovery found = gpu::findDevices();
};

class Platform {
 public:
  Platform() {
    const char* variable = std::getenv("HEDDLE_DEVICE");
    const std::string choice = variable != nullptr && *variable != '\0' ? variable : "auto";
    if (choice == "cpu" || device::observer() != nullptr) {
      addCpu();
    } else if (choice == "gpu") {
      const gpu::Discovery& found = addGpus();
      if (contexts.empty()) device::report("HEDDLE_DEVICE is gpu, but " + found.problem);
    } else if (choice == "auto") {
      const gpu::Discovery& found = addGpus();
      if (!contexts.empty()) return;
      if (found.hardwarePresent) device::report("using the CPU, because " + found.problem);
      addCpu();
    } else {
      device::report("HEDDLE_DEVICE is '" + choice + "', but must be auto, cpu or gpu");
    }
  }

  std::deque<Context> contexts;

 private:
  void add(device::Device& device) { contexts.emplace_back(device, contexts.size()); }

  void addCpu() { add(*immortal<Cpu>().device); }

  const gpu::Discovery& addGpus() {
    const gpu::Discovery& found = immortal<Gpus>().found;
    for (const auto& device : found.devices) add(*device);
    return found;
  }
};

std::atomic<bool> initialised = false;

}  // namespace

int deviceCount() {
  const std::size_t count = immortal<Platform>().contexts.size();
  require(count > 0, cudaErrorNoDevice);
  if (!initialised) initialised = true;
  return static_cast<int>(count);
}

Context& contextAt(int number) {
  require(number < deviceCount() && number >= 0, cudaErrorInvalidDevice);
  return immortal<Platform>().contexts[number];
}

int driverVersion() {
  const auto& contexts = immortal<Platform>().contexts;
  require(!contexts.empty(), cudaErrorNoDevice);
  return contexts.front().device().identity().driverVersion;
}

void requireInitialised() { require(initialised, cudaErrorInitializationError); }

std::vector<KnownDevice> listAllDevices() {
  std::vector<KnownDevice> known = {{"cpu", immortal<Cpu>().device.get(), -1}};
  for (const auto& device : immortal<Gpus>().found.devices) {
    known.push_back({"gpu", device.get(), -1});
  }
  for (const Context& context : immortal<Platform>().contexts) {
    for (KnownDevice& entry : known) {
      if (entry.device == &context.device()) entry.number = context.number();
    }
  }
  return known;
}

}  // namespace heddle::runtime
