// Finds every value's shape, and where lanes may be waiting while each block runs.
//
// The two depend on each other: a branch on a value that is not uniform leaves lanes waiting, and a
// phi is varying if lanes can arrive at its block while others already wait there. With loops in
// LCSSA form, that also covers values read after lanes have left a loop in different iterations.
#pragma once

#include "codegen/analysis/flow.h"
#include "codegen/analysis/shape.h"

namespace heddle::codegen {

class Divergence {
 public:
  enum class Scope : std::uint8_t {
    Group,
    GroupWithoutRows,  // A value is uniform or varying.
    Block,             // Uniform means the same for all the threads of a block.
  };

  Divergence(const Flow& flow, unsigned width, Scope scope);

  [[nodiscard]] unsigned width() const { return width_; }
  [[nodiscard]] Shape shapeOf(const Value* value) const;
  [[nodiscard]] bool isUniform(const Value* value) const {
    return shapeOf(value).isUniform(width_);
  }
  [[nodiscard]] bool diverges(const BasicBlock& block) const;
  [[nodiscard]] const BlockSet& waitingAt(unsigned place) const { return waiting_[place]; }
  // Whether lanes that had parted can meet there.
  [[nodiscard]] bool isJoin(unsigned place) const { return joins_[place]; }

 private:
  bool visit(unsigned place);
  [[nodiscard]] Shape infer(const Instruction& instruction) const;
  [[nodiscard]] Shape inferPhi(const PHINode& phi) const;
  [[nodiscard]] Shape inferCall(const CallInst& call) const;
  [[nodiscard]] Shape levelOf(const Value* value) const;

  const Flow& flow_;
  unsigned width_;
  Scope scope_;
  DenseMap<const Value*, Shape> shapes_;
  std::vector<BlockSet> waiting_;
  std::vector<bool> joins_;
};

// An instruction's operands, without the callee of a call.
inline auto dataOperands(const Instruction& instruction) {
  return drop_end(instruction.operands(), isa<CallInst>(instruction) ? 1 : 0);
}

}  // namespace heddle::codegen
