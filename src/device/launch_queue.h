// How kernels launch kernels: the contract between the device runtime (src/devicelib), the
// compiler's pass (src/compiler/device_launches.cpp) and the host (src/runtime/child_grids.cpp).
//
// A kernel that uses the device runtime gets a hidden last parameter: a Queue in pinned memory,
// which is its grid's alone. A launch appends a Request there, and the host issues it later.
//
// It is a stored format, since a program's PTX holds the device runtime. A new layout needs a new
// name in kernel_table.h, and the host must go on serving this one.
#pragma once

#include <driver_types.h>

namespace heddle::device::children {

struct KernelFacts {
  cudaFuncAttributes attributes;
  int residentBlocks[32];  // By the block's warps less one, with no dynamic shared memory.
};

struct Request {
  unsigned kernel;  // Written last, so 0 means that the rest is still to come.
  unsigned isTail;
  unsigned grid[3];
  unsigned block[3];
  unsigned sharedBytes;
  const char* arguments;
};

inline constexpr int kAttributeCount = 256;
inline constexpr int kNoAttribute = -0x7fffffff;
inline constexpr int kLimitCount = 7;
inline constexpr unsigned long long kNoLimit = ~0ULL;
// More threads than a GPU runs at once, so a thread's entry outlives it.
inline constexpr unsigned kErrorEntries = 1 << 19;

// What kernels change, which is zero when a grid starts.
struct Progress {
  // These count what was refused too.
  unsigned long long argumentBytes;
  unsigned long long requests;
  unsigned long long tailRequests;
  unsigned waits;        // Calls of cudaDeviceSynchronize.
  unsigned waitsServed;  // The host raises it to let them return.
};

struct Queue {
  Progress progress;
  Request* requests;
  unsigned long long requestCapacity;
  char* arguments;
  unsigned long long argumentCapacity;
  // Each thread's last error, in the low 16 bits. The rest tells the thread and `serial` apart.
  unsigned long long* errors;
  unsigned long long serial;
  const KernelFacts* kernels;
  unsigned long long kernelCount;
  unsigned long long limits[kLimitCount];
  int attributes[kAttributeCount];
  int device;
  int deviceCount;
  cudaFuncCache cacheConfig;
};

}  // namespace heddle::device::children
