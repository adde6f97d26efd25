// One call of a routine. The routine describes its operands and ends with run():
//
//   call.run(2.0 * n, cblas_saxpy, n, call.scalar("alpha", alpha), anyVector<const T>("x", ...),
//   ...)
//
// On the CPU, that queues the function, with each operand replaced by its at(). On a GPU it queues
// the original call to NVIDIA's library, so both devices refuse the same arguments.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <vector>

#include "libraries/cublas/handle.h"
#include "libraries/cublas/operands.h"

namespace heddle::library::blas {

// An argument of the original call. Each is an integer or a pointer, which fills one register or
// stack slot on x86-64 and on AArch64, so one function type can stand for every routine.
struct Argument {
  std::uint64_t word;
  bool isScalar;
  bool isCopied = false;
  alignas(16) std::array<std::byte, 5 * sizeof(double)> copy{};  // What a host scalar pointed to.
};

class Call {
 public:
  Call(const char* name, cublasHandle_t handle) : name_(name), handle_(findHandle(handle)) {}

  [[nodiscard]] bool isOnGpu() const { return handle_->nvidia != nullptr; }
  void setOriginal(const char* symbol, std::initializer_list<Argument> arguments);

  // Makes it a batch.
  void repeat(int count);

  template <class T>
  Scalar<T> scalar(const char* name, const T* pointer) {
    if (!isHostPointer(name, pointer)) return Scalar<T>(Array<const T>(name, {pointer}, 1));
    keepScalar(pointer, sizeof(T));
    return Scalar<T>(*pointer);
  }

  // The call waits for a result in host memory.
  template <class T>
  Result<T> updated(const char* name, T* pointer, std::size_t count = 1) {
    mustWait_ = isHostPointer(name, pointer);
    return {mustWait_ ? pointer : nullptr, {name, {pointer}, count}};
  }

  template <class T>
  Result<T> result(const char* name, T* pointer, std::size_t count = 1) {
    Result<T> result = updated(name, pointer, count);
    result.onDevice = std::move(result.onDevice).overwritten();
    return result;
  }

  // `flops` is for one member of a batch.
  template <class Function, class... Operands>
  void run(double flops, Function function, const Operands&... operands) {
    // With no output to fill, the inputs need not exist.
    if (!(isOutput(operands) || ...)) return;
    submit(flops, [=](Turn turn) { function(resolve(turn, operands)...); });
  }

 private:
  static bool isOutput(const auto& operand) {
    if constexpr (requires { operand.isOutput(); }) return operand.isOutput();
    return false;
  }

  template <class Operand>
  static auto resolve(Turn turn, const Operand& operand) {
    if constexpr (requires { operand.at(turn); }) {
      return operand.at(turn);
    } else {
      return operand;
    }
  }

  bool isHostPointer(const char* name, const void* pointer) const;
  void keepScalar(const void* pointer, std::size_t bytes);
  void submit(double flops, std::function<void(Turn)> body);
  std::function<void(cudaStream_t)> forwardToNvidia();

  const char* name_;
  std::shared_ptr<Handle> handle_;
  int count_ = 1;
  bool mustWait_ = false;
  const char* symbol_ = nullptr;
  std::vector<Argument> arguments_;
};

}  // namespace heddle::library::blas
