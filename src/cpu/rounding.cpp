#include "cpu/rounding.h"

#include <array>
#include <bit>
#include <cfenv>
#include <cmath>

namespace heddle::cpu {
namespace {

using codegen::RoundedOp;

constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

float f32(std::uint64_t value) { return std::bit_cast<float>(std::uint32_t(value)); }
double f64(std::uint64_t value) { return std::bit_cast<double>(value); }
// Single-precision arithmetic has one NaN.
std::uint64_t bits(float value) {
  return std::isnan(value) ? 0x7FFFFFFF : std::bit_cast<std::uint32_t>(value);
}
std::uint64_t bits(double value) { return std::bit_cast<std::uint64_t>(value); }

// Processors convert only signed integers, and compilers' sequences for unsigned ones assume the
// default mode. Halving with a sticky low bit leaves one rounding, in the current mode.
template <class Float>
Float fromUnsigned(std::uint64_t value) {
  if (std::int64_t(value) >= 0) return Float(std::int64_t(value));
  return 2 * Float(std::int64_t(value >> 1 | (value & 1)));
}

std::uint64_t compute(RoundedOp op, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  switch (op) {
    case RoundedOp::AddF32: return bits(f32(a) + f32(b));
    case RoundedOp::MulF32: return bits(f32(a) * f32(b));
    case RoundedOp::FmaF32: return bits(std::fma(f32(a), f32(b), f32(c)));
    case RoundedOp::DivF32: return bits(f32(a) / f32(b));
    case RoundedOp::SqrtF32: return bits(std::sqrt(f32(a)));
    case RoundedOp::AddF64: return bits(f64(a) + f64(b));
    case RoundedOp::MulF64: return bits(f64(a) * f64(b));
    case RoundedOp::FmaF64: return bits(std::fma(f64(a), f64(b), f64(c)));
    case RoundedOp::DivF64: return bits(f64(a) / f64(b));
    case RoundedOp::SqrtF64: return bits(std::sqrt(f64(a)));
    case RoundedOp::F64ToF32: return std::bit_cast<std::uint32_t>(float(f64(a)));
    case RoundedOp::S64ToF32: return bits(float(std::int64_t(a)));
    case RoundedOp::U64ToF32: return bits(fromUnsigned<float>(a));
    case RoundedOp::S64ToF64: return bits(double(std::int64_t(a)));
    case RoundedOp::U64ToF64: return bits(fromUnsigned<double>(a));
  }
  __builtin_unreachable();
}

}  // namespace

// This file is built with -frounding-math, which keeps the arithmetic between the two calls.
std::uint64_t computeRounded(RoundedOp op, codegen::Rounding rounding, std::uint64_t a,
                             std::uint64_t b, std::uint64_t c) {
  std::fesetround(kModes[std::size_t(rounding)]);
  const volatile std::uint64_t result = compute(op, a, b, c);
  std::fesetround(FE_TONEAREST);
  return result;
}

}  // namespace heddle::cpu
