// Helpers for the conformance programs: moving arrays to and from the device, and printing them in
// a form that is the same on every machine. Changing what they print means recording again.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <vector>

using std::vector;

inline void exitOnError(cudaError_t error, const char* file, int line) {
  if (error == cudaSuccess) return;
  printf("%s:%d: %s\n", file, line, cudaGetErrorName(error));
  exit(1);
}
#define CHECK(call) exitOnError(call, __FILE__, __LINE__)
#define REPORT(label, call) printf("%s: %s\n", label, cudaGetErrorName(call))

// A xorshift generator. Each program that uses it sets its own seed.
inline unsigned randomState;

inline unsigned randomBits() {
  randomState ^= randomState << 13;
  randomState ^= randomState >> 17;
  randomState ^= randomState << 5;
  return randomState;
}

// Whole numbers from low to high inclusive.
template <class T>
vector<T> randoms(size_t count, int low, int high) {
  vector<T> values(count);
  for (auto& value : values) value = T(low + int(randomBits() % unsigned(high - low + 1)));
  return values;
}

template <class T>
T* upload(const vector<T>& values) {
  T* device;
  CHECK(cudaMalloc(&device, values.size() * sizeof(T)));
  CHECK(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  return device;
}

template <class T>
T* zeros(size_t count) {
  T* device;
  CHECK(cudaMalloc(&device, count * sizeof(T)));
  CHECK(cudaMemset(device, 0, count * sizeof(T)));
  CHECK(cudaDeviceSynchronize());
  return device;
}

template <class T>
vector<T> download(const T* device, size_t count) {
  vector<T> values(count);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

// 64-bit FNV-1a over every byte.
template <class T>
unsigned long long fnv(const vector<T>& values) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(values.data());
  unsigned long long hash = 0xcbf29ce484222325ull;
  for (size_t i = 0; i < values.size() * sizeof(T); i++)
    hash = (hash ^ bytes[i]) * 0x100000001b3ull;
  return hash;
}

// Prints a space and a value, with enough digits to tell it from its neighbours.
template <class T>
void put(T value) {
  if constexpr (std::is_floating_point_v<T>)
    value != value ? printf(" nan") : printf(" %.*g", sizeof(T) == 4 ? 9 : 17, double(value));
  else if constexpr (std::is_signed_v<T>)
    printf(" %lld", (long long)value);
  else
    printf(" %llu", (unsigned long long)value);
}

template <class T>
void show(const char* label, const T* device, size_t count) {
  printf("%s:", label);
  for (T value : download(device, count)) put(value);
  printf("\n");
}

template <class T>
void showHex(const char* label, const T* device, size_t count) {
  printf("%s:", label);
  for (T value : download(device, count))
    printf(" %0*llx", int(2 * sizeof(T)), (unsigned long long)value);
  printf("\n");
}

// Prints a hash of a device array (all NaNs count as equal) and four samples.
template <class T>
void digest(const char* label, const T* device, size_t count) {
  vector<T> values = download(device, count);
  if constexpr (std::is_floating_point_v<T>)
    for (T& value : values)
      if (value != value) value = T(NAN);
  printf("%s: fnv %016llx samples", label, fnv(values));
  for (size_t i : {size_t(0), count / 3, count * 5 / 7, count - 1}) put(values[i]);
  printf("\n");
}

inline void verdict(const char* label, bool good) {
  printf("%s: %s\n", label, good ? "ok" : "WRONG");
}
