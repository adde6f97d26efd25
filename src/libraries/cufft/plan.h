// A cuFFT plan, for either device.
#pragma once

#include <cufft.h>

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>

#include "libraries/cufft/shape.h"
#include "libraries/cufft/transform.h"

namespace heddle::library::fft {

// Queued work keeps its plan, so a plan may outlive its handle.
class Plan : public std::enable_shared_from_this<Plan> {
 public:
  Plan();
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  // A plan is made once. The CPU needs no work area, so there its size is 0.
  void make(const Shape& shape);
  [[nodiscard]] std::size_t workBytes() const { return workBytes_; }
  std::size_t workBytesFor(const Shape& shape);

  void setStream(cudaStream_t stream) { stream_ = stream; }
  void setAutoAllocation(bool enabled);
  void setWorkArea(void* area);

  // Fails unless the plan has been made.
  [[nodiscard]] const Shape& shape() const;
  void execute(const char* routine, void* input, void* output, int direction);

 private:
  std::optional<Shape> shape_;
  cudaStream_t stream_ = nullptr;
  std::size_t workBytes_ = 0;
  std::unique_ptr<Transform> transform_;  // On the CPU.

  std::optional<cufftHandle> nvidia_;  // On a GPU.
  decltype(&cufftDestroy) destroy_ = nullptr;
  std::mutex mutex_;  // Holds its stream steady.
};

}  // namespace heddle::library::fft
