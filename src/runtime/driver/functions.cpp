// The driver API's entry points for a function's attributes and occupancy, and the deprecated
// launches, whose shape and arguments are set beforehand.

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "runtime/driver/entry.h"
#include "runtime/kernels.h"
#include "runtime/modules.h"
#include "runtime/programs.h"
#include "runtime/tables.h"

using namespace heddle::runtime;

namespace {

struct StagedLaunch {
  dim3 block;
  unsigned sharedBytes = 0;
  size_t argumentBytes = 0;
  std::vector<char> arguments;
};

struct StagedLaunches {
  std::mutex mutex;
  std::map<CUfunction, StagedLaunch> byFunction;
};

template <class Body>
CUresult stage(CUfunction function, Body body) {
  return driverGuard([&] {
    findKernel(currentContext(), function);
    auto& staged = immortal<StagedLaunches>();
    const std::scoped_lock lock(staged.mutex);
    body(staged.byFunction[function]);
  });
}

void makeRoom(StagedLaunch& staged, size_t bytes) {
  constexpr size_t kMostArgumentBytes = 32764;
  require(bytes <= kMostArgumentBytes);
  staged.arguments.resize(std::max(staged.arguments.size(), bytes));
}

}  // namespace

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return driverAnswer(value, [&] {
    const cudaFuncAttributes all = describeKernel(function);
    const std::array<int, CU_FUNC_ATTRIBUTE_MAX> byNumber = {all.maxThreadsPerBlock,
                                                             static_cast<int>(all.sharedSizeBytes),
                                                             static_cast<int>(all.constSizeBytes),
                                                             static_cast<int>(all.localSizeBytes),
                                                             all.numRegs,
                                                             all.ptxVersion,
                                                             all.binaryVersion,
                                                             all.cacheModeCA,
                                                             all.maxDynamicSharedSizeBytes,
                                                             all.preferredShmemCarveout};
    require(static_cast<size_t>(attribute) < byNumber.size());
    return byNumber[attribute];  // Those about clusters are 0.
  });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return forward(cudaFuncSetAttribute, function, attribute, value);
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  return forward(cudaFuncSetCacheConfig, function, config);
}

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config) {
  return forward(cudaFuncSetSharedMemConfig, function, config);
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return driverAnswer(module, [&] { return static_cast<CUmodule>(moduleOfKernel(function)); });
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
  return forward(cudaFuncGetName, name, function);
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t* offset, size_t* bytes) {
  return forward(cudaFuncGetParamInfo, function, index, offset, bytes);
}

// Asking loads it.
CUresult cuFuncIsLoaded(CUfunctionLoadingState* state, CUfunction function) {
  return driverAnswer(state, [&] {
    check(cuFuncLoad(function));
    return CU_FUNCTION_LOADING_STATE_LOADED;
  });
}

CUresult cuFuncLoad(CUfunction function) {
  return driverGuard([&] { findKernel(currentContext(), function); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function,
                                                     int blockSize, size_t sharedBytes) {
  return forward(cudaOccupancyMaxActiveBlocksPerMultiprocessor, blocks, function, blockSize,
                 sharedBytes);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, CUfunction function,
                                                              int blockSize, size_t sharedBytes,
                                                              unsigned flags) {
  return forward(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, blocks, function,
                 blockSize, sharedBytes, flags);
}

CUresult cuOccupancyMaxPotentialBlockSize(int* minGridSize, int* blockSize, CUfunction function,
                                          CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes,
                                          int blockSizeLimit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, function, sharedBytesFor,
                                                   sharedBytes, blockSizeLimit, 0);
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* minGridSize, int* blockSize,
                                                   CUfunction function,
                                                   CUoccupancyB2DSize sharedBytesFor,
                                                   size_t sharedBytes, int blockSizeLimit,
                                                   unsigned flags) {
  return driverGuard([&] {
    const auto bytesFor = [&](int threads) {
      return sharedBytesFor != nullptr ? sharedBytesFor(threads) : sharedBytes;
    };
    const Suggestion best = suggestBlockSize(function, bytesFor, blockSizeLimit, flags);
    required(minGridSize) = best.gridBlocks;
    required(blockSize) = best.blockThreads;
  });
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, CUfunction function,
                                                 int blocks, int blockSize) {
  return forward(cudaOccupancyAvailableDynamicSMemPerBlock, sharedBytes, function, blocks,
                 blockSize);
}

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  return stage(function, [&](StagedLaunch& staged) { staged.block = dim3(x, y, z); });
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned bytes) {
  return stage(function, [&](StagedLaunch& staged) { staged.sharedBytes = bytes; });
}

CUresult cuParamSetSize(CUfunction function, unsigned bytes) {
  return stage(function, [&](StagedLaunch& staged) {
    makeRoom(staged, bytes);
    staged.argumentBytes = bytes;
  });
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction function, int offset, float value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuParamSetv(CUfunction function, int offset, void* data, unsigned bytes) {
  return stage(function, [&](StagedLaunch& staged) {
    require(offset >= 0 && data != nullptr);
    makeRoom(staged, size_t{bytes} + offset);
    std::copy_n(static_cast<const char*>(data), bytes, staged.arguments.begin() + offset);
  });
}

CUresult cuLaunch(CUfunction function) { return cuLaunchGrid(function, 1, 1); }

CUresult cuLaunchGrid(CUfunction function, int gridX, int gridY) {
  return cuLaunchGridAsync(function, gridX, gridY, nullptr);
}

CUresult cuLaunchGridAsync(CUfunction function, int gridX, int gridY, CUstream stream) {
  return stage(function, [&](StagedLaunch& staged) {
    std::array<void*, 5> extra = {CU_LAUNCH_PARAM_BUFFER_POINTER, staged.arguments.data(),
                                  CU_LAUNCH_PARAM_BUFFER_SIZE, &staged.argumentBytes,
                                  CU_LAUNCH_PARAM_END};
    check(cuLaunchKernel(function, gridX, gridY, 1, staged.block.x, staged.block.y, staged.block.z,
                         staged.sharedBytes, stream, nullptr, extra.data()));
  });
}
