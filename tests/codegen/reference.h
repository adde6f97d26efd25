// Runs a function of a thread's coordinates on the device and in loops on the host, and compares.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Thread {
  int x, y, z;  // In the grid.
  int id;       // Counts along x first.
};

constexpr int kDataSize = 1 << 17;

inline int failures = 0;

inline void exitOnError(cudaError_t error) {
  if (error == cudaSuccess) return;
  printf("%s\n", cudaGetErrorName(error));
  exit(1);
}

template <class T>
class Buffer {
 public:
  explicit Buffer(const std::vector<T>& values) : count_(values.size()) {
    exitOnError(cudaMalloc(&device_, count_ * sizeof(T)));
    exitOnError(cudaMemcpy(device_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(device_); }

  T* get() const { return device_; }

  void expect(const std::vector<T>& expected, const char* name, int parameter) const {
    exitOnError(cudaGetLastError());
    std::vector<T> got(count_);
    exitOnError(cudaMemcpy(got.data(), device_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < count_; ++i) {
      if (got[i] == expected[i]) continue;
      printf("%s with %d: element %zu is %lld, not %lld\n", name, parameter, i, (long long)got[i],
             (long long)expected[i]);
      ++failures;
      return;
    }
  }

 private:
  T* device_ = nullptr;
  size_t count_;
};

inline std::vector<int> noise(size_t count) {
  std::vector<int> values(count);
  uint32_t state = 1;
  for (int& value : values) value = int((state = state * 1664525 + 1013904223) >> 12);
  return values;
}

template <class Body>
__global__ void runEach(Body body, const int* in, int* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = threadIdx.z;
  body(Thread{x, y, z, int((z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x)}, in, out,
       n);
}

// `in` and `out` point at the middle of their buffers. No two threads may write the same element.
template <class Body>
void compare(const char* name, std::initializer_list<dim3> blocks,
             std::initializer_list<int> parameters, Body body) {
  static const std::vector<int> data = noise(kDataSize);
  const Buffer<int> in(data);
  for (const dim3 block : blocks) {
    const dim3 grid(5, block.y > 1 ? 2 : 1);
    const int width = grid.x * block.x, height = grid.y * block.y;
    for (const int n : parameters) {
      std::vector<int> expected(kDataSize);
      const Buffer<int> out(expected);
      runEach<<<grid, block>>>(body, in.get() + kDataSize / 2, out.get() + kDataSize / 2, n);
      for (int id = 0; id < width * height * int(block.z); ++id) {
        body(Thread{id % width, id / width % height, id / width / height, id}, &data[kDataSize / 2],
             &expected[kDataSize / 2], n);
      }
      out.expect(expected, name, n);
    }
  }
}

#define THREAD [] __host__ __device__(Thread t, const int* in, int* out, int n)
