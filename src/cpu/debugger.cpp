// The names and layouts are those of "JIT Compilation Interface" in gdb's manual.
#include "cpu/debugger.h"

#include <cstdint>
#include <fstream>
#include <mutex>

namespace heddle::cpu {

struct JitEntry {
  JitEntry* next;
  JitEntry* previous;
  const char* object;
  std::uint64_t bytes;
};

struct JitDescriptor {
  enum Action : std::uint32_t { None, Register, Unregister };  // NOLINT(performance-enum-size)
  std::uint32_t version = 1;
  Action action = None;
  JitEntry* relevant = nullptr;
  JitEntry* first = nullptr;
};

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// misc-use-internal-linkage)
extern "C" {
[[gnu::used]] constinit JitDescriptor __jit_debug_descriptor;
[[gnu::used, gnu::noinline]] void __jit_debug_register_code() { asm volatile("" ::: "memory"); }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage)

namespace {

std::mutex jitMutex;

class ShownObject {
 public:
  explicit ShownObject(std::string object) : object_(std::move(object)) {
    const std::lock_guard lock(jitMutex);
    entry_ = {__jit_debug_descriptor.first, nullptr, object_.data(), object_.size()};
    if (entry_.next != nullptr) entry_.next->previous = &entry_;
    __jit_debug_descriptor.first = &entry_;
    announce(JitDescriptor::Register);
  }
  ShownObject(const ShownObject&) = delete;
  ShownObject& operator=(const ShownObject&) = delete;

  ~ShownObject() {
    const std::lock_guard lock(jitMutex);
    (entry_.previous != nullptr ? entry_.previous->next : __jit_debug_descriptor.first) =
        entry_.next;
    if (entry_.next != nullptr) entry_.next->previous = entry_.previous;
    announce(JitDescriptor::Unregister);
  }

 private:
  void announce(JitDescriptor::Action action) {
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.relevant = &entry_;
    __jit_debug_register_code();
  }

  const std::string object_;
  JitEntry entry_{};
};

}  // namespace

bool isDebuggerAttached() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "TracerPid:") {
  }
  std::string tracer;
  status >> word;
  std::ifstream("/proc/" + word + "/comm") >> tracer;
  return tracer.find("gdb") != std::string::npos || tracer.starts_with("lldb");
}

std::shared_ptr<void> showToDebugger(std::string object) {
  return std::make_shared<ShownObject>(std::move(object));
}

}  // namespace heddle::cpu
