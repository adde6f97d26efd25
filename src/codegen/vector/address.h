// Where the lanes of a load, store or atomic point.
#pragma once

#include "codegen/vector/group.h"

namespace heddle::codegen {

// Any addresses at all: origin + extend(indices[lane]) * scale.
struct Scattered {
  Value* origin;
  Lanes indices;
  bool isUnsigned;
  std::int64_t scale;

  // `index` is one index or a vector of them.
  Value* pointerAt(Group& g, Value* index) const;
};

// A piece of a scattered access that may turn out to be contiguous.
struct Guess {
  Value* holds;
  Value* start;  // Where the piece's first lane would point.
};

class Address {
 public:
  Address(Group& g, const CallInst& call, ArrayRef<Lanes> operands);

  const Access access;
  Type* const type;  // Of each field.
  const unsigned fieldBytes;
  const unsigned fields;

  // If the addresses are affine: the length of their rows, and the bytes from lane to lane.
  unsigned rowLanes = 0;
  std::int64_t stride = 0;

  [[nodiscard]] unsigned laneBytes() const { return fields * fieldBytes; }
  // Whether `lanes` of its structures suit transposeQuarters().
  [[nodiscard]] bool suitsQuarters(unsigned lanes) const {
    return fields > 2 && fieldBytes == 4 && lanes >= 4;
  }
  [[nodiscard]] bool isUniform() const { return rowLanes == g_.width && stride == 0; }
  // Whether all of a row can be read if one of its lanes can.
  [[nodiscard]] bool rowsAreReadable() const;

  // Where the lane at the start of a row points, or would if it ran.
  Value* rowStart(unsigned lane);
  // The same, but harmless memory if none of the row's lanes runs.
  Value* safeRowStart(unsigned lane);

  Scattered scattered();
  [[nodiscard]] bool isWorthGuessing(const Scattered& places) const;
  // About the chunk of lanes from `first`, of which `bits` run. `array` holds all the indices.
  Guess guess(const Scattered& places, Value* array, Value* first, Value* bits);

 private:
  Value* extendIndex(Value* index);

  Group& g_;
  const Lanes& base_;
  const Lanes& index_;
};

// Calls `body` for each chunk of lanes in which one runs, with its first lane and its mask.
void forEachChunk(Group& g, function_ref<void(Value* first, Value* bits)> body);

}  // namespace heddle::codegen
