// Chooses the step that serves an operation, and runs it over the group's lanes.

#include "cpu/sampler/sampler.h"

#include <type_traits>

#include "cpu/sampler/chunk.h"

namespace heddle::cpu::HEDDLE_INSTRUCTION_SET {
namespace {

// What is known of the commonest fetches. Setting the fields again, to constants, lets the compiler
// drop most of a step's tests and loops and keep its texels in registers.
enum Known : std::uint8_t {
  kNothing = 0,
  kWord = 1,   // One float or one 32-bit integer.
  kFloat = 2,  // Its encoding.
  kFlat = 4,   // tex2D, on a texture without levels.
};

constexpr std::uint16_t kRowsXY = 3 << codegen::kCoordinateRow;

unsigned whatIsKnown(const Texture& texture, TextureOperation operation) {
  const bool isWord = texture.texelBytes == 4 && texture.channels == 1 && operation.results == 1;
  const bool isFlat = texture.geometry == Geometry::Plane && texture.levels == 1 &&
                      !texture.blendsLevels && operation.rows == kRowsXY;
  return (isWord ? kWord : kNothing) | (texture.encoding == Encoding::Float ? kFloat : kNothing) |
         (isFlat ? kFlat : kNothing);
}

HEDDLE_INLINE void restate(unsigned known, TextureTraits& texture, TextureOperation& operation) {
  if ((known & kWord) != 0) {
    texture.texelBytes = 4;
    texture.channelBits = 32;
    texture.channels = operation.results = 1;
  }
  if ((known & kFloat) != 0) texture.encoding = Encoding::Float;
  if ((known & kFlat) != 0) {
    texture.geometry = Geometry::Plane;
    texture.levels = 1;
    texture.blendsLevels = texture.seamless = false;
    operation.rows = kRowsXY;
  }
}

// Each step gets a function of its own, so that the simple ones don't pay for a large frame.
template <auto Step, unsigned Facts = kNothing>
[[gnu::noinline]] std::uint64_t run(const Texture& texture, TextureOperation operation,
                                    TextureOperands& operands, std::uint64_t mask) {
  TextureTraits traits = texture;
  restate(Facts, traits, operation);
  std::uint64_t faults = 0;
  for (unsigned first = 0; mask != 0; first += kLanes, mask >>= kLanes) {
    if ((mask & 0xFF) == 0) continue;
    Chunk chunk(texture, traits, operation, operands, first, mask & 0xFF);
    if constexpr (std::is_void_v<decltype((chunk.*Step)())>) {
      (chunk.*Step)();
    } else {
      faults |= std::uint64_t{(chunk.*Step)()} << first;
    }
  }
  return faults;
}

Sampler* samplingStep(const Texture& texture, unsigned known) {
  constexpr unsigned kEverything = kWord | kFloat | kFlat;
  if ((known & kFlat) == 0) return run<&Chunk::sample>;
  const bool isPlain = !texture.blendsTexels && !texture.normalisedCoordinates &&
                       texture.addressMode[0] == cudaAddressModeClamp &&
                       texture.addressMode[1] == cudaAddressModeClamp;
  if (isPlain) {
    return (known & kWord) != 0 ? run<&Chunk::pickFromPlane, kFlat | kWord>
                                : run<&Chunk::pickFromPlane, kFlat>;
  }
  return known == kEverything ? run<&Chunk::sample, kEverything> : run<&Chunk::sample, kFlat>;
}

Sampler* stepFor(const Texture& texture, TextureOperation operation) {
  if (operation.action == TextureAction::Measure) return run<&Chunk::measure>;
  if (operation.action == TextureAction::Count) return run<&Chunk::count>;
  if (operation.action == TextureAction::Locate) return run<&Chunk::locate>;
  if (operation.geometry != texture.geometry || texture.size[0] == 0) return run<&Chunk::clear>;
  const unsigned known = whatIsKnown(texture, operation);
  if (operation.action == TextureAction::Fetch) {
    if (operation.rows != 1 << codegen::kCoordinateRow) return run<&Chunk::fetch>;
    return (known & kWord) != 0 ? run<&Chunk::fetchFromLine, kWord> : run<&Chunk::fetchFromLine>;
  }
  if (texture.isLinearMemory) return run<&Chunk::clear>;
  if (operation.action == TextureAction::Gather) return run<&Chunk::gatherFour>;
  return samplingStep(texture, known);
}

}  // namespace

std::uint64_t sample(const Texture& texture, TextureOperation operation, TextureOperands& operands,
                     std::uint64_t mask) {
  return stepFor(texture, operation)(texture, operation, operands, mask);
}

}  // namespace heddle::cpu::HEDDLE_INSTRUCTION_SET
