// Blending texels. The hardware takes four at a time, with integer weights that add up to 256 over
// all the passes of a fetch: one for a plane, two for a volume, and twice that between two levels.
//
// Integers are summed exactly and rounded to 16 bits. Floats are summed in fixed point: a pass's
// four are aligned to the largest and lose the bits that fall off the end, and the total is rounded
// to the texels' own precision, with ties away from zero.
#pragma once

#include "cpu/sampler/texels.h"

namespace heddle::cpu::HEDDLE_INSTRUCTION_SET {

// Indexed by x + 2y.
struct Pass {
  std::array<Texels, 4> texels;
  std::array<Ints, 4> weights;
  // Whether the weight was above zero before it was rounded. An infinity or a NaN counts if so.
  std::array<Ints, 4> counts;
  std::array<Ints, 4> missing;  // Only on a seamless cube, at its corners.

  // Shares `total` among the four, at fractions `x` and `y` in 256ths.
  HEDDLE_INLINE void weigh(Ints total, Ints counted, Ints x, Ints y) {
    const auto share = [](Ints whole, Ints part) { return (whole * part + 128) >> 8; };
    const Ints right = share(total, x);
    weights[3] = share(right, y);
    weights[1] = right - weights[3];
    weights[0] = share(total - right, 256 - y);
    weights[2] = total - right - weights[0];
    counts = {counted, counted & (x > 0), counted & (y > 0), counted & (x > 0) & (y > 0)};
  }

  HEDDLE_INLINE void passOnMissingWeight() {
    for (unsigned i = 0; i < 4; ++i) {
      const Ints spare = weights[i] & missing[i];
      const Ints third = (spare + 1) / 3;
      for (unsigned other = 1; other < 4; ++other) {
        weights[i ^ other] += other < 3 ? third : spare - 2 * third;
        counts[i ^ other] |= counts[i] & missing[i];
      }
      weights[i] -= spare;
      counts[i] &= ~missing[i];
    }
  }
};

struct FloatPrecision {
  int resultBits;
  int alignedBits;    // What the largest of a pass's four texels keeps.
  int leastExponent;  // With a float's bias.
};

HEDDLE_INLINE FloatPrecision precisionOf(Encoding encoding) {
  if (encoding == Encoding::Float) return {24, 28, 1};
  return {11, encoding == Encoding::Half ? 15 : 8, 113};
}

// 2 to the power of `exponent` - 127.
HEDDLE_INLINE Floats powerOfTwo(Ints exponent) { return bitsAs<Floats>(exponent << 23); }

// The sum for one channel.
class Blend {
 public:
  HEDDLE_INLINE void add(const TextureTraits& texture, unsigned channel, const Pass& pass,
                         bool isFirst) {
    const Encoding encoding = texture.encodingOf(channel);
    std::array<Ints, 4> values;
    for (unsigned i = 0; i < 4; ++i) values[i] = channelOf(texture, pass.texels[i], channel);
    if (isNormalised(encoding)) {
      if (isFirst) fixed_ = Ints{};
      for (unsigned i = 0; i < 4; ++i) fixed_ += values[i] * pass.weights[i];
      return;
    }
    std::array<Ints, 4> exponents;
    for (unsigned i = 0; i < 4; ++i) {
      if (encoding == Encoding::Half) values[i] = widenHalf(values[i]);
      exponents[i] = values[i] >> 23 & 0xFF;
      if (encoding != Encoding::Srgb) continue;
      const Ints entry = gather<std::uint32_t>(texture.srgbValues, bitsAs<Words>(values[i]));
      values[i] = entry & ~0xFF;
      exponents[i] = entry & 0xFF;
    }
    addFloats(values, exponents, pass, precisionOf(encoding), isFirst);
  }

  [[nodiscard]] HEDDLE_INLINE Ints result(const TextureTraits& texture, unsigned channel) const {
    const Encoding encoding = texture.encodingOf(channel);
    if (!isNormalised(encoding)) return roundFloats(precisionOf(encoding));
    const bool isSigned = encoding == Encoding::SignedNormalised;
    if (texture.channelBits == 16) return normalise((fixed_ + 128) >> 8, 16, isSigned);
    if (!isSigned) return normalise((fixed_ * 257 + 128) >> 8, 16, false);
    return normalise(fixed_ + (((fixed_ >> 4) + (fixed_ >> 12) + 4) >> 3), 16, true);
  }

 private:
  static constexpr int kSignBit = INT32_MIN;

  HEDDLE_INLINE static bool isNormalised(Encoding encoding) {
    return encoding == Encoding::UnsignedNormalised || encoding == Encoding::SignedNormalised;
  }

  HEDDLE_INLINE void addFloats(const std::array<Ints, 4>& values, std::array<Ints, 4> exponents,
                               const Pass& pass, FloatPrecision precision, bool isFirst) {
    if (isFirst) {
      unbounded_ = Floats{};
      signs_ = Ints{} + kSignBit;
    }
    if (any(greater(greater(exponents[0], exponents[1]), greater(exponents[2], exponents[3])) ==
            255)) [[unlikely]] {
      for (unsigned i = 0; i < 4; ++i) {
        unbounded_ += keepWhere(pass.counts[i] & (exponents[i] == 255), bitsAs<Floats>(values[i]));
        exponents[i] &= exponents[i] != 255;
      }
    }
    Ints largest = Ints{} + precision.leastExponent;
    for (unsigned i = 0; i < 4; ++i) {
      signs_ &= values[i] | ~pass.counts[i];
      exponents[i] &= pass.weights[i] > 0;
      largest = greater(largest, exponents[i]);
    }
    // In two steps, since the whole factor may be too large for a float.
    const Floats toUnits = powerOfTwo(255 - largest);
    const auto unitsToBits = static_cast<float>(1 << (precision.alignedBits - 2));
    Doubles sum{};
    for (unsigned i = 0; i < 4; ++i) {
      const Floats value = keepWhere(exponents[i] > 0, bitsAs<Floats>(values[i]));
      sum += convert<Doubles>(convert<Ints>(value * toUnits * unitsToBits)) *
             convert<Doubles>(pass.weights[i]);
    }
    sum *= convert<Doubles>(powerOfTwo(largest)) * (0x1p-9 / unitsToBits);
    exponent_ = isFirst ? largest : greater(exponent_, largest);
    total_ = isFirst ? sum : truncate(total_, precision) + truncate(sum, precision);
  }

  // Passes are added in a register whose exponent moves in steps of four.
  [[nodiscard]] HEDDLE_INLINE Doubles truncate(Doubles value, FloatPrecision precision) const {
    const Doubles unit = convert<Doubles>(powerOfTwo((exponent_ & ~3) + 1)) *
                         (0x1p-8 / (1 << precision.alignedBits));
    const Doubles shifter = unit * 0x1.8p52;
    const Doubles nearest = value + shifter - shifter;
    return nearest > value ? nearest - unit : nearest;
  }

  [[nodiscard]] HEDDLE_INLINE Ints roundFloats(FloatPrecision precision) const {
    const std::int64_t unit = std::int64_t{1} << (53 - precision.resultBits);
    const auto round = [&](Doubles x) {
      return bitsAs<Doubles>((bitsAs<Longs>(x) + unit / 2) & -unit);
    };
    const bool isHalf = precision.resultBits < 24;
    Doubles rounded = round(total_);
    if (isHalf) {  // Its denormals are spaced like the numbers just above them.
      const Doubles lift = total_ < 0 ? Doubles{} - 0x1p-14 : Doubles{} + 0x1p-14;
      rounded = total_ / lift < 1 ? round(total_ + lift) - lift : rounded;
    }
    const Ints sign = convert<Ints>(total_ == 0) ? signs_ : convert<Ints>(total_ < 0);
    const Ints finite = bitsAs<Ints>(tidy(convert<Floats>(rounded))) | (sign & kSignBit);
    const Ints nan = Ints{} + (isHalf ? 0x7FFFE000 : 0x7FFFFFFF);
    const Ints other = magnitude(unbounded_) > 0 ? bitsAs<Ints>(unbounded_) : nan;
    return unbounded_ == 0 ? finite : other;
  }

  Doubles total_;
  Floats unbounded_;  // The sum of the infinities and NaNs.
  Ints exponent_;
  Ints signs_;  // Negative if every texel that counts is.
  Ints fixed_;
};

}  // namespace heddle::cpu::HEDDLE_INSTRUCTION_SET
