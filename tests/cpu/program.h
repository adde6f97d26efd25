// What the CUDA programs in this folder share.
#pragma once

#include <cstdio>
#include <cstdlib>

#define EXPECT(condition)                                                  \
  do {                                                                     \
    if (!(condition)) {                                                    \
      std::printf("%s:%d: expected %s\n", __FILE__, __LINE__, #condition); \
      std::exit(1);                                                        \
    }                                                                      \
  } while (false)

#define CHECK(call) EXPECT((call) == cudaSuccess)

// Zeros that both the host and kernels can reach.
template <class T>
T* mappedZeros(size_t count) {
  T* values = nullptr;
  CHECK(cudaMallocHost(&values, count * sizeof(T)));
  memset(values, 0, count * sizeof(T));
  return values;
}
