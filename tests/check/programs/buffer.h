// Device memory that starts as zeros, and frees itself.
#pragma once

template <class T>
class Buffer {
 public:
  explicit Buffer(size_t count, bool cleared = true) {
    cudaMalloc(&data_, count * sizeof(T));
    if (cleared) cudaMemset(data_, 0, count * sizeof(T));
    cudaDeviceSynchronize();
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(data_); }
  operator T*() const { return data_; }

 private:
  T* data_ = nullptr;
};

constexpr bool kUncleared = false;
constexpr unsigned kAllLanes = 0xffffffff;
