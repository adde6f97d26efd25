// From floating-point coordinates to texels, faces and levels, in the hardware's fixed point.
#pragma once

#include "cpu/sampler/lanes.h"
#include "cpu/sampler/sampler.h"

namespace heddle::cpu::HEDDLE_INSTRUCTION_SET {

struct Vector {
  Floats x, y, z;
};

HEDDLE_INLINE bool repeats(cudaTextureAddressMode mode) {
  return mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
}

// A coordinate in 512ths of a texel. Under a mode that repeats it lies in the first period.
HEDDLE_INLINE Ints positionOf(const Texture& texture, cudaTextureAddressMode mode, Floats x,
                              Ints size) {
  constexpr float kMargin = 16;  // Texels. No offset brings a point further out than this back in.
  x = tidy(x);
  if (!texture.normalisedCoordinates) {
    return floorOf(clamp(x, -kMargin, convert<Floats>(size) + kMargin) * 512);
  }
  const int bits = texture.fractionBits;
  const auto one = static_cast<float>(1 << bits);
  Ints fixed;
  if (repeats(mode)) {
    x = keepWhere(magnitude(x) < 0x1p24F, x);
    x -= convert<Floats>(convert<Ints>(x * 0.5F) * 2);
    fixed = floorOf(x * one) & ((mode == cudaAddressModeMirror ? 2 << bits : 1 << bits) - 1);
  } else {
    const Floats margin = kMargin / convert<Floats>(size);
    fixed = floorOf(clamp(x, -margin, 1 + margin) * one);
  }
  // The product has more than 32 bits, so it is made in two parts.
  return ((fixed >> 12) * size + (((fixed & 0xFFF) * size) >> 12)) >> (bits - 21);
}

struct Texel {
  Ints index;
  Ints inside;  // Elsewhere it is the border.
};

HEDDLE_INLINE Texel applyMode(cudaTextureAddressMode mode, Ints index, Ints size) {
  if (mode == cudaAddressModeBorder) return {index, isWithin(index, size)};
  if (mode == cudaAddressModeClamp) return {clamp(index, 0, size - 1), ~Ints{}};
  const Ints period = mode == cudaAddressModeMirror ? 2 * size : size;
  do {  // Only an offset takes it more than one period away.
    index += (period & (index < 0)) - (period & (index >= period));
  } while (any(~isWithin(index, period)));
  return {index < size ? index : period - 1 - index, ~Ints{}};
}

// The two texels around a position on one axis, before the address mode.
struct Span {
  Ints first;
  Ints fraction;  // The weight of the second, in 256ths.
};

HEDDLE_INLINE Span spanAt(cudaTextureAddressMode mode, Ints position, Ints size) {
  const Ints rounded = ((position + 1) >> 1) - 128;
  Span span = {rounded >> 8, rounded & 0xFF};
  if (mode == cudaAddressModeClamp) span.fraction &= isWithin(span.first, size - 1);
  return span;
}

// Faces are numbered +x, -x, +y, -y, +z, -z.
HEDDLE_INLINE Ints faceOf(const Vector& v) {
  const Ints alongZ = (magnitude(v.z) >= magnitude(v.x)) & (magnitude(v.z) >= magnitude(v.y));
  const Ints alongY = magnitude(v.y) >= magnitude(v.x);
  return alongZ ? 4 - (v.z < 0) : (alongY ? 2 - (v.y < 0) : -(v.x < 0));
}

// Turns a vector so that z points out of the face, and x and y along its columns and rows.
HEDDLE_INLINE Vector towardsFace(Ints face, const Vector& v) {
  const Floats sign = convert<Floats>(1 - 2 * (face & 1));
  const Ints onX = face < 2;
  const Ints onZ = face >= 4;
  return {onX ? -sign * v.z : (onZ ? sign * v.x : v.x), (onX | onZ) ? -v.y : sign * v.z,
          sign * (onX ? v.x : (onZ ? v.z : v.y))};
}

HEDDLE_INLINE Vector fromFace(Ints face, const Vector& v) {
  const Floats sign = convert<Floats>(1 - 2 * (face & 1));
  const Ints onX = face < 2;
  const Ints onZ = face >= 4;
  return {onX ? sign * v.z : (onZ ? sign * v.x : v.x), (onX | onZ) ? -v.y : sign * v.z,
          onX ? -sign * v.x : sign * (onZ ? v.z : v.y)};
}

struct FaceTexel {
  Ints face, x, y;
};

// Takes a texel that is one step off an edge of its face round to the next face.
HEDDLE_INLINE FaceTexel crossSeam(const FaceTexel& texel, Ints size) {
  // In half texels from the cube's centre, and one half inside the surface.
  const auto centred = [&](Ints index) { return convert<Floats>(2 * index + 1 - size); };
  const Vector place =
      fromFace(texel.face, {centred(texel.x), centred(texel.y), centred(size - 1)});
  const Ints face = faceOf(place);
  const Vector there = towardsFace(face, place);
  const auto indexOf = [&](Floats x) {
    return clamp((convert<Ints>(x) + size - 1) >> 1, 0, size - 1);
  };
  const Ints stays = isWithin(texel.x, size) & isWithin(texel.y, size);
  return {stays ? texel.face : face, stays ? texel.x : indexOf(there.x),
          stays ? texel.y : indexOf(there.y)};
}

// The hardware's estimate, which needs no square root.
HEDDLE_INLINE Floats roughLength(Floats x, Floats y, Floats z) {
  const Floats high = greater(magnitude(x), magnitude(y));
  const Floats low = lesser(magnitude(x), magnitude(y));
  return greater(high, magnitude(z)) + 11.F / 32 * clamp(magnitude(z), low, high) +
         0.25F * lesser(low, magnitude(z));
}

// The level of detail, in 256ths, for two gradients in texels. It is the logarithm of the longest
// side or scaled diagonal of the parallelogram that they span.
HEDDLE_INLINE Ints detailFor(const Texture& texture, const Vector& a, const Vector& b) {
  const Floats side = greater(roughLength(a.x, a.y, a.z), roughLength(b.x, b.y, b.z));
  const Floats diagonal = greater(roughLength(a.x + b.x, a.y + b.y, a.z + b.z),
                                  roughLength(a.x - b.x, a.y - b.y, a.z - b.z));
  const auto bits = bitsAs<Words>(magnitude(greater(side, 11.F / 16 * diagonal)));
  return (bitsAs<Ints>(bits >> 23) - 127) * 256 +
         gather<std::uint32_t>(texture.logarithms, bits >> 15 & 0xFF);
}

}  // namespace heddle::cpu::HEDDLE_INSTRUCTION_SET
