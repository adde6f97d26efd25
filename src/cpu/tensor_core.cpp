// A tensor core does not round each step of a dot product. It lines up all the exact products and
// the addend with the largest exponent among them, cuts each off 25 places below that, adds them
// exactly, and rounds the sum once, toward zero for a float. A product's exponent is the sum of its
// factors', even if their significands carry. Doubles are an ordinary chain of fused multiply-adds.
// All this was found by comparison with an H100: see tests/ptx/forms.py.
//
// Every step is exact in doubles, which also carry infinities and NaNs through by themselves. A
// vector runs across the 8 columns of a tile.
#include "cpu/tensor_core.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "cpu/rounding.h"

// Only what is inlined into multiplyWithAvx2() is compiled for it.
#define INLINED __attribute__((always_inline))
#define INLINE INLINED inline

namespace heddle::cpu {
namespace {

using codegen::MatrixProduct;
using Variant = MatrixProduct::Variant;
using ptx::Type;

constexpr std::size_t kLines = 8;
constexpr std::size_t kWords = codegen::kWarpLanes;  // In a register.
constexpr std::size_t kMostTiles = 8;                // Of a factor.
constexpr int kKeptPlaces = 25;
constexpr int kZeroExponent = -400;  // Below every sum of two others.

template <class T>
using Across = T __attribute__((ext_vector_type(kLines)));

template <class T>
INLINE T load(const void* array, std::size_t index) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(array) + index * sizeof(T), sizeof(T));
  return value;
}

template <class T>
INLINE Across<T> loadAcross(const T* first) {
  return load<Across<T>>(first, 0);
}

// A row of a tile of the sum, from the place of its first column.
template <class T>
INLINE Across<T> loadRow(const T* even) {
  using Half = T __attribute__((ext_vector_type(kLines / 2)));
  return __builtin_shufflevector(load<Half>(even, 0), load<Half>(even + kWords, 0), 0, 1, 2, 3, 4,
                                 5, 6, 7);
}

// Columns are taken in the order of the sum's registers: first the even ones, then the odd.
constexpr std::size_t columnAt(std::size_t place) { return place % 4 * 2 + place / 4; }

// Turns B's tiles over, so that the 8 columns at each k are neighbours.
template <class T>
INLINE auto turnOver(const MatrixProduct& product, const void* b) {
  constexpr std::size_t kLength = 4 * std::max<std::size_t>(1, 4 / sizeof(T));
  std::array<T, kMostTiles * kLines * kLength> turned;
  for (std::size_t tile = 0; tile < std::size_t{product.columns} * product.depth; ++tile) {
    for (std::size_t k = 0; k < kLength; ++k) {
      for (std::size_t place = 0; place < kLines; ++place) {
        turned[(tile * kLength + k) * kLines + place] =
            load<T>(b, (tile * kLines + columnAt(place)) * kLength + k);
      }
    }
  }
  return turned;
}

// One row of one tile of the sum, and where the elements that make it lie in the two factors.
template <class Word, std::size_t kLength>
struct SumRow {
  Across<Word> sums;
  std::size_t depth;
  std::size_t inSum;
  std::size_t inA;
  std::size_t inB;

  // Calls `step` for each k, with the index of A's element and of the first of B's eight.
  template <class Step>
  INLINE void forEachK(Step step) const {
    for (std::size_t tile = 0; tile < depth; ++tile) {
      const std::size_t start = tile * kLength * kLines;
#pragma GCC unroll 8
      for (std::size_t k = 0; k < kLength; ++k) step(inA + start + k, inB + start + k * kLines);
    }
  }
};

template <class Word, std::size_t kLength, class Update>
INLINE void updateRows(const MatrixProduct& product, void* c, Update update) {
  const std::size_t stride = product.depth * kLength * kLines;
  auto* sums = static_cast<Word*>(c);
  for (std::size_t down = 0; down < product.rows; ++down) {
    for (std::size_t across = 0; across < product.columns; ++across) {
      for (std::size_t line = 0; line < kLines; ++line) {
        const std::size_t at = (down * product.columns + across) * 2 * kWords + 4 * line;
        SumRow<Word, kLength> row{loadRow(sums + at), product.depth, at,
                                  down * stride + line * kLength, across * stride};
        update(row);
        const auto even = row.sums.lo;
        const auto odd = row.sums.hi;
        std::memcpy(sums + at, &even, sizeof(even));
        std::memcpy(sums + at + kWords, &odd, sizeof(odd));
      }
    }
  }
}

INLINE double powerOfTwo(int exponent) {
  return std::bit_cast<double>(std::uint64_t(exponent + 1023) << 52);
}

// A denormal has the exponent of its format's smallest normal number.
INLINE int exponentOf(float value, int lowest) {
  const auto size = std::bit_cast<std::int32_t>(value) & 0x7FFFFFFF;
  return size == 0 ? kZeroExponent : std::max((size >> 23) - 127, lowest);
}

template <Type kType, class Bits>
INLINE float widen(Bits bits) {
  if (kType == Type::Tf32) return std::bit_cast<float>(bits & ~0x1FFFU);
  if (kType == Type::Bf16) return std::bit_cast<float>(std::uint32_t{bits} << 16);
  const std::int32_t size = bits & 0x7FFF;
  const std::int32_t normal = (size << 13) + ((size >= 0x7C00 ? 255 - 31 : 127 - 15) << 23);
  const auto denormal = std::bit_cast<std::int32_t>(float(size) * 0x1p-24F);
  return std::bit_cast<float>((size < 0x400 ? denormal : normal) | (bits & 0x8000U) << 16);
}

struct Floats {
  template <Type kType, class Bits>
  INLINE void decode(const void* elements, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const float value = widen<kType>(load<Bits>(elements, i));
      values[i] = value;
      exponents[i] = exponentOf(value, kType == Type::F16 ? -14 : -126);
    }
  }

  std::array<double, kMostTiles * kLines * 8> values;
  std::array<int, kMostTiles * kLines * 8> exponents;
};

// Toward zero, except that a sum beyond every float is infinite. For an f16, to odd. A zero has no
// sign.
INLINE float roundSum(double sum, bool toOdd) {
  const auto bits = std::bit_cast<std::int64_t>(sum);
  constexpr std::int64_t kDropped = (1 << 29) - 1;
  const std::int64_t sticky = ((bits & kDropped) + kDropped) & (toOdd ? kDropped + 1 : 0);
  const double denormal = std::trunc(sum * 0x1p149) * 0x1p-149;
  const double size = std::abs(sum);
  double rounded = size < 0x1p-126 ? denormal : std::bit_cast<double>((bits & ~kDropped) | sticky);
  rounded = size <= (toOdd ? 0x1p-25 : 0) ? 0 : rounded + 0.0;
  return float(sum != sum ? std::bit_cast<double>(INT64_MAX) : rounded);
}

template <Type kType, class Bits>
INLINE void multiplyFloats(const MatrixProduct& product, const void* a, const void* b, void* c) {
  constexpr std::size_t kLength = 16 / sizeof(Bits);
  const std::size_t stride = product.depth * kLength * kLines;
  Floats left;
  Floats right;
  left.decode<kType, Bits>(a, product.rows * stride);
  right.decode<kType, Bits>(turnOver<Bits>(product, b).data(), product.columns * stride);
  const bool halfSum = product.variant == Variant::HalfSum;
  const bool sparse = product.sparse;

  // Each step is taken for all the sums before the next, so that none waits for the one before.
  auto* sums = static_cast<float*>(c);
  const std::size_t count = 2 * kWords * product.rows * product.columns;
  std::array<int, kMostTiles * kWords> tops;
  for (std::size_t i = 0; i < count; ++i) tops[i] = exponentOf(sums[i], halfSum ? -14 : -126);
  updateRows<int, kLength>(product, tops.data(), [&](auto& row) INLINED {
    row.forEachK([&](std::size_t i, std::size_t j) INLINED {
      const auto exponent = left.exponents[i] + loadAcross(&right.exponents[j]);
      row.sums = __builtin_elementwise_max(row.sums, exponent);
    });
  });
  std::array<double, kMostTiles * kWords> scales;
  std::array<double, kMostTiles * kWords> totals;
  for (std::size_t i = 0; i < count; ++i) {
    scales[i] = powerOfTwo(kKeptPlaces - tops[i]);
    totals[i] = std::trunc(sums[i] * scales[i]);
  }
  updateRows<double, kLength>(product, totals.data(), [&](auto& row) INLINED {
    const auto scale = loadRow(&scales[row.inSum]);
    row.forEachK([&](std::size_t i, std::size_t j) INLINED {
      const double factor = left.values[i];
      if (sparse && factor == 0 && std::signbit(factor)) return;
      row.sums += __builtin_elementwise_trunc(factor * loadAcross(&right.values[j]) * scale);
    });
  });
  for (std::size_t i = 0; i < count; ++i) {
    sums[i] = roundSum(totals[i] * powerOfTwo(tops[i] - kKeptPlaces), halfSum);
  }
}

INLINE void multiplyDoubles(const MatrixProduct& product, const void* a, const void* b, void* c) {
  const auto right = turnOver<double>(product, b);
  if (product.rounding == codegen::Rounding::Nearest) {
    return updateRows<double, 4>(product, c, [&](auto& row) INLINED {
      row.forEachK([&](std::size_t i, std::size_t j) INLINED {
        const Across<double> factor = load<double>(a, i);
        row.sums = __builtin_elementwise_fma(factor, loadAcross(&right[j]), row.sums);
      });
    });
  }
  updateRows<std::uint64_t, 4>(product, c, [&](auto& row) {
    row.forEachK([&](std::size_t i, std::size_t j) {
      for (std::size_t n = 0; n < kLines; ++n) {
        row.sums[n] =
            computeRounded(codegen::RoundedOp::FmaF64, product.rounding, load<std::uint64_t>(a, i),
                           std::bit_cast<std::uint64_t>(right[j + n]), row.sums[n]);
      }
    });
  });
}

// Spreads each run of `kRun` words over several runs, one for each of their fields.
template <unsigned kBits, std::size_t kRun>
INLINE auto spreadFields(const void* words, std::size_t tiles, Type type) {
  constexpr std::size_t kFields = 32 / kBits;
  const std::uint32_t sign = ptx::isSigned(type) ? 1U << (kBits - 1) : 0;
  std::array<std::uint32_t, kMostTiles * kWords * kFields> fields;
  for (std::size_t first = 0; first < tiles * kWords; first += kRun) {
    for (std::size_t field = 0; field < kFields; ++field) {
      for (std::size_t i = 0; i < kRun; ++i) {
        const std::uint32_t top = load<std::uint32_t>(words, first + i)
                                  << (32 - kBits * (field + 1));
        fields[first * kFields + field * kRun + i] = ((top >> (32 - kBits)) ^ sign) - sign;
      }
    }
  }
  return fields;
}

// Single bits stay together, in fields of 32.
template <unsigned kBits>
INLINE void multiplyIntegers(const MatrixProduct& product, const void* a, const void* b, void* c) {
  using Limits = std::numeric_limits<std::int32_t>;
  const auto left = spreadFields<kBits, 1>(a, product.rows * product.depth, product.a);
  const auto right = spreadFields<kBits, kLines>(turnOver<std::uint32_t>(product, b).data(),
                                                 product.columns * product.depth, product.b);
  const auto times = [&](std::uint32_t x, std::uint32_t y) -> std::uint32_t {
    if (kBits < 32) return x * y;
    return std::popcount(product.variant == Variant::Xor ? x ^ y : x & y);
  };
  updateRows<std::int32_t, 128 / kBits>(product, c, [&](auto& row) INLINED {
    Across<std::uint32_t> total{};
    row.forEachK([&](std::size_t i, std::size_t j) INLINED {
      for (std::size_t n = 0; n < kLines; ++n) total[n] += times(left[i], right[j + n]);
    });
    for (std::size_t n = 0; n < kLines; ++n) {
      const std::int64_t sum = std::int64_t{row.sums[n]} + std::int32_t(total[n]);
      row.sums[n] = std::int32_t(product.variant == Variant::Saturating
                                     ? std::clamp<std::int64_t>(sum, Limits::min(), Limits::max())
                                     : sum);
    }
  });
}

INLINE void multiply(const MatrixProduct& product, const void* a, const void* b, void* c) {
  switch (product.a) {
    case Type::F16: return multiplyFloats<Type::F16, std::uint16_t>(product, a, b, c);
    case Type::Bf16: return multiplyFloats<Type::Bf16, std::uint16_t>(product, a, b, c);
    case Type::Tf32: return multiplyFloats<Type::Tf32, std::uint32_t>(product, a, b, c);
    case Type::F64: return multiplyDoubles(product, a, b, c);
    case Type::B1: return multiplyIntegers<32>(product, a, b, c);
    case Type::U4:
    case Type::S4: return multiplyIntegers<4>(product, a, b, c);
    default: return multiplyIntegers<8>(product, a, b, c);
  }
}

#ifdef __x86_64__
[[gnu::target("avx2,fma")]] void multiplyWithAvx2(MatrixProduct product, const void* a,
                                                  const void* b, void* c) {
  multiply(product, a, b, c);
}
#endif

[[gnu::noinline]] void multiplyAnywhere(MatrixProduct product, const void* a, const void* b,
                                        void* c) {
  multiply(product, a, b, c);
}

}  // namespace

void multiplyTiles(MatrixProduct product, const void* a, const void* b, void* c) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return multiplyWithAvx2(product, a, b, c);
  }
#endif
  multiplyAnywhere(product, a, b, c);
}

}  // namespace heddle::cpu
