// Reading texels, and turning their channels into results.
#pragma once

#include "cpu/sampler/lanes.h"
#include "cpu/sampler/sampler.h"

namespace heddle::cpu::HEDDLE_INSTRUCTION_SET {

// Each lane's texel as it lies in memory. Words beyond its size are not set.
using Texels = std::array<Ints, 4>;

// A lane that is not `inside` gets `otherwise`, and reads only the first texel.
HEDDLE_INLINE void loadTexels(const TextureTraits& texture, Words index, Ints inside,
                              const std::array<std::uint32_t, 4>& otherwise, Texels& texels) {
  index &= bitsAs<Words>(inside);
  const auto keep = [&](unsigned word, Ints loaded) {
    texels[word] = inside ? loaded : bitsAs<Ints>(Words{} + otherwise[word]);
  };
  switch (texture.texelBytes) {
    case 1: return keep(0, gather<std::uint8_t>(texture.bytes, index));
    case 2: return keep(0, gather<std::uint16_t>(texture.bytes, index));
    case 4: return keep(0, gather<std::uint32_t>(texture.bytes, index));
    default:
      for (std::size_t word = 0; word < texture.texelBytes / 4; ++word) {
        keep(word, gather<std::uint32_t>(texture.bytes + 4 * word, index, texture.texelBytes));
      }
  }
}

// One channel's bits, extended to 32.
HEDDLE_INLINE Ints channelOf(const TextureTraits& texture, const Texels& texels, unsigned channel) {
  const unsigned bits = texture.channelBits;
  if (bits == 32) return texels[channel];
  const unsigned first = channel * bits;
  const Words atTop = bitsAs<Words>(texels[first / 32]) << (32 - bits - first % 32);
  const bool isSigned =
      texture.encoding == Encoding::Signed || texture.encoding == Encoding::SignedNormalised;
  return isSigned ? bitsAs<Ints>(atTop) >> (32 - bits) : bitsAs<Ints>(atTop >> (32 - bits));
}

// A NaN keeps its payload.
HEDDLE_INLINE Ints widenHalf(Ints half) {
  const Ints size = half & 0x7FFF;
  const Ints rebiased = (size << 13) + ((size >= 0x7C00) ? Ints{} + 224 : Ints{} + 112) * (1 << 23);
  const Ints denormal = bitsAs<Ints>(convert<Floats>(size) * 0x1p-24F);
  return (size < 0x400 ? denormal : rebiased) | (half & 0x8000) << 16;
}

// An integer of `bits` bits as a fraction of its largest value.
HEDDLE_INLINE Ints normalise(Ints value, unsigned bits, bool isSigned) {
  const int largest = (1 << (isSigned ? bits - 1 : bits)) - 1;
  return bitsAs<Ints>(convert<Floats>(greater(value, -largest)) / static_cast<float>(largest));
}

// The result of reading one channel without filtering. A channel that the format lacks is 0.
HEDDLE_INLINE Ints decode(const TextureTraits& texture, const Texels& texels, unsigned channel) {
  if (channel >= texture.channels) return Ints{};
  const Ints value = channelOf(texture, texels, channel);
  if (texture.channelBits == 32) return value;
  switch (texture.encodingOf(channel)) {
    case Encoding::Half: return widenHalf(value);
    case Encoding::UnsignedNormalised: return normalise(value, texture.channelBits, false);
    case Encoding::SignedNormalised: return normalise(value, texture.channelBits, true);
    case Encoding::Srgb:
      return gather<std::uint32_t>(texture.srgbValues, bitsAs<Words>(value)) & ~0xFF;
    default: return value;
  }
}

}  // namespace heddle::cpu::HEDDLE_INSTRUCTION_SET
