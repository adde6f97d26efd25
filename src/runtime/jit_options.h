// The options of a load or a link. Most tune NVIDIA's PTX compiler and can't change a result, so
// they are accepted and left out. The rest say where the logs and the time taken go.
#pragma once

#include <cuda.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>

namespace heddle::runtime {

class JitOptions {
 public:
  // `values` must outlive this, since results are written there.
  JitOptions(unsigned count, const CUjit_option* options, void** values);

  // With an error log, the step's messages go there in place of stderr.
  void run(const std::function<void()>& step);

 private:
  struct Log {
    char* buffer = nullptr;
    void** size = nullptr;  // It gives the capacity, and gets the bytes that were used.
    std::size_t capacity = 0;

    void write(const std::string& text) const;
  };

  void finish(std::chrono::steady_clock::time_point start);

  Log errors_;
  Log notes_;
  void** wallTime_ = nullptr;
  float milliseconds_ = 0;
  std::string messages_;
};

}  // namespace heddle::runtime
