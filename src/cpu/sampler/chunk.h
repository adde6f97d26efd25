// The steps of each texture operation, for eight lanes at a time. Tests of the texture's format and
// modes go the same way for all eight, and cost little beside the vector work between them.
#pragma once

#include "cpu/sampler/coordinates.h"
#include "cpu/sampler/filter.h"

namespace heddle::cpu::HEDDLE_INSTRUCTION_SET {

using codegen::Boundary;
using codegen::Geometry;
using codegen::TextureAction;
using codegen::TextureOperands;
using codegen::TextureOperation;

inline constexpr Ints kLaneBits = {1, 2, 4, 8, 16, 32, 64, 128};

// Where each lane's mipmap level lies.
struct Level {
  std::array<Ints, 3> size;
  Words rowPitch;
  Words start;

  // `z` is a slice, a layer or a face.
  [[nodiscard]] HEDDLE_INLINE Words indexOf(Ints x, Ints y, Ints z) const {
    return start + bitsAs<Words>(x) + bitsAs<Words>(y + z * size[1]) * rowPitch;
  }
};

// Where a lane samples. On a cube, x and y are on a face, and the layer is that of the first face.
struct Point {
  std::array<Floats, 3> at;
  Ints layer;
  Ints face;
};

class Chunk {
 public:
  HEDDLE_INLINE Chunk(const Texture& texture, const TextureTraits& traits,
                      TextureOperation operation, TextureOperands& operands, unsigned first,
                      unsigned mask)
      : texture_(texture),
        traits_(traits),
        operation_(operation),
        operands_(operands),
        first_(first),
        active_((kLaneBits & static_cast<int>(mask)) != 0) {}

  // tex1Dfetch.
  HEDDLE_INLINE void fetchFromLine() {
    const Ints x = row(codegen::kCoordinateRow);
    output(bitsAs<Words>(x) + texture_.levelStart[0], isWithin(x, Ints{} + texture_.size[0]), {});
  }

  // The commonest tex2D: one level and one layer, clamped, at plain coordinates.
  HEDDLE_INLINE void pickFromPlane() {
    const auto indexAlong = [&](unsigned axis) {
      const auto last = static_cast<float>(texture_.size[axis] - 1);
      return convert<Ints>(clamp(row<Floats>(codegen::kCoordinateRow + axis), 0.F, last));
    };
    const Words rowStart = bitsAs<Words>(indexAlong(1)) * static_cast<unsigned>(texture_.rowPitch);
    output(rowStart + bitsAs<Words>(indexAlong(0)) + texture_.levelStart[0], ~Ints{}, {});
  }

  // With a level the coordinates are clamped, and without one there are zeros outside.
  HEDDLE_INLINE void fetch() {
    const Ints number = row(codegen::kLevelRow);
    Ints inside = isWithin(number, Ints{} + traits_.levels);
    const Level level = levelAt(number & inside);
    std::array<Ints, 3> at;
    for (unsigned axis = 0; axis < 3; ++axis) {
      at[axis] = bitsAs<Ints>(row<Words>(codegen::kCoordinateRow + axis) +
                              row<Words>(codegen::kOffsetRow + axis));
      if (has(codegen::kLevelRow)) at[axis] = clamp(at[axis], 0, level.size[axis] - 1);
      inside &= isWithin(at[axis], level.size[axis]);
    }
    output(level.indexOf(at[0], at[1] & inside, (at[2] & inside) + layer()), inside, {});
  }

  HEDDLE_INLINE void sample() {
    const Point point = readPoint();
    const Ints detail = traits_.levels > 1 ? levelOfDetail(point) : Ints{};
    if (!texture_.blendsTexels && !traits_.blendsLevels) {
      return pick(point, levelAt((detail + 128) >> 8));
    }
    if (traits_.encoding == Encoding::Float && traits_.geometry == Geometry::Plane &&
        !traits_.blendsLevels && pickCentres(point, levelAt((detail + 128) >> 8))) {
      return;
    }
    std::array<Blend, 4> blends;
    const unsigned channels =
        traits_.channels < operation_.results ? traits_.channels : operation_.results;
    const Ints towardsCoarser = traits_.blendsLevels ? detail & 0xFF : Ints{};
    const Ints finer = (detail + (traits_.blendsLevels ? 0 : 128)) >> 8;
    const int levels = traits_.blendsLevels && any(towardsCoarser) ? 2 : 1;
    const int slices = isVolume() && texture_.blendsTexels ? 2 : 1;
    for (int step = 0; step < levels; ++step) {
      const Level level = levelAt(lesser(finer + step, traits_.levels - 1));
      const Ints weight = step == 0 ? 256 - towardsCoarser : towardsCoarser;
      for (int slice = 0; slice < slices; ++slice) {
        Pass pass;
        readPass(point, level, weight, slice, texture_.blendsTexels, pass);
        for (unsigned channel = 0; channel < channels; ++channel) {
          blends[channel].add(traits_, channel, pass, step + slice == 0);
        }
      }
    }
    for (unsigned channel = 0; channel < operation_.results; ++channel) {
      setResult(channel, channel < channels ? blends[channel].result(traits_, channel) : Ints{});
    }
  }

  HEDDLE_INLINE void gatherFour() {
    constexpr std::array<unsigned, 4> kOrder = {2, 3, 1, 0};
    Pass pass;
    readPass(readPoint(), levelAt(Ints{}), Ints{} + 256, 0, true, pass);
    const unsigned channel = operation_.detail;
    for (unsigned i = 0; i < 4; ++i) {
      if (channel >= traits_.channels || !traits_.canBlend()) {
        setResult(i, decode(traits_, pass.texels[kOrder[i]], channel));
        continue;
      }
      // Each goes through the filter, with all the weight.
      pass.weights = pass.counts = {};
      pass.weights[kOrder[i]] += 256;
      pass.counts[kOrder[i]] = ~Ints{};
      if (traits_.seamless) pass.passOnMissingWeight();
      Blend blend;
      blend.add(traits_, channel, pass, true);
      setResult(i, blend.result(traits_, channel));
    }
  }

  // Returns the lanes that fault.
  HEDDLE_INLINE unsigned locate() {
    const auto boundary = static_cast<Boundary>(operation_.detail % 4);
    const int bytes = operation_.detail / 4;
    const int rowBytes = texture_.size[0] * static_cast<int>(traits_.texelBytes);
    const std::array<int, 3> last = {(rowBytes - bytes) & -bytes, texture_.size[1] - 1,
                                     (isVolume() ? texture_.size[2] : texture_.layers) - 1};
    std::array<Ints, 3> at = {
        row(codegen::kCoordinateRow), row(codegen::kCoordinateRow + 1),
        row(codegen::kCoordinateRow + 2) | (row(codegen::kLayerRow) & 0xFFFF)};
    Ints faults = (at[0] & (bytes - 1)) != 0;
    Ints inside = Ints{} - (rowBytes >= bytes ? 1 : 0);
    for (unsigned axis = 0; axis < 3; ++axis) {
      const Ints clamped = clamp(at[axis], 0, last[axis]);
      if (boundary != Boundary::Clamp) inside &= clamped == at[axis];
      at[axis] = clamped;
    }
    if (boundary != Boundary::Zero) faults |= ~inside;
    const Longs address = convert<Longs>(at[1] + at[2] * texture_.size[1]) * rowBytes +
                          convert<Longs>(at[0]) + static_cast<std::int64_t>(texture_.address);
    setResult(0, convert<Ints>(address) & inside);
    setResult(1, convert<Ints>(address >> 32) & inside);
    if (!any(faults & active_)) return 0;
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) lanes |= (faults & active_ & kLaneBits)[lane];
    return lanes;
  }

  HEDDLE_INLINE void measure() {
    const Level level = levelAt(clamp(row(codegen::kLevelRow), 0, traits_.levels - 1));
    for (unsigned axis = 0; axis < 3; ++axis) setResult(axis, level.size[axis]);
  }

  HEDDLE_INLINE void count() {
    setResult(0, Ints{} + (texture_.isLayered ? texture_.layers : 0));
    setResult(1, Ints{} + traits_.levels);
  }

  HEDDLE_INLINE void clear() {
    for (unsigned index = 0; index < 4; ++index) setResult(index, Ints{});
  }

 private:
  [[nodiscard]] HEDDLE_INLINE bool isVolume() const { return traits_.geometry == Geometry::Volume; }
  [[nodiscard]] HEDDLE_INLINE bool isCube() const { return traits_.geometry == Geometry::Cube; }

  [[nodiscard]] HEDDLE_INLINE bool has(unsigned row) const { return operation_.has(row); }

  template <class T = Ints>
  [[nodiscard]] HEDDLE_INLINE T row(unsigned index) const {
    T values{};
    if (has(index)) {
      std::memcpy(&values, &operands_.rows[index][first_], sizeof(values));
    }
    return values;
  }

  [[nodiscard]] HEDDLE_INLINE Vector vectorAt(unsigned first) const {
    return {row<Floats>(first), row<Floats>(first + 1), row<Floats>(first + 2)};
  }

  // An offset has four bits.
  [[nodiscard]] HEDDLE_INLINE Ints offset(unsigned axis) const {
    return bitsAs<Ints>(row<Words>(codegen::kOffsetRow + axis) << 28) >> 28;
  }

  HEDDLE_INLINE void setResult(unsigned index, Ints values) {
    std::memcpy(&operands_.results[index][first_], &values, sizeof(values));
  }

  HEDDLE_INLINE void output(Words index, Ints inside, const std::array<std::uint32_t, 4>& outside) {
    Texels texels;
    loadTexels(traits_, index, inside & active_, outside, texels);
    for (unsigned channel = 0; channel < operation_.results; ++channel) {
      setResult(channel, decode(traits_, texels, channel));
    }
  }

  [[nodiscard]] HEDDLE_INLINE Ints layer() const {
    const auto last = static_cast<unsigned>(texture_.layers - 1);
    return bitsAs<Ints>(lesser(row<Words>(codegen::kLayerRow), last));
  }

  [[nodiscard]] HEDDLE_INLINE Level levelAt(Ints number) const {
    const auto [width, height, depth] = texture_.size;
    if (traits_.levels == 1) {
      return {{Ints{} + width, Ints{} + height, Ints{} + depth},
              Words{} + static_cast<unsigned>(texture_.rowPitch),
              Words{} + texture_.levelStart[0]};
    }
    const auto halved = [&](int size) { return greater((Ints{} + size) >> number, 1); };
    return {{halved(width), halved(height), halved(depth)},
            bitsAs<Words>(halved(width)),
            bitsAs<Words>(gather<std::uint32_t>(&texture_.levelStart, bitsAs<Words>(number)))};
  }

  [[nodiscard]] HEDDLE_INLINE Point readPoint() const {
    const auto [x, y, z] = vectorAt(codegen::kCoordinateRow);
    if (!isCube()) return {{x, y, z}, layer(), Ints{}};
    const Floats scale =
        1 / greater(greater(magnitude(tidy(x)), magnitude(tidy(y))), magnitude(tidy(z)));
    const Vector direction = {tidy(x * tidy(scale)), tidy(y * tidy(scale)), tidy(z * tidy(scale))};
    const Ints face = faceOf(direction);
    const Vector onFace = towardsFace(face, direction);
    // Rounding down first keeps the sum exact.
    const auto fromCorner = [](Floats centred) {
      const Ints fixed = floorOf(clamp(centred, -1.F, 1.F) * 0x1p22F) + (1 << 22);
      return convert<Floats>(fixed) * 0x1p-23F;
    };
    return {{fromCorner(onFace.x), fromCorner(onFace.y)}, 6 * layer(), face};
  }

  // A gradient in texels of the first level.
  [[nodiscard]] HEDDLE_INLINE Vector slopeAt(unsigned first, const Point& point) const {
    Vector slope = vectorAt(first);
    if (isCube()) {
      const Vector at = towardsFace(point.face, vectorAt(codegen::kCoordinateRow));
      slope = towardsFace(point.face, slope);
      const Floats scale = 0.5F / (at.z * at.z);
      slope = {(slope.x * at.z - at.x * slope.z) * scale,
               (slope.y * at.z - at.y * slope.z) * scale};
    }
    const auto scaled = [&](Floats along, unsigned axis) {
      return clamp(tidy(along), -0x1p30F, 0x1p30F) * static_cast<float>(texture_.size[axis]);
    };
    return {scaled(slope.x, 0), scaled(slope.y, 1), scaled(slope.z, 2)};
  }

  // In 256ths, and within the texture's levels.
  [[nodiscard]] HEDDLE_INLINE Ints levelOfDetail(const Point& point) const {
    Ints detail{};
    if (operation_.action == TextureAction::SampleSlopes) {
      detail = texture_.bias + detailFor(texture_, slopeAt(codegen::kSlopeXRow, point),
                                         slopeAt(codegen::kSlopeYRow, point));
    } else if (has(codegen::kLevelRow)) {
      detail = texture_.bias +
               convert<Ints>(clamp(tidy(row<Floats>(codegen::kLevelRow)), -64.F, 64.F) * 256);
    }
    return greater(lesser(detail, texture_.coarsest), texture_.finest);
  }

  [[nodiscard]] HEDDLE_INLINE Ints positionAlong(unsigned axis, const Point& point,
                                                 const Level& level) const {
    return positionOf(texture_, texture_.addressMode[axis], point.at[axis], level.size[axis]) +
           offset(axis) * 512;
  }

  [[nodiscard]] HEDDLE_INLINE Span spanAlong(unsigned axis, const Point& point,
                                             const Level& level) const {
    return spanAt(traits_.seamless ? cudaAddressModeBorder : texture_.addressMode[axis],
                  positionAlong(axis, point, level), level.size[axis]);
  }

  HEDDLE_INLINE void pick(const Point& point, const Level& level) {
    const auto along = [&](unsigned axis) {
      return applyMode(texture_.addressMode[axis], positionAlong(axis, point, level) >> 9,
                       level.size[axis]);
    };
    const Texel x = along(0);
    const Texel y = along(1);
    const Texel z = isVolume() ? along(2) : Texel{point.layer + point.face, ~Ints{}};
    output(level.indexOf(x.index, y.index, z.index), x.inside & y.inside & z.inside,
           texture_.border);
  }

  // Programs often ask for filtering and then sample only at the centres of texels. All that the
  // filter then does to a float is to flush a denormal and replace a NaN.
  HEDDLE_INLINE bool pickCentres(const Point& point, const Level& level) {
    const Span across = spanAlong(0, point, level);
    if (any(across.fraction & active_)) return false;
    const Span down = spanAlong(1, point, level);
    if (any(down.fraction & active_)) return false;
    const Texel x = applyMode(texture_.addressMode[0], across.first, level.size[0]);
    const Texel y = applyMode(texture_.addressMode[1], down.first, level.size[1]);
    Texels texels;
    loadTexels(traits_, level.indexOf(x.index, y.index, point.layer), x.inside & y.inside & active_,
               texture_.border, texels);
    for (unsigned channel = 0; channel < operation_.results; ++channel) {
      const Ints bits = decode(traits_, texels, channel);
      const Ints size = bits & INT32_MAX;
      setResult(channel, size > 0x7F800000 ? Ints{} + INT32_MAX : bits ^ (size & (size < 1 << 23)));
    }
    return true;
  }

  // Reads the four texels of one slice, and shares that slice's part of `weight` among them.
  HEDDLE_INLINE void readPass(const Point& point, const Level& level, Ints weight, int slice,
                              bool blends, Pass& pass) const {
    const auto along = [&](unsigned axis) {
      return blends ? spanAlong(axis, point, level)
                    : Span{positionAlong(axis, point, level) >> 9, Ints{}};
    };
    const auto texelAt = [&](unsigned axis, Ints index) {
      return applyMode(texture_.addressMode[axis], index, level.size[axis]);
    };
    Ints counts = weight > 0;
    Texel z = {point.layer + point.face, ~Ints{}};
    if (isVolume()) {
      const Span deep = along(2);
      const Ints nearer = (weight * (256 - deep.fraction) + 128) >> 8;
      weight = slice == 0 ? nearer : weight - nearer;
      if (slice != 0) counts &= deep.fraction > 0;
      z = texelAt(2, deep.first + slice);
    }
    const Span across = along(0);
    const Span down = along(1);
    pass.weigh(weight, counts, across.fraction, down.fraction);
    if (traits_.seamless && blends) return readAcrossSeams(point, level, across, down, pass);
    const std::array<Texel, 2> x = {texelAt(0, across.first), texelAt(0, across.first + 1)};
    for (int j = 0; j < 2; ++j) {
      const Texel y = texelAt(1, down.first + j);
      const Words rowStart = level.indexOf(Ints{}, y.index, z.index);
      for (int i = 0; i < 2; ++i) {
        loadTexels(traits_, rowStart + bitsAs<Words>(x[i].index),
                   x[i].inside & y.inside & z.inside & active_, texture_.border,
                   pass.texels[i + 2 * j]);
      }
    }
  }

  HEDDLE_INLINE void readAcrossSeams(const Point& point, const Level& level, const Span& across,
                                     const Span& down, Pass& pass) const {
    const Ints size = level.size[0];
    for (int i = 0; i < 4; ++i) {
      const FaceTexel wanted = {point.face, across.first + i % 2, down.first + i / 2};
      const FaceTexel found = crossSeam(wanted, size);
      loadTexels(traits_, level.indexOf(found.x, found.y, point.layer + found.face), active_, {},
                 pass.texels[i]);
      pass.missing[i] = ~(isWithin(wanted.x, size) | isWithin(wanted.y, size));
    }
    pass.passOnMissingWeight();
  }

  const Texture& texture_;
  const TextureTraits traits_;
  const TextureOperation operation_;
  TextureOperands& operands_;
  const unsigned first_;
  const Ints active_;
};

}  // namespace heddle::cpu::HEDDLE_INSTRUCTION_SET
