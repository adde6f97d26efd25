// Which devices a program sees, as HEDDLE_DEVICE chooses them, and which one each thread uses.
#pragma once

#include <vector>

#include "runtime/context.h"

namespace heddle::runtime {

// All of these find the devices on first use, and fail with cudaErrorNoDevice if there is none.
int deviceCount();
Context& contextAt(int number);
Context& currentContext();
void setCurrentDevice(int number);

struct KnownDevice {
  const char* kind;
  const device::Device* device;
  int number;  // -1 if programs don't see it.
};

// Every device of the machine, whichever are chosen.
std::vector<KnownDevice> listAllDevices();

}  // namespace heddle::runtime
