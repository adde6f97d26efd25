// The runtime API as kernels call it, which the device link adds to a program that needs it.
//
// A launch only appends to the grid's queue: see device/launch_queue.h. The host issues the
// requests one after another, which satisfies every stream and event, so those need no state. A
// copy or a fill is the launch of a kernel. The errors are an H100's (tests/graphs/children.cu).

#include <cuda_runtime_api.h>
#include <heddle/builtin_variables.h>

#include "device/launch_queue.h"

using namespace heddle::device::children;

extern "C" {
__device__ void* malloc(size_t bytes);
__device__ void free(void* pointer);
// Any function can reach shared memory, so no other needs a parameter for the queue.
__shared__ Queue* __heddle_queue;
// The compiler defines it: whether any kernel of the program waits for its children.
extern __device__ const bool __heddle_has_waits;
}

namespace {

using Word = unsigned long long;

__device__ Queue& queue() { return *__heddle_queue; }

template <class T>
__device__ T take(T& counter, T amount) {
  return __atomic_fetch_add(&counter, amount, __ATOMIC_RELAXED);
}

// The last error.

struct ErrorEntry {
  Word& word;
  Word tag;
};

__device__ ErrorEntry errorEntry() {
  const Word block = (Word{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const Word thread =
      ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  return {queue().errors[thread % kErrorEntries], (queue().serial << 24 ^ thread / kErrorEntries)
                                                      << 16};
}

__device__ cudaError_t fail(cudaError_t error) {
  const ErrorEntry entry = errorEntry();
  entry.word = entry.tag | error;
  return error;
}

__device__ cudaError_t require(bool condition, cudaError_t error = cudaErrorInvalidValue) {
  return condition ? cudaSuccess : fail(error);
}

template <class T>
__device__ cudaError_t answer(T* result, T value) {
  if (result != nullptr) *result = value;
  return require(result != nullptr);
}

struct ErrorText {
  int number;
  const char* name;
  const char* text;
};

__device__ const ErrorText kErrorTexts[] = {
#define HEDDLE_ERROR(name, number, text) {number, #name, text},
#include <heddle/errors.def>
    {-1, "unrecognized error code", "unrecognized error code"}};

__device__ const ErrorText& textOf(cudaError_t error) {
  const ErrorText* row = kErrorTexts;
  while (row->number != error && row->number != -1) ++row;
  return *row;
}

// Launches.

__device__ const KernelFacts* factsOf(const void* kernel) {
  const Word index = reinterpret_cast<Word>(kernel) - 1;
  return index < queue().kernelCount ? &queue().kernels[index] : nullptr;
}

// The attributes for x, y and z have consecutive numbers.
__device__ bool fits(dim3 sizes, cudaDeviceAttr x) {
  const int* most = &queue().attributes[x];
  return sizes.x - 1 < unsigned(most[0]) && sizes.y - 1 < unsigned(most[1]) &&
         sizes.z - 1 < unsigned(most[2]);
}

__device__ cudaError_t append(const void* kernel, const void* arguments, dim3 grid, dim3 block,
                              unsigned sharedBytes, cudaStream_t stream) {
  Queue& own = queue();
  const KernelFacts* facts = factsOf(kernel);
  if (facts == nullptr) return cudaErrorInvalidDeviceFunction;
  if (!fits(grid, cudaDevAttrMaxGridDimX) || !fits(block, cudaDevAttrMaxBlockDimX) ||
      int(block.x * block.y * block.z) > facts->attributes.maxThreadsPerBlock ||
      sharedBytes > unsigned(facts->attributes.maxDynamicSharedSizeBytes)) {
    return cudaErrorInvalidConfiguration;
  }
  // Only tail launches are sure to be pending on a GPU, where the others may be over by now.
  const bool isTail = stream == cudaStreamTailLaunch;
  if (isTail && take(own.progress.tailRequests, Word{1}) >=
                    own.limits[cudaLimitDevRuntimePendingLaunchCount]) {
    return cudaErrorLaunchPendingCountExceeded;
  }
  const Word index = take(own.progress.requests, Word{1});
  if (index >= own.requestCapacity) return cudaErrorLaunchPendingCountExceeded;
  Request& request = own.requests[index];
  request = {0,
             isTail,
             {grid.x, grid.y, grid.z},
             {block.x, block.y, block.z},
             sharedBytes,
             static_cast<const char*>(arguments)};
  // The host reads it before the grid ends only for a thread that waits. Without the fence, the CPU
  // device is free to run the kernel on narrower vectors.
  if (__heddle_has_waits) __nvvm_membar_sys();
  request.kernel = reinterpret_cast<Word>(kernel);
  return cudaSuccess;
}

__device__ bool takesEvents(cudaStream_t stream) {
  return stream != cudaStreamTailLaunch && stream != cudaStreamFireAndForget;
}

// Copies and fills.

struct Box {
  char* start;
  size_t rowPitch;
  size_t slicePitch;
};

template <class Unit>
__device__ void moveUnits(Box to, Box from, cudaExtent extent, int value) {
  const size_t width = extent.width / sizeof(Unit);
  const size_t rows = extent.height * extent.depth;
  for (size_t row = blockIdx.y; row < rows; row += gridDim.y) {
    const auto startIn = [&](Box box) {
      return reinterpret_cast<Unit*>(box.start + row % extent.height * box.rowPitch +
                                     row / extent.height * box.slicePitch);
    };
    for (size_t x = blockIdx.x * blockDim.x + threadIdx.x; x < width; x += gridDim.x * blockDim.x) {
      startIn(to)[x] =
          from.start != nullptr ? startIn(from)[x] : Unit(0x01010101U * (value & 0xff));
    }
  }
}

}  // namespace

// Copies, or fills if there is no source.
extern "C" __global__ void __heddle_transfer(Box to, Box from, cudaExtent extent, int value) {
  const auto bitsOf = [](Box box) { return size_t(box.start) | box.rowPitch | box.slicePitch; };
  if ((bitsOf(to) | bitsOf(from) | extent.width) % sizeof(unsigned) == 0) {
    moveUnits<unsigned>(to, from, extent, value);
  } else {
    moveUnits<unsigned char>(to, from, extent, value);
  }
}

namespace {

__device__ Box boxAt(cudaPitchedPtr memory, cudaPos at) {
  const size_t slicePitch = memory.pitch * memory.ysize;
  return {static_cast<char*>(memory.ptr) + at.x + at.y * memory.pitch + at.z * slicePitch,
          memory.pitch, slicePitch};
}

__device__ bool holds(cudaPitchedPtr memory, cudaExtent extent) {
  return memory.ptr != nullptr &&
         (extent.width <= memory.pitch || extent.height * extent.depth <= 1);
}

__device__ cudaError_t transfer(Box to, Box from, cudaExtent extent, int value,
                                cudaStream_t stream) {
  constexpr unsigned kThreads = 256;
  constexpr size_t kMostBlocks = 256;
  const size_t rows = extent.height * extent.depth;
  if (extent.width == 0 || rows == 0) return cudaSuccess;
  struct Arguments {
    Box to, from;
    cudaExtent extent;
    int value;
  };
  void* buffer = cudaGetParameterBuffer(alignof(Arguments), sizeof(Arguments));
  if (buffer == nullptr) return cudaErrorLaunchPendingCountExceeded;
  *static_cast<Arguments*>(buffer) = {to, from, extent, value};
  const auto capped = [](size_t blocks) { return blocks < kMostBlocks ? blocks : kMostBlocks; };
  const dim3 grid(capped(extent.width / sizeof(unsigned) / kThreads + 1), capped(rows));
  return cudaLaunchDevice(reinterpret_cast<void*>(__heddle_transfer), buffer, grid, kThreads, 0,
                          stream);
}

}  // namespace

// The compiler starts each kernel that takes a queue with a call of this.
extern "C" __device__ void __heddle_enter(Queue* given) {
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) __heddle_queue = given;
  __nvvm_bar_sync(0);
}

__device__ void* cudaGetParameterBuffer(size_t alignment, size_t bytes) {
  constexpr Word kUnit = 64;  // What Clang and CUDA promise, whatever is asked for.
  const Word room = (bytes + (alignment > kUnit ? alignment : 0) + kUnit - 1) / kUnit * kUnit;
  const Word start = take(queue().progress.argumentBytes, room);
  if (start + room > queue().argumentCapacity)
    return fail(cudaErrorLaunchPendingCountExceeded), nullptr;
  char* buffer = queue().arguments + start;
  return alignment > kUnit ? buffer + (-reinterpret_cast<Word>(buffer) & (alignment - 1)) : buffer;
}

__device__ cudaError_t cudaLaunchDevice(void* kernel, void* arguments, dim3 grid, dim3 block,
                                        unsigned sharedBytes, cudaStream_t stream) {
  const cudaError_t error = append(kernel, arguments, grid, block, sharedBytes, stream);
  return require(error == cudaSuccess, error);
}

#define BOTH __host__ __device__

BOTH cudaError_t cudaDeviceSynchronize() {
  __nvvm_membar_sys();
  const unsigned earlier = take(queue().progress.waits, 1U);
  const volatile unsigned& served = queue().progress.waitsServed;
  while (served <= earlier) continue;
  __nvvm_membar_sys();
  return cudaSuccess;
}

BOTH cudaError_t cudaPeekAtLastError() {
  const ErrorEntry entry = errorEntry();
  const Word error = entry.word ^ entry.tag;
  return error <= 0xffff ? cudaError_t(error) : cudaSuccess;
}

BOTH cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  if (error != cudaSuccess) errorEntry().word = 0;
  return error;
}

BOTH const char* cudaGetErrorName(cudaError_t error) { return textOf(error).name; }
BOTH const char* cudaGetErrorString(cudaError_t error) { return textOf(error).text; }

BOTH cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }
BOTH cudaError_t cudaGetDevice(int* device) { return answer(device, queue().device); }
BOTH cudaError_t cudaGetDeviceCount(int* count) { return answer(count, queue().deviceCount); }

BOTH cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return answer(config, queue().cacheConfig);
}

BOTH cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return answer(config, cudaSharedMemBankSizeFourByte);
}

BOTH cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (device != queue().device) return fail(cudaErrorInvalidDevice);
  if (unsigned(attribute) >= kAttributeCount || queue().attributes[attribute] == kNoAttribute)
    return fail(cudaErrorInvalidValue);
  return answer(value, queue().attributes[attribute]);
}

BOTH cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  if (unsigned(limit) >= kLimitCount || queue().limits[limit] == kNoLimit)
    return fail(cudaErrorUnsupportedLimit);
  return answer<size_t>(value, queue().limits[limit]);
}

BOTH cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  const KernelFacts* facts = factsOf(kernel);
  return facts != nullptr ? answer(attributes, facts->attributes)
                          : fail(cudaErrorInvalidDeviceFunction);
}

BOTH cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                               int blockSize, size_t sharedBytes) {
  constexpr size_t kSharedUnit = 128;
  const KernelFacts* facts = factsOf(kernel);
  if (facts == nullptr) return fail(cudaErrorInvalidDeviceFunction);
  if (blockSize <= 0) return fail(cudaErrorInvalidValue);
  if (blockSize > facts->attributes.maxThreadsPerBlock ||
      sharedBytes > size_t(facts->attributes.maxDynamicSharedSizeBytes)) {
    return answer(blocks, 0);
  }
  const int* device = queue().attributes;
  const size_t units = (facts->attributes.sharedSizeBytes + sharedBytes +
                        device[cudaDevAttrReservedSharedMemoryPerBlock] + kSharedUnit - 1) /
                       kSharedUnit;
  const int byThreads = facts->residentBlocks[(blockSize - 1) / warpSize];
  if (units == 0) return answer(blocks, byThreads);
  const int byMemory = device[cudaDevAttrMaxSharedMemoryPerMultiprocessor] / kSharedUnit / units;
  return answer(blocks, byThreads < byMemory ? byThreads : byMemory);
}

BOTH cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* kernel, int blockSize, size_t sharedBytes, unsigned flags) {
  if (flags > cudaOccupancyDisableCachingOverride) return fail(cudaErrorInvalidValue);
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, blockSize, sharedBytes);
}

BOTH cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  if (pointer == nullptr || bytes == 0) return fail(cudaErrorInvalidValue);
  void* block = malloc(bytes);
  asm("" : "+l"(block));  // Or LLVM assumes success if nothing uses the memory.
  *pointer = block;
  return require(block != nullptr, cudaErrorMemoryAllocation);
}

BOTH cudaError_t cudaFree(void* pointer) { return free(pointer), cudaSuccess; }

BOTH cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  if (flags > cudaStreamNonBlocking) return fail(cudaErrorInvalidValue);
  return answer(stream, reinterpret_cast<cudaStream_t>(&queue()));
}

BOTH cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  if (flags != cudaEventDisableTiming) return fail(cudaErrorInvalidValue);
  return answer(event, reinterpret_cast<cudaEvent_t>(&queue()));
}

BOTH cudaError_t cudaStreamDestroy(cudaStream_t stream) { return require(takesEvents(stream)); }
BOTH cudaError_t cudaEventDestroy(cudaEvent_t event) { return require(event != nullptr); }

BOTH cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return require(event != nullptr && takesEvents(stream) && flags == 0);
}

BOTH cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, 0);
}

BOTH cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return require(event != nullptr && takesEvents(stream) && flags == 0);
}

BOTH cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  if (copy == nullptr) return fail(cudaErrorInvalidValue);
  if (copy->kind != cudaMemcpyDeviceToDevice && copy->kind != cudaMemcpyDefault)
    return fail(cudaErrorInvalidMemcpyDirection);
  if (!holds(copy->dstPtr, copy->extent) || !holds(copy->srcPtr, copy->extent))
    return fail(cudaErrorInvalidValue);
  return transfer(boxAt(copy->dstPtr, copy->dstPos), boxAt(copy->srcPtr, copy->srcPos),
                  copy->extent, 0, stream);
}

BOTH cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                                   size_t width, size_t height, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  const cudaMemcpy3DParms copy = {.srcPtr = {const_cast<void*>(from), fromPitch},
                                  .dstPtr = {to, toPitch},
                                  .extent = {width, height, 1},
                                  .kind = kind};
  return cudaMemcpy3DAsync(&copy, stream);
}

BOTH cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                 cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, 0, from, 0, bytes, 1, kind, stream);
}

BOTH cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                                   cudaStream_t stream) {
  if (!holds(to, extent)) return fail(cudaErrorInvalidValue);
  return transfer(boxAt(to, {}), {}, extent, value, stream);
}

BOTH cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                                   cudaStream_t stream) {
  return cudaMemset3DAsync({to, pitch}, value, {width, height, 1}, stream);
}

BOTH cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(to, 0, value, bytes, 1, stream);
}
