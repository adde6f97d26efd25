// Helpers for programs that call the runtime API. Those in recorded/ print what it answers, and
// their .expected files are their output on an H100, built with nvcc 13.0. The others check
// themselves.
#pragma once

#include <cuda_runtime.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <thread>

// Prints a call with its result, and the last error too if that differs. Clears the last error.
#define SHOW(...) show(#__VA_ARGS__, [&] { return (__VA_ARGS__); })
#define SHOW_LAUNCH(...) show(#__VA_ARGS__, [&] { return __VA_ARGS__, cudaPeekAtLastError(); })
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))
#define MUST(...) expect(#__VA_ARGS__, (__VA_ARGS__), cudaSuccess)
#define FAILS(error, ...) expect(#__VA_ARGS__, (__VA_ARGS__), error)
#define CHECK(...) check(#__VA_ARGS__, (__VA_ARGS__))

template <class Call>
void show(const char* text, Call call) {
  const cudaError_t result = call();
  const cudaError_t last = cudaGetLastError();
  printf("%s: %s", text, cudaGetErrorName(result));
  if (last != result) printf(", last error %s", cudaGetErrorName(last));
  printf("\n");
  fflush(stdout);
}

inline void check(const char* text, bool holds) {
  if (holds) return;
  printf("wrong: %s\n", text);
  fflush(stdout);
  _Exit(1);
}

inline void expect(const char* text, cudaError_t result, cudaError_t wanted) {
  if (result != wanted)
    printf("%s instead of %s\n", cudaGetErrorName(result), cudaGetErrorName(wanted));
  check(text, result == wanted);
  if (result != cudaSuccess) cudaGetLastError();
}

template <class T>
T fetch(const T* device) {
  T value{};
  MUST(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDefault));
  return value;
}

// Holds up a stream until it is opened or its patience runs out.
class Gate {
 public:
  // Where a call is known to wait for the gate, a short patience keeps the test quick. Elsewhere a
  // long one keeps it right on a busy machine.
  enum Patience { kShort = 20, kLong = 20000 };

  explicit Gate(cudaStream_t stream, Patience patience = kLong) : milliseconds_(patience) {
    MUST(cudaLaunchHostFunc(stream, hold, this));
  }
  ~Gate() {
    open();
    MUST(cudaDeviceSynchronize());
  }
  void open() { opened_ = true; }
  bool passed() const { return passed_; }

 private:
  static void hold(void* self) {
    Gate& gate = *static_cast<Gate*>(self);
    for (int i = 0; i < gate.milliseconds_ && !gate.opened_; i++) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    gate.passed_ = true;
  }

  int milliseconds_;
  std::atomic<bool> opened_{false};
  std::atomic<bool> passed_{false};
};
