// The order in which a group of lanes runs a function's blocks.
//
// When lanes part at a branch, each set waits at its target, and the earliest block in this order
// with lanes waiting runs next. The order is topological, keeps each loop together, and keeps
// together what a block dominates. Lanes therefore meet again as early as they can, and those that
// leave a loop wait until it has finished.
#pragma once

#include "codegen/ir.h"

namespace heddle::codegen {

// Places in the order, ascending.
class BlockSet {
 public:
  [[nodiscard]] bool empty() const { return places_.empty(); }
  [[nodiscard]] bool contains(unsigned place) const { return binary_search(places_, place); }
  [[nodiscard]] unsigned first() const { return places_.front(); }
  [[nodiscard]] const unsigned* begin() const { return places_.begin(); }
  [[nodiscard]] const unsigned* end() const { return places_.end(); }
  [[nodiscard]] BlockSet with(unsigned place) const;
  // Adds all of `other` but its first. True if that changed this set.
  bool addRestOf(const BlockSet& other);

 private:
  SmallVector<unsigned, 4> places_;
};

class Flow {
 public:
  explicit Flow(Function& function);

  [[nodiscard]] unsigned placeOf(const BasicBlock* block) const { return places_.lookup(block); }
  // After normalizeFlow(), the place of the only return.
  [[nodiscard]] unsigned end() const { return blocks.size() - 1; }

  // The sets of blocks at which lanes may wait once `block` has run while others waited at
  // `waiting`. Lanes that reach a barrier have finished for now, as if at the end.
  [[nodiscard]] SmallVector<BlockSet, 2> outcomes(const BasicBlock& block, const BlockSet& waiting,
                                                  bool diverges) const;

  DominatorTree dominators;
  LoopInfo loops;
  std::vector<BasicBlock*> blocks;
  bool reducible = true;

 private:
  DenseMap<const BasicBlock*, unsigned> places_;
};

// After normalizeFlow(), a barrier is the last thing in its block.
bool endsInBarrier(const BasicBlock& block);
bool hasBarrier(ArrayRef<BasicBlock*> blocks);

}  // namespace heddle::codegen
