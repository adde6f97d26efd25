// The C++ occupancy functions of cuda_runtime.h. The block size that they suggest is the largest
// of those that keep the most threads resident on a multiprocessor.
#ifndef HEDDLE_OCCUPANCY_H
#define HEDDLE_OCCUPANCY_H

#include "../cuda_runtime_api.h"

extern "C++" {

template <class T>
static inline __HEDDLE_IN_KERNELS cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int* blocks, T kernel, int blockSize, size_t sharedBytes) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, blockSize,
                                                         sharedBytes);
}

template <class T>
static inline __HEDDLE_IN_KERNELS cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, T kernel, int blockSize,
                                                       size_t sharedBytes, unsigned int flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel,
                                                                  blockSize, sharedBytes, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, T* kernel,
                                                                    int blocks, int blockSize) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void*)kernel, blocks,
                                                     blockSize);
}

// The search itself, which calls sharedBytesFor(state, blockSize).
__HEDDLE_API cudaError_t __heddleSuggestBlockSize(int* minGridSize, int* blockSize,
                                                  const void* kernel,
                                                  size_t (*sharedBytesFor)(void*, int), void* state,
                                                  int blockSizeLimit, unsigned int flags);

template <class Function>
static inline size_t __heddleCallSharedBytesFor(void* function, int blockSize) {
  return (*static_cast<Function*>(function))(blockSize);
}

static inline size_t __heddleFixedSharedBytes(void* bytes, int) {
  return *static_cast<size_t*>(bytes);
}

template <class Function, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int* minGridSize, int* blockSize, T kernel, Function sharedBytesFor, int blockSizeLimit = 0,
    unsigned int flags = 0) {
  return __heddleSuggestBlockSize(minGridSize, blockSize, (const void*)kernel,
                                  __heddleCallSharedBytesFor<Function>, &sharedBytesFor,
                                  blockSizeLimit, flags);
}

template <class Function, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* minGridSize,
                                                                         int* blockSize, T kernel,
                                                                         Function sharedBytesFor,
                                                                         int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, kernel,
                                                                 sharedBytesFor, blockSizeLimit);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* minGridSize,
                                                                      int* blockSize, T kernel,
                                                                      size_t sharedBytes = 0,
                                                                      int blockSizeLimit = 0,
                                                                      unsigned int flags = 0) {
  return __heddleSuggestBlockSize(minGridSize, blockSize, (const void*)kernel,
                                  __heddleFixedSharedBytes, &sharedBytes, blockSizeLimit, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int* minGridSize, int* blockSize,
                                                             T kernel, size_t sharedBytes = 0,
                                                             int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, kernel, sharedBytes,
                                                     blockSizeLimit);
}

}  // extern "C++"

#endif
