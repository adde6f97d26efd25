// What every generated program includes: the kernels' parameters, a few device helpers, and a main
// loop that launches each kernel on fresh buffers and prints a hash of all that it wrote.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <vector>

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

// Each buffer is a whole 2 MB page, so that a lane that should be off faults just outside it.
constexpr size_t kBufferBytes = 2 << 20;
// Kernels write only this much of an output buffer, at its end.
constexpr size_t kWrittenBytes = 128 << 10;
constexpr int kOutputs = 5;
// Outputs start as this byte. As floats and doubles they can count in steps of 1 and 2^130 exactly.
constexpr int kFill = 0x4b;

// Values that the compiler can't know. expressions.py relies on them.
struct Parameters {
  const u8* input;
  u8* outputEnds[kOutputs];
  int divisors[3] = {3, 7, 20};
  int count = 77;
  u32 belowZero = 0u - 37;
  u32 belowSignBit = 0x80000000u - 21;
};

__constant__ u16 table[12] = {9, 65535, 0, 4, 300, 1, 77, 32768, 2, 255, 31, 12345};

// NaNs differ in sign and payload from one correct implementation to the next.
template <class Float>
__device__ inline Float number(Float x) {
  return x != x ? Float(1) : x;
}
__device__ inline u32 bitsOf(float x) { return __float_as_uint(number(x)); }
__device__ inline u64 bitsOf(double x) { return __double_as_longlong(number(x)); }

__device__ inline u32 fold(uchar4 v) { return v.x + 3u * v.y + 5u * v.z + 7u * v.w; }
__device__ inline u32 fold(short2 v) { return v.x + 3u * v.y; }
__device__ inline u32 fold(uint2 v) { return v.x + 3u * v.y; }
__device__ inline u32 fold(uint3 v) { return v.x + 3u * v.y + 5u * v.z; }
__device__ inline u32 fold(uint4 v) { return v.x + 3u * v.y + 5u * v.z + 7u * v.w; }

// A real call, with a loop whose length differs between lanes.
static __device__ __noinline__ u32 collatz(u32 x, u32 steps) {
  for (steps &= 7; steps > 0 && x > 1; --steps) x = x & 1 ? 3 * x + 1 : x / 2;
  return x;
}

struct Case {
  int seed;
  void (*kernel)(Parameters);
  dim3 grid, block;
  size_t dynamicSharedBytes;
};

inline void exitOnError(cudaError_t error) {
  if (error == cudaSuccess) return;
  printf("%s\n", cudaGetErrorName(error));
  exit(1);
}

inline u64 mix(u64 x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

inline Parameters allocateBuffers() {
  Parameters parameters;
  std::vector<u64> noise(kBufferBytes / sizeof(u64));
  for (size_t i = 0; i < noise.size(); ++i) noise[i] = mix(i + 1);
  u8* buffer;
  exitOnError(cudaMalloc(&buffer, kBufferBytes));
  exitOnError(cudaMemcpy(buffer, noise.data(), kBufferBytes, cudaMemcpyHostToDevice));
  parameters.input = buffer;
  for (u8*& end : parameters.outputEnds) {
    exitOnError(cudaMalloc(&buffer, kBufferBytes));
    end = buffer + kBufferBytes;
  }
  return parameters;
}

// Runs every case, or only the one whose seed is the program's argument.
inline int runCases(int argc, char** argv, std::initializer_list<Case> cases) {
  const Parameters parameters = allocateBuffers();
  std::vector<u64> written(kWrittenBytes / sizeof(u64));
  for (const Case& test : cases) {
    if (argc > 1 && atoi(argv[1]) != test.seed) continue;
    for (u8* end : parameters.outputEnds)
      exitOnError(cudaMemset(end - kWrittenBytes, kFill, kWrittenBytes));
    test.kernel<<<test.grid, test.block, test.dynamicSharedBytes>>>(parameters);
    exitOnError(cudaGetLastError());
    u64 hash = 0;
    for (u8* end : parameters.outputEnds) {
      exitOnError(
          cudaMemcpy(written.data(), end - kWrittenBytes, kWrittenBytes, cudaMemcpyDeviceToHost));
      for (u64 word : written) hash = mix(hash + word);
    }
    printf("%d %016llx\n", test.seed, hash);
  }
  return 0;
}
