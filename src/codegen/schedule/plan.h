// Where the structured schedule keeps each value, and which blocks it runs only once.
//
// Groups take turns between barriers, so a value that outlives a barrier cannot stay in a register.
// It is computed again if that is cheap, kept once if all threads agree on it, and otherwise saved
// in a slot of each group.
#pragma once

#include "codegen/analysis/divergence.h"
#include "codegen/job.h"

namespace heddle::codegen {

enum class Storage : std::uint8_t {
  None,        // It is used only in its own block.
  Variable,    // It does not outlive its group's turn.
  Recomputed,  // It is computed where it is used.
  Shared,      // One scalar for the whole block of threads.
  Slot,
};

class Plan {
 public:
  Plan(const Job& job, const Flow& flow, const Divergence& group);

  [[nodiscard]] Storage storageOf(const Value* value) const { return storage_.lookup(value); }
  // Whether it depends only on the thread's index and the launch.
  [[nodiscard]] bool isTimeless(const Value* value) const;
  // The value whose slot `value` uses, which is usually itself.
  [[nodiscard]] const Value* slotOwner(const Value* value) const;
  [[nodiscard]] bool sharesSlot(const Value* value) const { return owners_.contains(value); }
  // Whether a phi needs a copy on the edge from a block.
  [[nodiscard]] bool copies(const PHINode& phi, const BasicBlock* from) const;
  // Whether all that `to` does, when it follows `from`, is the same for every thread.
  [[nodiscard]] bool runsOnce(const BasicBlock* from, const BasicBlock* to) const;

  // If a region starts with `if (t < bound)` and does nothing else, the test. Once it has failed
  // throughout one group, the later groups need no turn.
  [[nodiscard]] const ICmpInst* findThreadBound(const BasicBlock* start) const;

  void print(raw_ostream& out) const;

  const Flow& flow;
  const Divergence& group;
  const Divergence block;
  bool hasBarriers = false;
  // Some threads may have exited while others go on through barriers.
  bool threadsMayLeave = false;

 private:
  using BlockPointers = SmallPtrSet<const BasicBlock*, 16>;

  void findTimeless();
  void chooseStorage(const Instruction& value);
  [[nodiscard]] bool isCheapPredicate(const Instruction& value) const;
  void shareSlots();
  void findOnceBlocks();
  // Returns whether it passed a barrier. With `blocks`, it goes on to find all that `value` enters.
  static bool walkLiveRange(const Instruction& value, BlockPointers* blocks);

  // What computing a timeless value again would take.
  struct Cost {
    unsigned depth = 0;
    unsigned vectors = 0;
  };

  const Job& job_;
  DenseMap<const Value*, Cost> timeless_;
  DenseMap<const Value*, unsigned> predicateSizes_;
  DenseMap<const Value*, Storage> storage_;
  DenseMap<const Value*, const Value*> owners_;
  DenseSet<const BasicBlock*> onceBlocks_;
};

}  // namespace heddle::codegen
