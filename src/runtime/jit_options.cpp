// Each value is a pointer, or a number in a pointer's place.

#include "runtime/jit_options.h"

#include <algorithm>
#include <cstring>

#include "device/device.h"
#include "runtime/failure.h"

namespace heddle::runtime {

JitOptions::JitOptions(unsigned count, const CUjit_option* options, void** values) {
  require(count == 0 || (options != nullptr && values != nullptr));
  for (unsigned i = 0; i < count; ++i) {
    const auto number = reinterpret_cast<std::size_t>(values[i]) & UINT_MAX;
    const auto sizeLog = [&](Log& log) {
      log.size = &values[i];
      log.capacity = number;
    };
    switch (options[i]) {
      case CU_JIT_ERROR_LOG_BUFFER: errors_.buffer = static_cast<char*>(values[i]); break;
      case CU_JIT_INFO_LOG_BUFFER: notes_.buffer = static_cast<char*>(values[i]); break;
      case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES: sizeLog(errors_); break;
      case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES: sizeLog(notes_); break;
      case CU_JIT_WALL_TIME: wallTime_ = &values[i]; break;
      case CU_JIT_GLOBAL_SYMBOL_COUNT:
        if (number != 0) failUnsupported("CU_JIT_GLOBAL_SYMBOL_NAMES");
        break;
      default: require(static_cast<unsigned>(options[i]) < CU_JIT_NUM_OPTIONS);
    }
  }
}

void JitOptions::Log::write(const std::string& text) const {
  if (buffer == nullptr || capacity == 0) return;
  const std::size_t length = text.copy(buffer, capacity - 1);
  buffer[length] = '\0';
  *size = reinterpret_cast<void*>(text.empty() ? 0 : length + 1);
}

void JitOptions::run(const std::function<void()>& step) {
  const auto start = std::chrono::steady_clock::now();
  if (errors_.buffer != nullptr) device::divertReports(&messages_);
  try {
    step();
  } catch (...) {
    finish(start);
    throw;
  }
  finish(start);
}

void JitOptions::finish(std::chrono::steady_clock::time_point start) {
  device::divertReports(nullptr);
  notes_.write("");  // First, since a program may give one buffer for both.
  errors_.write(messages_);
  milliseconds_ +=
      std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count();
  if (wallTime_ != nullptr)
    std::memcpy(static_cast<void*>(wallTime_), &milliseconds_, sizeof(float));
}

}  // namespace heddle::runtime
