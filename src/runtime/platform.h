// Which devices a program sees, as HEDDLE_DEVICE chooses them.
#pragma once

#include <vector>

#include "runtime/context_stack.h"

namespace heddle::runtime {

// These two find the devices on first use, and fail with cudaErrorNoDevice if there is none.
int deviceCount();
Context& contextAt(int number);

// Asking does not count as cuInit.
int driverVersion();

// Fails unless cuInit or a function of the runtime API has found the devices.
void requireInitialised();

struct KnownDevice {
  const char* kind;
  const device::Device* device;
  int number;  // -1 if programs don't see it.
};

// Every device of the machine, whichever are chosen.
std::vector<KnownDevice> listAllDevices();

}  // namespace heddle::runtime
