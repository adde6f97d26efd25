// Queues a call for OpenBLAS or for NVIDIA's library.

#include "libraries/cublas/call.h"

#include <cblas.h>

#include <cstring>
#include <mutex>
#include <tuple>
#include <utility>

namespace heddle::library::blas {
namespace {

// The most that a routine has, the handle among them.
using Words = std::array<std::uint64_t, 23>;

// OpenBLAS counts the machine's processors, and knows nothing of HEDDLE_THREADS or of a container.
void limitThreads(unsigned workers) {
  static std::once_flag once;
  std::call_once(once, [&] {
    if (openblas_get_num_threads() > int(workers)) openblas_set_num_threads(int(workers));
  });
}

}  // namespace

void Call::setOriginal(const char* symbol, std::initializer_list<Argument> arguments) {
  symbol_ = symbol;
  arguments_ = arguments;
}

void Call::repeat(int count) {
  require(count >= 0, kInvalid, "the batch would have {} members", count);
  count_ = count;
}

bool Call::isHostPointer(const char* name, const void* pointer) const {
  required(static_cast<const char*>(pointer), kInvalid, name);
  if (handle_->settings.pointerMode == CUBLAS_POINTER_MODE_DEVICE) return false;
  require(!isDeviceMemory(pointer), kInvalid,
          "{} points to device memory. Pass a host variable's address, or first call "
          "cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE)",
          name);
  return true;
}

void Call::keepScalar(const void* pointer, std::size_t bytes) {
  for (Argument& argument : arguments_) {
    if (!argument.isScalar || argument.word != reinterpret_cast<std::uint64_t>(pointer)) continue;
    std::memcpy(argument.copy.data(), pointer, bytes);
    argument.isCopied = true;
  }
}

std::function<void(cudaStream_t)> Call::forwardToNvidia() {
  return [function = nvidia.find(symbol_), handle = *handle_,
          arguments = std::move(arguments_)](cudaStream_t driverStream) {
    Settings settings = handle.settings;
    settings.stream = driverStream;
    const auto lock = handle.nvidia->configure(settings);
    Words words = {reinterpret_cast<std::uint64_t>(handle.nvidia->get())};
    auto word = words.begin();
    for (const Argument& argument : arguments) {
      *++word = argument.isCopied ? reinterpret_cast<std::uint64_t>(&argument.copy) : argument.word;
    }
    const auto call = [&](auto... each) {
      return reinterpret_cast<cublasStatus_t (*)(decltype(each)...)>(function)(each...);
    };
    check(std::apply(call, words));
  };
}

void Call::submit(double flops, std::function<void(Turn)> body) {
  Job job = {.name = name_, .flops = flops * count_};
  if (isOnGpu()) {
    job.onGpu = forwardToNvidia();
  } else {
    job.onCpu = [body = std::move(body), count = count_](device::NativeHost& host) {
      limitThreads(host.workers());
      for (int member = 0; member < count; ++member) body({host, member});
    };
  }
  cudaStream_t stream = handle_->settings.stream;
  library::submit(std::move(job), stream, CUBLAS_STATUS_EXECUTION_FAILED);
  if (mustWait_) checkRuntime(cudaStreamSynchronize(stream), CUBLAS_STATUS_EXECUTION_FAILED);
}

}  // namespace heddle::library::blas
