// Follows undefined bytes through a thread's registers. See device::Shadow.
#pragma once

#include "codegen/observe/events.h"

namespace heddle::codegen {

class Shadows {
 public:
  Shadows(Function& function, ArrayRef<ptx::Site> sites);

  // For a value whose instruction has been visited. A constant 0 if it is always defined.
  [[nodiscard]] Value* of(Value* value) const;
  void set(Value* value, Value* shadow) { shadows_[value] = shadow; }
  // Instructions come in reverse post-order, without the loads and shuffles, which are set().
  void visit(Instruction& instruction);
  // Completes the phis, and makes each variable that was never set a zero.
  void finish();

 private:
  Value* derive(IRBuilderBase& builder, Instruction& instruction) const;
  Value* ofLogic(IRBuilderBase& builder, Instruction& logic) const;
  Value* ofShift(IRBuilderBase& builder, Instruction& shift) const;
  Value* computedFrom(IRBuilderBase& builder, const Instruction& at, ArrayRef<Value*> inputs) const;

  Function& function_;
  ArrayRef<ptx::Site> sites_;
  DenseSet<const Value*> suspects_;
  DenseMap<Value*, Value*> shadows_;
  SmallVector<std::pair<PHINode*, PHINode*>> phis_;
};

bool isAlwaysDefined(const Value* shadow);

}  // namespace heddle::codegen
