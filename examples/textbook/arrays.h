// What the textbook examples share: arrays on the device, test data, and comparing results.
// vector_add.cu shows the calls that DeviceArray makes.
#pragma once

#include <cmath>
#include <vector>

#include "../errors.h"

template <class T>
class DeviceArray {
 public:
  // Filled with zeros.
  explicit DeviceArray(size_t count) : DeviceArray(std::vector<T>(count)) {}

  explicit DeviceArray(const std::vector<T>& values) : count_(values.size()) {
    CHECK(cudaMalloc(&pointer_, count_ * sizeof(T)));
    CHECK(cudaMemcpy(pointer_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(pointer_); }

  // So that it can be passed to a kernel.
  operator T*() const { return pointer_; }

  // Waits for the kernels before it, and reports their errors.
  std::vector<T> toHost() const {
    std::vector<T> values(count_);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values.data(), pointer_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  size_t count_;
  T* pointer_ = nullptr;
};

// How many blocks cover `count` items.
__host__ __device__ inline int blocksFor(int count, int perBlock) {
  return (count + perBlock - 1) / perBlock;
}

// From `low` up to `high`, and the same on every run.
template <class T>
std::vector<T> randomValues(size_t count, double low, double high) {
  static unsigned long long state = 1;
  std::vector<T> values(count);
  for (T& value : values) {
    state = state * 6364136223846793005 + 1442695040888963407;
    value = T(low + (high - low) * double(state >> 40) / (1 << 24));
  }
  return values;
}

// Stops the program unless each value is within `tolerance` of the one that the host computed.
template <class T, class Exact>
void compare(const char* name, const std::vector<T>& got, const std::vector<Exact>& wanted,
             double tolerance = 0) {
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (std::fabs(double(got[i]) - double(wanted[i])) <= tolerance) continue;
    fail(std::string(name) + ": element " + std::to_string(i) + " is " + std::to_string(got[i]) +
         ", and should be " + std::to_string(wanted[i]));
  }
  printf("%s: all %zu values are right\n", name, wanted.size());
}
