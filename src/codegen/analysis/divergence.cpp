#include "codegen/analysis/divergence.h"

#include "codegen/primitives.h"

namespace heddle::codegen {

Divergence::Divergence(const Flow& flow, unsigned width, Scope scope)
    : flow_(flow),
      width_(width),
      scope_(scope),
      waiting_(flow.blocks.size()),
      joins_(flow.blocks.size()) {
  for (bool changed = true; changed;) {
    changed = false;
    for (unsigned place = 0; place < flow.blocks.size(); ++place) changed |= visit(place);
  }
}

Shape Divergence::shapeOf(const Value* value) const {
  if (const auto* constant = dyn_cast<ConstantInt>(value)) {
    return {width_, 0, std::min(constant->getValue().countr_zero(), 64U)};
  }
  return isa<Constant>(value) ? Shape{width_} : shapes_.lookup(value);
}

bool Divergence::diverges(const BasicBlock& block) const {
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  return branch != nullptr && branch->isConditional() && !isUniform(branch->getCondition());
}

bool Divergence::visit(unsigned place) {
  bool changed = false;
  const BasicBlock& block = *flow_.blocks[place];
  for (const Instruction& instruction : block) {
    if (instruction.getType()->isVoidTy()) continue;
    const Shape inferred = width_ == 1 ? Shape{1} : infer(instruction);
    const auto [entry, isNew] = shapes_.try_emplace(&instruction, inferred);
    const Shape met = entry->second.meet(inferred);
    changed |= isNew || met != entry->second;
    entry->second = met;
  }
  if (!flow_.reducible) return changed;

  const BlockSet waiting = waiting_[place];
  for (const BasicBlock* next : successors(&block)) {
    const unsigned target = flow_.placeOf(next);
    if (!waiting.contains(target) || joins_[target]) continue;
    joins_[target] = true;
    changed = true;
  }
  auto outcomes = flow_.outcomes(block, waiting, diverges(block));
  if (!waiting.empty()) outcomes.push_back(waiting);  // No lane came, and the block is skipped.
  for (const BlockSet& outcome : outcomes) changed |= waiting_[outcome.first()].addRestOf(outcome);
  return changed;
}

Shape Divergence::infer(const Instruction& instruction) const {
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) return inferPhi(*phi);
  if (primitiveOf(&instruction) != Primitive::None) return inferCall(cast<CallInst>(instruction));
  if (isa<ExtractValueInst>(instruction)) return shapeOf(instruction.getOperand(0));
  if (isa<AllocaInst, LoadInst>(instruction)) return {};  // The general schedule's variables.
  SmallVector<Shape, 3> operands;
  for (const Value* operand : dataOperands(instruction)) operands.push_back(shapeOf(operand));
  return shapeOfArithmetic(instruction, operands, width_);
}

Shape Divergence::inferPhi(const PHINode& phi) const {
  if (joins_[flow_.placeOf(phi.getParent())] || !flow_.reducible) return {};
  std::optional<Shape> result;
  for (const Value* incoming : phi.incoming_values()) {
    // What comes round a loop is not known on the first visit, and anything will do for undef.
    if (isa<UndefValue>(incoming) || (isa<Instruction>(incoming) && !shapes_.contains(incoming))) {
      continue;
    }
    result = result.value_or(shapeOf(incoming)).meet(shapeOf(incoming));
  }
  return result.value_or(Shape{width_});
}

Shape Divergence::levelOf(const Value* value) const {
  const Shape shape = value != nullptr ? shapeOf(value) : Shape{width_};
  return shape.isLevel() ? Shape{shape.rowLanes} : Shape{};
}

Shape Divergence::inferCall(const CallInst& call) const {
  const Shape acrossWarp = scope_ == Scope::Block ? Shape{} : Shape{width_};
  switch (primitiveOf(&call)) {
    case Primitive::Thread:
    case Primitive::Lane:
      return scope_ == Scope::Group ? Shape{width_, 1, Log2_32(width_)} : Shape{};
    case Primitive::Context:
    case Primitive::Param: return {width_};
    case Primitive::Divide:
      return levelOf(call.getArgOperand(0)).meet(levelOf(call.getArgOperand(1)));
    case Primitive::Half: return levelOf(call.getArgOperand(0));
    case Primitive::RowStart: return {shapeOf(call.getArgOperand(0)).rowLanes};
    case Primitive::Load: {
      const Access access = Access::of(call);
      if (access.space == ptx::Space::Local || call.getType()->isIntegerTy(128)) return {};
      if (access.ordered && scope_ == Scope::Block && !access.isPrivate()) return {};
      return levelOf(access.base).meet(levelOf(access.index));
    }
    case Primitive::Texture:
      return all_of(call.args(), [&](const Value* x) { return isUniform(x); }) ? Shape{width_}
                                                                               : Shape{};
    case Primitive::Shuffle: return acrossWarp.meet(levelOf(call.getArgOperand(2)));
    case Primitive::EveryLane:
    case Primitive::Ballot:
    case Primitive::ActiveMask: return acrossWarp;
    case Primitive::WarpReduce: return isUniform(call.getArgOperand(0)) ? acrossWarp : Shape{};
    default: return {};
  }
}

}  // namespace heddle::codegen
