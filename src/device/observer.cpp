// Loads the observer that the environment names, and tells it of the program's end.

#include "device/observer.h"

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace heddle::device {
namespace {

struct ObserverLibrary {
  const char* variable;
  const char* file;
};

constexpr auto kLibraries = std::to_array<ObserverLibrary>({
    {"HEDDLE_CHECK", "libheddle-check.so"},
    {"HEDDLE_PROFILE", "libheddle-profile.so"},
});

std::atomic<Observer*> active = nullptr;
pid_t observedProcess = 0;
int exitStatus = 0;

// A run that was meant to be checked must not pass unchecked.
Observer* load(const ObserverLibrary& library, const char* setting) {
  void* handle = dlopen(besideRuntime(library.file).c_str(), RTLD_NOW | RTLD_NODELETE);
  void* create = handle != nullptr ? dlsym(handle, kCreateObserverSymbol) : nullptr;
  if (create == nullptr) {
    report(std::string(library.variable) + " is set, but " + dlerror());
    std::_Exit(EXIT_FAILURE);
  }
  observedProcess = getpid();
  on_exit([](int status, void* /*unused*/) { exitStatus = status; }, nullptr);
  return reinterpret_cast<CreateObserver>(create)(setting);
}

bool start() {
  for (const ObserverLibrary& library : kLibraries) {
    const char* setting = std::getenv(library.variable);
    if (setting == nullptr || *setting == '\0' || std::string_view(setting) == "0") continue;
    active = load(library, setting);
    break;
  }
  return true;
}

// The program depends on this library, so its own destructors have run by now.
[[gnu::destructor]] void finish() {
  Observer* ending = active.exchange(nullptr);
  if (ending != nullptr && getpid() == observedProcess) ending->exiting(exitStatus);
}

}  // namespace

std::string besideRuntime(const char* file) {
  Dl_info info{};
  dladdr(reinterpret_cast<void*>(&besideRuntime), &info);
  std::error_code error;
  return std::filesystem::canonical(info.dli_fname, error).replace_filename(file);
}

Observer* observer() {
  [[maybe_unused]] static const bool started = start();
  return active.load(std::memory_order_relaxed);
}

}  // namespace heddle::device
