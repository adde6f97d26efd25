// Device arrays of small whole numbers, on which most routines are exact, and a way to print them.
#pragma once

#include <cuComplex.h>
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define OK(call)                                        \
  do {                                                  \
    if (const int status = (call)) {                    \
      printf("line %d: status %d\n", __LINE__, status); \
    }                                                   \
  } while (0)

#define SHOW(call) printf("%s: %d\n", #call, int(call))

// From -2 to 2.
inline int smallNumber() {
  static unsigned state = 1;
  state = state * 1664525 + 1013904223;
  return int((state >> 16) % 5) - 2;
}

// The type of a number's parts.
template <class T>
struct Part {
  using Type = T;
};
template <>
struct Part<cuComplex> {
  using Type = float;
};
template <>
struct Part<cuDoubleComplex> {
  using Type = double;
};

template <class T>
class DeviceArray {
 public:
  using Real = typename Part<T>::Type;
  static constexpr size_t kParts = sizeof(T) / sizeof(Real);

  explicit DeviceArray(size_t count) : count_(count) {
    OK(cudaMalloc(&data_, count * sizeof(T)));
    std::vector<Real> parts(count * kParts);
    for (Real& part : parts) part = Real(float(smallNumber()));
    write(parts);
  }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  operator T*() const { return data_; }

  void write(const std::vector<Real>& parts) {
    OK(cudaMemcpy(data_, parts.data(), parts.size() * sizeof(Real), cudaMemcpyHostToDevice));
    OK(cudaDeviceSynchronize());
  }

  std::vector<Real> read() const {
    std::vector<Real> parts(count_ * kParts);
    OK(cudaDeviceSynchronize());
    OK(cudaMemcpy(parts.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return parts;
  }

  void set(size_t index, float real) {
    std::vector<Real> parts = read();
    for (size_t i = 0; i < kParts; ++i) parts[index * kParts + i] = i == 0 ? real : 0;
    write(parts);
  }

  // A weighted sum, which a small rounding error changes little and a misplaced value changes much.
  double summary() const {
    double sum = 0, weight = 0;
    for (const Real part : read()) sum += double(part) * (1 + std::fmod(weight += 0.618, 1));
    return sum;
  }

 private:
  size_t count_;
  T* data_ = nullptr;
};

// Exact sums are multiples of 0.0005, so the small shift keeps them clear of rounding's edges.
inline void put(double value) { printf(" %.2f", std::round(value * 100 + 0.026) / 100 + 0.0); }
