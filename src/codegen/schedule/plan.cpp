#include "codegen/schedule/plan.h"

#include <llvm/IR/ModuleSlotTracker.h>

#include "codegen/analysis/interaction.h"
#include "codegen/primitives.h"

namespace heddle::codegen {
namespace {

constexpr unsigned kMaxRecomputedDepth = 48;
constexpr unsigned kMaxRecomputedVectors = 3;
constexpr unsigned kMaxPredicateSize = 24;

bool leavesBlock(const Instruction& value) {
  return any_of(value.users(), [&](const User* user) {
    return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != value.getParent();
  });
}

// A function of its operands alone, that needs no branch to emit.
bool isPure(const Instruction& value) {
  if (primitiveOf(&value) != Primitive::None) return isThreadConstant(primitiveOf(&value));
  if (value.isIntDivRem()) return isa<ConstantInt>(value.getOperand(1));
  return !value.getType()->isVoidTy() && !isa<PHINode, ExtractValueInst>(value);
}

}  // namespace

Plan::Plan(const Job& job, const Flow& flow, const Divergence& group)
    : flow(flow), group(group), block(flow, kWarpLanes, Divergence::Scope::Block), job_(job) {
  hasBarriers = hasBarrier(flow.blocks);
  findTimeless();
  for (const BasicBlock* each : flow.blocks) {
    for (const Instruction& value : *each) chooseStorage(value);
  }
  if (!hasBarriers) return;
  if (job.allows(Optimisation::ShareSlots)) shareSlots();
  findOnceBlocks();

  // Groups may also disagree on what they read from memory that another block is writing.
  const std::vector<bool> beforeBarrier = findBlocksBeforeBarriers(flow);
  for (auto [place, each] : enumerate(flow.blocks)) {
    if (!beforeBarrier[place]) continue;
    threadsMayLeave |= endsInBarrier(*each) && !block.waitingAt(place).empty();
    threadsMayLeave |= any_of(*each, [&](const Instruction& value) {
      return primitiveOf(&value) == Primitive::Load && block.isUniform(&value) &&
             Access::of(cast<CallInst>(value)).isWide();
    });
  }
}

bool Plan::isTimeless(const Value* value) const {
  return isa<Constant>(value) || timeless_.contains(value);
}

void Plan::findTimeless() {
  for (const BasicBlock* each : flow.blocks) {
    for (const Instruction& value : *each) {
      const auto operands = dataOperands(value);
      if (!isPure(value) || !all_of(operands, [&](const Value* x) { return isTimeless(x); }))
        continue;
      const bool isVector = group.shapeOf(&value).isVarying() && !value.getType()->isIntegerTy(1);
      Cost cost{1, isVector ? (value.isIntDivRem() ? kMaxRecomputedVectors + 1 : 1) : 0};
      for (const Value* operand : operands) {
        cost.depth = std::max(cost.depth, timeless_.lookup(operand).depth + 1);
        cost.vectors = std::min(cost.vectors + timeless_.lookup(operand).vectors, 1U << 16);
      }
      if (cost.depth <= kMaxRecomputedDepth) timeless_[&value] = cost;
    }
  }
}

// A test of affine values mostly costs a few scalar instructions, if it is made where it is used.
bool Plan::isCheapPredicate(const Instruction& value) const {
  const unsigned size = predicateSizes_.lookup(&value);
  return size != 0 && size <= kMaxPredicateSize;
}

void Plan::chooseStorage(const Instruction& value) {
  const bool varies = group.shapeOf(&value).isVarying();
  if (varies && value.getType()->isIntegerTy(1) && isPure(value)) {
    unsigned size = 1;
    for (const Value* operand : dataOperands(value)) {
      if (!group.shapeOf(operand).isVarying()) continue;
      size += isCheapPredicate(*cast<Instruction>(operand)) ? predicateSizes_[operand]
                                                            : kMaxPredicateSize;
    }
    predicateSizes_[&value] = size;
  }
  if (!isa<PHINode>(value) && !leavesBlock(value)) return;

  const bool recomputes = job_.allows(Optimisation::Recompute);
  if (isThreadConstant(primitiveOf(&value))) {
    storage_[&value] = Storage::Recomputed;
    return;
  }
  if (hasBarriers && walkLiveRange(value, nullptr)) {
    const bool isCheap =
        isTimeless(&value) && timeless_.lookup(&value).vectors <= kMaxRecomputedVectors;
    storage_[&value] = block.isUniform(&value) ? Storage::Shared : Storage::Slot;
    if (recomputes && isCheap) storage_[&value] = Storage::Recomputed;
    return;
  }
  storage_[&value] = Storage::Variable;
  if (!recomputes || !isCheapPredicate(value)) return;
  SmallVector<const Value*> parts = {&value};
  while (!parts.empty()) {
    const auto* part = dyn_cast<Instruction>(parts.pop_back_val());
    if (part == nullptr || storageOf(part) > Storage::Variable) continue;
    storage_[part] = isCheapPredicate(*part) ? Storage::Recomputed : Storage::Variable;
    if (isCheapPredicate(*part)) append_range(parts, dataOperands(*part));
  }
}

bool Plan::walkLiveRange(const Instruction& value, BlockPointers* blocks) {
  BlockPointers own;
  BlockPointers& entered = blocks != nullptr ? *blocks : own;
  SmallVector<const BasicBlock*> liveOut;
  const auto enter = [&](const BasicBlock* each) {
    if (each != value.getParent() && entered.insert(each).second)
      append_range(liveOut, predecessors(each));
  };
  for (const Use& use : value.uses()) {
    if (const auto* phi = dyn_cast<PHINode>(use.getUser())) {
      liveOut.push_back(phi->getIncomingBlock(use));
    } else {
      enter(cast<Instruction>(use.getUser())->getParent());
    }
  }
  bool passes = false;
  while (!liveOut.empty() && (!passes || blocks != nullptr)) {
    const BasicBlock* each = liveOut.pop_back_val();
    passes |= endsInBarrier(*each);
    enter(each);
  }
  return passes;
}

const Value* Plan::slotOwner(const Value* value) const { return owners_.lookup_or(value, value); }

bool Plan::copies(const PHINode& phi, const BasicBlock* from) const {
  return slotOwner(phi.getIncomingValueForBlock(from)) != slotOwner(&phi);
}

// A sum that a loop carries and its next value can share a slot, if the sum is dead by then.
void Plan::shareSlots() {
  for (const Loop* loop : flow.loops.getLoopsInPreorder()) {
    for (const PHINode& phi : loop->getHeader()->phis()) {
      const auto* next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop->getLoopLatch()));
      if (storageOf(&phi) != Storage::Slot || storageOf(next) != Storage::Slot ||
          sharesSlot(next) || sharesSlot(&phi) || !loop->contains(next) ||
          next->getParent() == phi.getParent() ||
          (group.width() > 1 && !group.shapeOf(next).isVarying())) {
        continue;
      }
      BlockPointers entered;
      walkLiveRange(phi, &entered);
      const BasicBlock* home = next->getParent();
      const bool usedAfter = any_of(phi.uses(), [&](const Use& use) {
        const auto* user = cast<Instruction>(use.getUser());
        if (const auto* other = dyn_cast<PHINode>(user))
          return other->getIncomingBlock(use) == home;
        return user->getParent() == home && next->comesBefore(user);
      });
      if (usedAfter || any_of(successors(home),
                              [&](const BasicBlock* each) { return entered.contains(each); })) {
        continue;
      }
      owners_[next] = owners_[&phi] = &phi;
    }
  }
}

bool Plan::runsOnce(const BasicBlock* from, const BasicBlock* to) const {
  return onceBlocks_.contains(to) && all_of(to->phis(), [&](const PHINode& phi) {
           return block.isUniform(&phi) || !copies(phi, from);
         });
}

void Plan::findOnceBlocks() {
  const auto isCommon = [&](const Instruction& each) {
    if (each.isTerminator()) return !block.diverges(*each.getParent());
    if (primitiveOf(&each) == Primitive::FaultIf) return block.isUniform(each.getOperand(0));
    return isa<PHINode>(each) || primitiveOf(&each) == Primitive::Barrier ||
           storageOf(&each) == Storage::Recomputed || block.isUniform(&each);
  };
  SmallVector<const BasicBlock*> work = {flow.blocks[0]};
  for (const BasicBlock* each : flow.blocks) {
    if (endsInBarrier(*each)) work.push_back(each->getSingleSuccessor());
  }
  while (!work.empty()) {
    const BasicBlock* each = work.pop_back_val();
    if (!all_of(*each, isCommon) || !onceBlocks_.insert(each).second) continue;
    append_range(work, successors(each));
    for (const Instruction& value : *each) {
      if (storageOf(&value) == Storage::Variable && block.isUniform(&value))
        storage_[&value] = Storage::Shared;
    }
  }
}

const ICmpInst* Plan::findThreadBound(const BasicBlock* start) const {
  using namespace PatternMatch;
  Value* condition = nullptr;
  BasicBlock* within = nullptr;
  BasicBlock* beyond = nullptr;
  if (!job_.allows(Optimisation::SkipGroups) ||
      !match(start->getTerminator(), m_Br(m_Value(condition), within, beyond)))
    return nullptr;
  const auto* compare = dyn_cast<ICmpInst>(condition);
  if (compare == nullptr || compare->isEquality() ||
      primitiveOf(compare->getOperand(0)) != Primitive::Thread ||
      !block.isUniform(compare->getOperand(1))) {
    return nullptr;
  }
  if (ICmpInst::isGT(compare->getPredicate()) || ICmpInst::isGE(compare->getPredicate()))
    beyond = within;
  const auto isIdle = [&](const Instruction& each) {
    if (each.isTerminator() || primitiveOf(&each) == Primitive::Barrier) return true;
    return !each.mayHaveSideEffects() && !isa<PHINode>(each) && storageOf(&each) != Storage::Slot;
  };
  const bool endsThere = endsInBarrier(*beyond) && all_of(*beyond, isIdle);
  return endsThere && all_of(*start, isIdle) ? compare : nullptr;
}

void Plan::print(raw_ostream& out) const {
  constexpr std::array kStorageNames = {"", ", variable", ", recomputed", ", shared", ", slot"};
  ModuleSlotTracker names(flow.blocks[0]->getModule());
  names.incorporateFunction(*flow.blocks[0]->getParent());
  for (auto [place, each] : enumerate(flow.blocks)) {
    each->printAsOperand(out, false, names);
    out << ':' << (onceBlocks_.contains(each) ? " once" : "")
        << (group.isJoin(place) ? " join" : "") << (group.diverges(*each) ? " diverges" : "")
        << '\n';
    for (const Instruction& value : *each) {
      value.print(out, names);
      const Shape shape = group.shapeOf(&value);
      if (value.getType()->isVoidTy()) {
        out << '\n';
        continue;
      }
      if (shape.isVarying() || shape.isUniform(group.width())) {
        out << (shape.isVarying() ? "  ; varying" : "  ; uniform");
      } else {
        out << "  ; rows of " << shape.rowLanes << ", stride " << shape.stride;
      }
      out << kStorageNames[size_t(storageOf(&value))] << '\n';
    }
  }
}

}  // namespace heddle::codegen
