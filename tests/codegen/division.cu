// Integer division on edge values, by each of the ways in which it is lowered, against the host.
#include <limits>

#include "reference.h"

template <class T>
__host__ __device__ bool isDefined(T a, T b) {
  return b != 0 && !(T(-1) < 0 && b == T(-1) && a == T(T(1) << (8 * sizeof(T) - 1)));
}

// Block j divides every value by value j. Rotating gives each lane a divisor of its own.
template <class T, bool kRotates>
__global__ void divide(const T* values, T* results) {
  const T a = values[threadIdx.x];
  const T b = values[kRotates ? (blockIdx.x + threadIdx.x) % blockDim.x : blockIdx.x];
  if (!isDefined(a, b)) return;
  T* own = results + 2 * blockIdx.x * blockDim.x + threadIdx.x;
  own[0] = a / b;
  own[blockDim.x] = a % b;
}

template <class T, bool kRotates>
static void check(const char* name, const std::vector<T>& values) {
  const int count = int(values.size());
  std::vector<T> expected(2 * count * count);
  const Buffer<T> in(values), out(expected);
  divide<T, kRotates><<<count, count>>>(in.get(), out.get());
  for (int j = 0; j < count; ++j) {
    for (int i = 0; i < count; ++i) {
      const T a = values[i], b = values[kRotates ? (i + j) % count : j];
      if (!isDefined(a, b)) continue;
      expected[2 * j * count + i] = a / b;
      expected[(2 * j + 1) * count + i] = a % b;
    }
  }
  out.expect(expected, name, kRotates);
}

// Sets of values that stay below each bound at which the method changes, and one that does not.
template <class T>
static void checkType(const char* name) {
  for (const int bits : {23, 31, 64}) {
    std::vector<T> values = {0, 3, 7, 10, 49, 98, 1000};
    for (int bit = 0; bit < std::min<int>(bits, 8 * sizeof(T)); ++bit) {
      const uint64_t power = uint64_t{1} << bit;
      values.insert(values.end(), {T(power), T(2 * power - 1), T(power + power / 3)});
      if (bits == 64) values.insert(values.end(), {T(-power), T(1 - power)});
    }
    check<T, false>(name, values);
    check<T, true>(name, values);
  }
}

int main() {
  checkType<int16_t>("int16_t");
  checkType<uint16_t>("uint16_t");
  checkType<int32_t>("int32_t");
  checkType<uint32_t>("uint32_t");
  checkType<int64_t>("int64_t");
  checkType<uint64_t>("uint64_t");
  return failures;
}
