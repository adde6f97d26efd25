// One call of a routine. The routine describes its operands and ends with run():
//
//   call.run(2.0 * n, cblas_saxpy, n, call.scalar("alpha", alpha), anyVector<const T>("x", ...),
//   ...)
//
// On the CPU, that queues the function, with each operand replaced by its at(). On a GPU it queues
// the original call to NVIDIA's library, so both devices refuse the same arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "libraries/cublas/handle.h"
#include "libraries/cublas/operands.h"

namespace heddle::library::blas {

// An argument of the original call. Each is an integer or a pointer, which fills one register or
// stack slot on x86-64 and on AArch64, so one function type can stand for every routine.
struct Word {
  std::uint64_t value;
  const char* kind;  // As in heddle/blas_routines.def.
};

// A size from a _64 form.
int narrow(std::int64_t size);

class Call {
 public:
  // The body of an entry point. There are hundreds, so little of it is a template.
  template <class Routine>
  static cublasStatus_t enter(const char* name, const char* symbol, cublasHandle_t handle,
                              std::initializer_list<Word> words, const Routine& routine) {
    return enter(name, symbol, handle, words, &routine, [](const void* erased, Call& call) {
      (*static_cast<const Routine*>(erased))(call);
    });
  }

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
  // What a scalar in host memory held during the call.
  struct KeptScalar {
    std::uint64_t address;
    std::vector<std::byte> bytes;
  };

  Call(const char* name, const char* symbol, cublasHandle_t handle, std::span<const Word> words)
      : name_(name), symbol_(symbol), handle_(findHandle(handle)), words_(words) {}

  static cublasStatus_t enter(const char* name, const char* symbol, cublasHandle_t handle,
                              std::span<const Word> words, const void* routine,
                              void (*invoke)(const void*, Call&));

  [[nodiscard]] bool isOnGpu() const { return handle_->nvidia != nullptr; }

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
  const char* symbol_;
  std::shared_ptr<Handle> handle_;
  std::span<const Word> words_;
  std::vector<KeptScalar> keptScalars_;
  int count_ = 1;
  bool mustWait_ = false;
};

}  // namespace heddle::library::blas
