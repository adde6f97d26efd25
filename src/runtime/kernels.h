// Launching kernels, their attributes, and occupancy.
#pragma once

#include <cstddef>

#include "runtime/streams.h"

namespace heddle::runtime {

struct LaunchShape {
  dim3 grid;
  dim3 block;
  std::size_t sharedBytes;
  bool cooperative = false;
};

void launch(const void* stub, const LaunchShape& shape, void** arguments, Stream& stream);
// Fails by name for an attribute that is neither supported nor a mere hint.
LaunchShape shapeOf(const cudaLaunchConfig_t& config);

// kernel<<<shape, stream>>>(arguments) pushes the configuration, evaluates the arguments, which may
// launch kernels themselves, and calls the host stub, which pops it.
struct CallConfiguration {
  LaunchShape shape;
  cudaStream_t stream;
};

void pushConfiguration(const CallConfiguration& configuration);
CallConfiguration popConfiguration();
// Tells an observer if a launch by <<< >>> failed. Returns `error`.
cudaError_t noteLaunchResult(const LaunchShape& shape, cudaError_t error);

cudaFuncAttributes describeKernel(const void* stub);
void setKernelAttribute(const void* stub, cudaFuncAttribute attribute, int value);
device::Parameter findParameter(const void* stub, std::size_t index);

int countResidentBlocks(const void* stub, int blockThreads, std::size_t sharedBytes,
                        unsigned flags);
std::size_t availableSharedBytes(const void* stub, int blocks, int blockThreads);

struct Suggestion {
  int gridBlocks = 0;
  int blockThreads = 0;
};

Suggestion suggestBlockSize(const void* stub, const std::function<std::size_t(int)>& sharedBytesFor,
                            int blockThreadsLimit, unsigned flags);

}  // namespace heddle::runtime
