// How generated code asks the CPU device about a texture or a surface.
//
// A texture's format and modes are known only when the kernel runs, and code for all of them at
// every fetch would take long to compile. So a fetch is one Service::Texture for a whole group of
// lanes, and the device's sampler is vector code of its own.
#pragma once

#include <array>
#include <cstdint>

namespace heddle::codegen {

// A texture of another geometry than the instruction's reads as zero. As in the hardware, a 1D
// array is a Plane of one row, and a Line is linear memory or a layered 1D array.
enum class Geometry : std::uint8_t { Line, Plane, Volume, Cube };

enum class TextureAction : std::uint8_t {
  Fetch,         // At integer coordinates and an integer level.
  Sample,        // At the level of detail in the Level row, or else the first level.
  SampleSlopes,  // At the level of detail that two gradients call for.
  Gather,        // One channel of the four texels that filtering would blend.
  Locate,        // The two halves of a surface access's device address, or 0 if it is dropped.
  Measure,       // A texture's width, height and depth at the Level row's level.
  Count,         // A texture's layers and levels.
};

enum class Boundary : std::uint8_t { Trap, Clamp, Zero };

struct TextureOperation {
  TextureAction action = TextureAction::Sample;
  Geometry geometry = Geometry::Plane;
  bool onSurface = false;
  bool handlesVary = false;
  std::uint16_t rows = 0;  // A bit for each TextureRow that is given. The others count as 0.
  // Gather: the channel. Locate: a Boundary, plus 4 times the access's size in bytes.
  std::uint8_t detail = 0;
  std::uint8_t results = 4;  // How many are wanted.

  [[nodiscard]] bool has(unsigned row) const { return (rows >> row & 1) != 0; }
};
static_assert(sizeof(TextureOperation) == sizeof(std::uint64_t));

// Each kind of operand with three axes starts at its x.
enum TextureRow : std::uint8_t {
  kCoordinateRow = 0,
  kLayerRow = 3,
  kLevelRow = 4,
  kSlopeXRow = 5,
  kSlopeYRow = 8,
  kOffsetRow = 11,
  kTextureRows = 14,
};

struct alignas(32) TextureOperands {
  static constexpr unsigned kLanes = 64;
  using Row = std::array<std::uint32_t, kLanes>;

  std::array<Row, kTextureRows> rows;
  std::array<Row, 4> results;
  std::array<std::uint64_t, kLanes> handles;  // Only if they vary.
};

}  // namespace heddle::codegen
