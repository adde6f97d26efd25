// Entry points about kernels and variables, and those that compiled code calls to register them.

#include "runtime/kernels.h"

#include <cuda_runtime.h>

#include "runtime/allocations.h"
#include "runtime/platform.h"
#include "runtime/programs.h"

using namespace heddle::runtime;

__HEDDLE_API Program* __cudaRegisterFatBinary(const heddle::ptx::ContainerHandle* container) {
  return registerProgram(*container);
}

// Clang passes five more pointers, all null.
__HEDDLE_API void __cudaRegisterFunction(Program* program, const void* stub,
                                         const char* /*hostName*/, const char* name) {
  registerKernel(*program, stub, name);
}

// For these two it also passes the size and the state space, which the PTX tells as well.
__HEDDLE_API void __cudaRegisterVar(Program* program, const void* shadow, const char* /*hostName*/,
                                    const char* name) {
  registerVariable(*program, shadow, name);
}

__HEDDLE_API void __cudaRegisterManagedVar(Program* program, void** hostPointer,
                                           const char* /*hostName*/, const char* name) {
  registerManagedVariable(*program, hostPointer, name);
}

__HEDDLE_API void __cudaRegisterFatBinaryEnd(Program* program) {
  if (const cudaError_t error = guard([&] { finishRegistration(*program); })) {
    heddle::device::report(std::string("the program's __managed__ variables can't be used: ") +
                           cudaGetErrorString(error));
  }
}

// Objects refer to this, so that they don't link with another runtime.
// NOLINTNEXTLINE(readability-identifier-naming): the name is the linker's message.
__HEDDLE_API void heddle_needs_its_own_libcudart_not_NVIDIAs() {}

__HEDDLE_API void __cudaUnregisterFatBinary(Program* program) { unregisterProgram(*program); }

__HEDDLE_API cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes,
                                                    cudaStream_t* stream) {
  const CallConfiguration configuration = popConfiguration();
  *grid = configuration.shape.grid;
  *block = configuration.shape.block;
  *sharedBytes = configuration.shape.sharedBytes;
  *stream = configuration.stream;
  return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return answer(address, [&] { return pointerTo(findVariable(currentContext(), symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return answer(bytes, [&] { return findVariable(currentContext(), symbol).bytes; });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return answer(attributes, [&] { return describeKernel(kernel); });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return guard([&] { setKernelAttribute(kernel, attribute, value); });
}

// These two are preferences, which CUDA may ignore, and which no call reads back.
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config) {
  return guard([&] {
    findKernel(currentContext(), kernel);
    requireValid(config);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig config) {
  return guard([&] {
    findKernel(currentContext(), kernel);
    requireValid(config);
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return answer(name, [&] { return findKernel(currentContext(), kernel).name; });
}

cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* bytes) {
  return answer(offset, [&] {
    const heddle::device::Parameter parameter = findParameter(kernel, index);
    if (bytes != nullptr) *bytes = parameter.bytes;
    return parameter.offset;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int blockSize, size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, blockSize,
                                                                sharedBytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned flags) {
  return answer(blocks, [&] { return countResidentBlocks(kernel, blockSize, sharedBytes, flags); });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, const void* kernel,
                                                      int blocks, int blockSize) {
  return answer(sharedBytes, [&] { return availableSharedBytes(kernel, blocks, blockSize); });
}

cudaError_t __heddleSuggestBlockSize(int* minGridSize, int* blockSize, const void* kernel,
                                     size_t (*sharedBytesFor)(void*, int), void* state,
                                     int blockSizeLimit, unsigned flags) {
  return guard([&] {
    require(minGridSize != nullptr && blockSize != nullptr);
    const auto sharedBytes = [&](int threads) { return sharedBytesFor(state, threads); };
    const Suggestion best = suggestBlockSize(kernel, sharedBytes, blockSizeLimit, flags);
    *minGridSize = best.gridBlocks;
    *blockSize = best.blockThreads;
  });
}
