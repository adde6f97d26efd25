// Reads and writes the scalar function's values, each where the Plan has put it.
//
// A block may be emitted several times, so values pass between blocks in variables, which become
// registers again at the end.
#pragma once

#include "codegen/schedule/plan.h"
#include "codegen/vector/group.h"

namespace heddle::codegen {

class Values {
 public:
  Values(Group& g, const Plan& plan);

  // How many bytes each group saves. The first eight hold the mask of its live lanes.
  [[nodiscard]] std::uint64_t slotBytes() const;

  // Values that never change are computed before `prologue`, once for each block of threads.
  void beginThreadBlock(Instruction* prologue) { blockPrologue_ = prologue; }
  // A region's code lies in a loop over the groups. These go before it, and at its top and bottom.
  void beginRegion(ArrayRef<const BasicBlock*> blocks);
  void beginGroup(Instruction* prologue, Value* slots);
  void endRegion();
  // Publishes what the group has changed of the values that all share.
  void reachBarrier();

  // Emits all but the phis and the terminator.
  void emitBody(const BasicBlock& block);
  Lanes read(const Value* value);

  // Lanes that take an edge, and whether others already wait at its end.
  struct Edge {
    const BasicBlock* to;
    Value* bits;
    bool othersWait = false;
  };
  void copyPhis(const BasicBlock* from, ArrayRef<Edge> edges);

  // Marks a variable as dead, so that it holds no register until it is written again.
  void forget(const Instruction& value);
  void beginBlock() { local_.clear(); }

 private:
  using Memo = DenseMap<const Value*, Lanes>;

  Lanes compute(const Instruction& value, function_ref<Lanes(const Value*)> operandOf);
  Lanes recompute(const Value* value);
  Lanes load(const Value* value);
  void store(const Value* value, const Lanes& lanes);
  SmallVector<Value*, 4> placesOf(const Value* value);

  Group& g_;
  const Plan& plan_;
  Memo local_;
  Memo constants_;
  Memo ofBlock_;
  Memo ofGroup_;
  DenseMap<const Value*, SmallVector<Value*, 4>> variables_;
  DenseMap<const Value*, std::uint64_t> slotOffsets_;
  std::uint64_t slotEnd_ = sizeof(std::uint64_t);
  Instruction* blockPrologue_ = nullptr;
  Instruction* groupPrologue_ = nullptr;
  Value* slots_ = nullptr;

  // A shared value that the region changes. Every group starts from what it was before.
  struct Changed {
    Value* before;
    AllocaInst* own;
  };
  MapVector<const Value*, Changed> changed_;
  SmallVector<const BasicBlock*> regionBlocks_;
};

}  // namespace heddle::codegen
