// Structures of four 32-bit fields, such as float4, are common enough to deserve the shortest way
// between a vector for each field and a structure for each lane. It never leaves a 128-bit quarter,
// where shuffles are cheap, and it is its own inverse.
#include "codegen/vector/group.h"

namespace heddle::codegen {

SmallVector<Value*, 4> transposeQuarters(Group& g, ArrayRef<Value*> rows) {
  const int length = int(cast<FixedVectorType>(rows[0]->getType())->getNumElements());
  const auto pick = [&](Value* a, Value* b, std::array<int, 4> pattern) {
    SmallVector<int> picks;
    for (int quarter = 0; quarter < length; quarter += 4) {
      for (const int from : pattern) picks.push_back(quarter + from % 4 + from / 4 * length);
    }
    return g.CreateShuffleVector(a, b, picks);
  };
  SmallVector<Value*, 4> columns;
  for (const int half : {0, 2}) {
    Value* upper = pick(rows[0], rows[1], {half, half + 4, half + 1, half + 5});
    Value* lower = pick(rows[2], rows[3], {half, half + 4, half + 1, half + 5});
    columns.push_back(pick(upper, lower, {0, 1, 4, 5}));
    columns.push_back(pick(upper, lower, {2, 3, 6, 7}));
  }
  return columns;
}

}  // namespace heddle::codegen
