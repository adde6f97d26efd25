// One group's way through a region: from an edge of the scalar function to a barrier or the end.
#pragma once

#include "codegen/schedule/values.h"

namespace heddle::codegen {

struct Region {
  const BasicBlock* from;  // Null at the kernel's entry.
  const BasicBlock* start;
  Value* initialMask;
  BasicBlock* done;  // Where the group goes when none of its lanes has anything left to run.
  // Emits what happens when the lanes in Group::mask reach the barrier that ends a block.
  function_ref<void(const BasicBlock&)> reachBarrier;
};

// The blocks that can be reached from `start` without passing a barrier.
SmallVector<const BasicBlock*> findRegionBlocks(const BasicBlock* start);

void emitRegion(Group& g, const Plan& plan, Values& values, const Region& region);

}  // namespace heddle::codegen
