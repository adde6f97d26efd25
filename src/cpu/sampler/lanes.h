// Eight lanes at a time, in the compiler's generic vectors. A comparison gives Ints that are all
// ones where it holds.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace heddle::cpu::HEDDLE_INSTRUCTION_SET {

inline constexpr unsigned kLanes = 8;

using Ints = std::int32_t __attribute__((vector_size(4 * kLanes)));
using Words = std::uint32_t __attribute__((vector_size(4 * kLanes)));
using Floats = float __attribute__((vector_size(4 * kLanes)));
using Longs = std::int64_t __attribute__((vector_size(8 * kLanes)));
using Doubles = double __attribute__((vector_size(8 * kLanes)));

// The sampler is quick only as one function, in which vectors stay in registers.
#define HEDDLE_INLINE [[gnu::always_inline]] inline

template <class To, class From>
HEDDLE_INLINE To bitsAs(From from) {
  return __builtin_bit_cast(To, from);
}

template <class To, class From>
HEDDLE_INLINE To convert(From from) {
  return __builtin_convertvector(from, To);
}

// Either may be a scalar.
template <class A, class B>
HEDDLE_INLINE auto lesser(A a, B b) {
  const decltype(a + b) zero{};
  return a - zero < b - zero ? a - zero : b - zero;
}

template <class A, class B>
HEDDLE_INLINE auto greater(A a, B b) {
  const decltype(a + b) zero{};
  return a - zero > b - zero ? a - zero : b - zero;
}

template <class T, class Low, class High>
HEDDLE_INLINE T clamp(T value, Low low, High high) {
  return lesser(greater(value, low), high);
}

HEDDLE_INLINE Floats keepWhere(Ints condition, Floats x) {
  return bitsAs<Floats>(bitsAs<Ints>(x) & condition);
}

HEDDLE_INLINE Floats magnitude(Floats x) { return keepWhere(Ints{} + 0x7FFFFFFF, x); }

// The hardware takes a NaN or a denormal for zero.
HEDDLE_INLINE Floats tidy(Floats x) { return keepWhere(magnitude(x) >= 0x1p-126F, x); }

HEDDLE_INLINE Ints floorOf(Floats x) {
  const Ints whole = convert<Ints>(x);
  return whole + (convert<Floats>(whole) > x);
}

// Whether 0 <= index < size.
HEDDLE_INLINE Ints isWithin(Ints index, Ints size) {
  return bitsAs<Words>(index) < bitsAs<Words>(size);
}

HEDDLE_INLINE bool any(Ints condition) {
  using Quarters = std::uint64_t __attribute__((vector_size(4 * kLanes)));
  const auto quarters = bitsAs<Quarters>(condition);
  return (quarters[0] | quarters[1] | quarters[2] | quarters[3]) != 0;
}

// Reads a T at `stride` times each index, and widens it.
template <class T>
HEDDLE_INLINE Ints gather(const void* base, Words index, std::size_t stride = sizeof(T)) {
  // Volatile, or the compiler would take each index out of the vector, which is slower.
  alignas(Words) std::array<std::uint32_t, kLanes> indices;
  std::memcpy(indices.data(), &index, sizeof(index));
  const volatile std::uint32_t* next = indices.data();
  Ints result{};
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    T value = 0;
    std::memcpy(&value, static_cast<const char*>(base) + next[lane] * stride, sizeof(T));
    result[lane] = static_cast<std::int32_t>(value);
  }
  return result;
}

}  // namespace heddle::cpu::HEDDLE_INSTRUCTION_SET
