// Runs generated code on any thread, the program's own included, and survives its faults.
//
// The code gets its own stack and the default floating-point modes. A fault's signal jumps back out
// of it, without running destructors. Signals that are not a kernel's go to the handlers that were
// there before, since the device lives in someone else's process.
#pragma once

#include <cstdint>
#include <optional>

namespace heddle::cpu {

struct Crash {
  int signal = 0;  // 0 after abandonGuarded().
  // As the kernel saw it. The processor reports none for an address that no process could have.
  std::optional<std::uint64_t> address;
};

struct Environment {
  void* stackTop = nullptr;
  bool flushDenormals = false;
};

// Also makes the host's access to device memory explain itself before the process dies.
void installFaultHandlers();

std::optional<Crash> runGuarded(Environment environment, void (*function)(void*), void* argument);

template <class Function>
std::optional<Crash> runGuarded(Environment environment, Function& function) {
  return runGuarded(environment, [](void* self) { (*static_cast<Function*>(self))(); }, &function);
}

// Leaves the function that runGuarded is running on this thread.
[[noreturn]] void abandonGuarded();

// Lets this thread receive only the signals of its own faults.
void blockProcessSignals();

}  // namespace heddle::cpu
