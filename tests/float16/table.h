// Evaluates a list of expressions on many inputs, in a kernel and on the host, and prints a hash of
// each one's results, to be compared with what nvcc's build printed on a GPU.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

using Bits = unsigned long long;

template <class To, class From>
__host__ __device__ To fromBits(const From& bits) {
  To value{};
  memcpy(static_cast<void*>(&value), &bits, sizeof(To) < sizeof bits ? sizeof(To) : sizeof bits);
  return value;
}

// What a list of expressions writes to. A list is a class with kCases, and with a function
// `evaluate(index, row, settings...)` that has one ROW for each expression.
struct Row {
  Bits* next;
  int stride;
  std::vector<std::string>* labels;

  template <class T>
  __host__ __device__ void operator()(const char* label, const T& result) {
    static_assert(sizeof result <= sizeof(Bits));
    *next = fromBits<Bits>(result);
    next += stride;
#ifndef __CUDA_ARCH__
    if (labels) labels->push_back(label);
#endif
  }
};

// nvcc has some of the functions on the device only, so its build leaves the host out.
#if defined(__CUDA_ARCH__) || defined(__HEDDLE__)
#define ROW(...) row(#__VA_ARGS__, __VA_ARGS__)
constexpr bool kHostEvaluates = true;
#else
#define ROW(...) row(#__VA_ARGS__, 0)
constexpr bool kHostEvaluates = false;
#endif

template <class List, class... Settings>
__global__ void evaluateList(Bits* results, Settings... settings) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < List::kCases) List::evaluate(index, Row{results + index, List::kCases}, settings...);
}

inline Bits hashOf(const Bits* values, int count) {
  Bits hash = 0xcbf29ce484222325;
  for (int i = 0; i < count; ++i) hash = (hash ^ values[i] ^ hash >> 29) * 0x100000001b3;
  return hash;
}

template <class List, class... Settings>
void printHashes(const char* title, Settings... settings) {
  constexpr int kMostRows = 256, kCases = List::kCases;
  std::vector<std::string> labels;
  std::vector<Bits> onHost(kMostRows * kCases), onDevice(onHost.size());
  for (int i = 0; i < kCases; ++i) {
    List::evaluate(i, Row{&onHost[i], kCases, i ? nullptr : &labels}, settings...);
  }

  Bits* results;
  cudaMalloc(&results, onDevice.size() * sizeof(Bits));
  evaluateList<List><<<(kCases + 127) / 128, 128>>>(results, settings...);
  cudaMemcpy(onDevice.data(), results, onDevice.size() * sizeof(Bits), cudaMemcpyDeviceToHost);
  printf("%s: %s\n", title, cudaGetErrorName(cudaGetLastError()));
  for (size_t i = 0; i < labels.size(); ++i) {
    const Bits hash = hashOf(&onDevice[i * kCases], kCases);
    const bool hostAgrees = !kHostEvaluates || hash == hashOf(&onHost[i * kCases], kCases);
    printf("%016llx %s%s\n", hash, labels[i].c_str(), hostAgrees ? "" : " differs on the host");
  }
  cudaFree(results);
}

// Spreads consecutive numbers over all 64 bits.
__host__ __device__ inline Bits scramble(Bits x) {
  x = (x + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 31) * 0xbf58476d1ce4e5b9;
  return x ^ x >> 29;
}

// Random bits, most of whose tail is all zeros or all ones, so that many are at or beside a tie.
__host__ __device__ inline Bits nearTie(int index, int width) {
  const Bits bits = scramble(index), choice = scramble(~index);
  return (bits >> choice % width << choice % width) + (choice >> 32) % 3 - 1;
}

// Half of these have an exponent near that of 1.
__host__ __device__ inline float testFloat(int index) {
  constexpr unsigned kEdges[] = {0,          1,          0x400000,   0x400001,   0x800000,
                                 0x33000000, 0x33000001, 0x43e80000, 0x43e80001, 0x47700000,
                                 0x477fefff, 0x477ff000, 0x7f000001, 0x7f7fffff, 0x7f800000,
                                 0x7f800001, 0x7fc00000};
  if (index < 34) return fromBits<float>(kEdges[index / 2] | unsigned(index) << 31);
  const unsigned bits = nearTie(index, 24);
  return fromBits<float>(index % 2 ? bits : (bits & 0x807fffff) | (100 + index / 2 % 46) << 23);
}

// Beside a float, by less than a float can show.
__host__ __device__ inline double testDouble(int index) {
  const double value = testFloat(index);
  if (value != value) return fromBits<double>(0x7ff8000000000000 | Bits(index) << 63);
  if (index < 34 || value - value != 0) return value;
  if (index % 64 == 0) return value * (index % 128 ? 1e200 : 1e-200);
  return value * (1 + (index / 3 % 3 - 1) * 0x1p-40);
}

__host__ __device__ inline long long testInteger(int index) {
  const Bits size = nearTie(index, 64) >> index / 2 % 64;
  return index % 2 ? -size : size;
}
