// Lists every device of this machine, whichever HEDDLE_DEVICE selects, for `heddle devices`.
#pragma once

#include <driver_types.h>

struct HeddleDeviceEntry {
  const char* kind;  // "cpu" or "gpu": the value of HEDDLE_DEVICE that selects it.
  int number;        // What a program would pass to cudaSetDevice, or -1 if it is not selected.
  cudaDeviceProp properties;
};

// Returns cudaErrorInvalidDevice once `index` is past the last device. The CPU comes first.
__HEDDLE_API cudaError_t heddleDescribeDevice(int index, HeddleDeviceEntry* entry);
