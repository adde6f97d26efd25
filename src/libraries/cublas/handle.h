// A cuBLAS handle: the settings that its calls use, and on a GPU a handle of NVIDIA's.
#pragma once

#include <cublas_api.h>

#include <memory>
#include <mutex>

#include "libraries/common/failure.h"
#include "libraries/common/nvidia.h"

namespace heddle::library::blas {

inline constexpr cublasStatus_t kInvalid = CUBLAS_STATUS_INVALID_VALUE;
inline constexpr cublasStatus_t kUnsupported = CUBLAS_STATUS_NOT_SUPPORTED;

template <class Body>
cublasStatus_t guarded(const char* routine, Body body) {
  return guard<CUBLAS_STATUS_ALLOC_FAILED>(routine, body);
}

struct Settings {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasAtomicsMode_t atomicsMode = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
  int smCountTarget = 0;
};

extern NvidiaLibrary nvidia;

// A graph's calls keep it, so it may outlive the program's handle.
class NvidiaHandle {
 public:
  NvidiaHandle();
  NvidiaHandle(const NvidiaHandle&) = delete;
  NvidiaHandle& operator=(const NvidiaHandle&) = delete;
  ~NvidiaHandle();

  // Gives the handle these settings, and keeps other threads from it while the lock is held.
  [[nodiscard]] std::unique_lock<std::mutex> configure(const Settings& settings);
  [[nodiscard]] cublasHandle_t get() const { return handle_; }

 private:
  std::mutex mutex_;
  cublasHandle_t handle_ = nullptr;
  Settings settings_;
  decltype(&cublasDestroy_v2) destroy_;
};

struct Handle {
  Settings settings;
  std::shared_ptr<NvidiaHandle> nvidia;  // Null on the CPU.
};

std::shared_ptr<Handle> findHandle(cublasHandle_t handle);

}  // namespace heddle::library::blas
