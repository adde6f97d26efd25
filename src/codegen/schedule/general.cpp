// The general schedule's half in generated code: see general_abi.h.
//
// Any set of lanes may be in any block, so every block is masked, and every value that leaves its
// block is a vector in the warp's memory, into which the lanes that run are blended.
#include "codegen/general_abi.h"
#include "codegen/observe/events.h"
#include "codegen/schedule/schedules.h"
#include "codegen/vector/group.h"

namespace heddle::codegen {
namespace {

// Whether a loop around this could be waiting for another thread.
bool mayPoll(const Instruction& instruction) {
  const Primitive primitive = primitiveOf(&instruction);
  if (primitive == Primitive::Load) return Access::of(cast<CallInst>(instruction)).ordered;
  if (primitive == Primitive::Observe && instruction.getType()->isVoidTy()) {
    const EventHeader header = headerOf(cast<CallInst>(instruction));
    return header.kind == EventKind::Load &&
           (header.flags & (EventHeader::Ordered | EventHeader::Waits)) != 0;
  }
  return primitive == Primitive::Fence ||
         (primitive == Primitive::Atomic && !instruction.use_empty());
}

class GeneralEmitter {
 public:
  GeneralEmitter(const Job& job, const Function& function, const Divergence& shapes,
                 Function& entry)
      : function_(function), entry_(entry), g_(entry, job, shapes) {}

  // Returns the size of a warp's state, with its variables.
  std::uint64_t run() {
    g_.mask = entry_.getArg(3);
    g_.firstThread = load(offsetof(WarpState, firstThread));
    g_.posted = field(offsetof(WarpState, posted));
    g_.present = field(offsetof(WarpState, present));
    BasicBlock* never = g_.newBlock();
    IRBuilder<>(never).CreateUnreachable();
    SwitchInst* start = g_.CreateSwitch(entry_.getArg(2), never);
    for (const BasicBlock& block : function_) {
      places_[&block] = blocks_.size();
      blocks_.push_back(
          BasicBlock::Create(g_.getContext(), "place." + Twine(blocks_.size()), &entry_));
      start->addCase(g_.getInt32(places_[&block]), blocks_.back());
    }
    for (const BasicBlock& block : function_) emitBlock(block);
    return stateBytes_;
  }

 private:
  Value* field(size_t offset) { return g_.CreatePtrAdd(entry_.getArg(1), g_.getInt64(offset)); }
  Value* load(size_t offset) { return g_.CreateLoad(g_.getInt32Ty(), field(offset)); }
  void store(size_t offset, Value* value) { g_.CreateStore(value, field(offset)); }

  Value* slotOf(const Value* variable) {
    const auto [offset, isNew] = slots_.try_emplace(variable, stateBytes_);
    Type* type = g_.partType(cast<AllocaInst>(variable)->getAllocatedType(), {});
    if (isNew)
      stateBytes_ += alignTo(entry_.getDataLayout().getTypeAllocSize(type).getFixedValue(),
                             alignof(WarpState));
    return field(offset->second);
  }

  void blendInto(Value* pointer, Value* vector) {
    g_.storeUnaligned(g_.blend(g_.mask, vector, g_.loadUnaligned(vector->getType(), pointer)),
                      pointer);
  }

  Lanes read(const Value* value) {
    if (const auto* constant = dyn_cast<Constant>(value)) return g_.constant(*constant);
    if (const auto known = local_.find(value); known != local_.end()) return known->second;
    if (!isThreadConstant(primitiveOf(value))) internalError("a value was not kept", value);
    return g_.emit(*cast<Instruction>(value), {});
  }

  Lanes emitInstruction(const Instruction& each) {
    if (isa<LoadInst>(each)) {
      return {each.getType(),
              {},
              {g_.loadUnaligned(g_.partType(each.getType(), {}), slotOf(each.getOperand(0)))}};
    }
    if (isa<StoreInst>(each)) {
      blendInto(slotOf(each.getOperand(1)), g_.reshape(read(each.getOperand(0)), {}).parts[0]);
      return {};
    }
    SmallVector<Lanes, 8> operands;
    for (const Value* operand : dataOperands(each)) operands.push_back(read(operand));
    return g_.emit(each, operands);
  }

  void emitBlock(const BasicBlock& block) {
    place_ = places_[&block];
    g_.SetInsertPoint(blocks_[place_]);
    local_.clear();
    if (any_of(block, mayPoll)) {
      store(offsetof(WarpState, polls),
            g_.CreateSub(load(offsetof(WarpState, polls)), g_.getInt32(1)));
    }
    for (const Instruction& each : block) {
      if (g_.job.request.debug) g_.SetCurrentDebugLocation(each.getDebugLoc());
      if (each.isTerminator()) return emitTerminator(each);
      if (primitiveOf(&each) == Primitive::Barrier) return emitBarrier(cast<CallInst>(each));
      if (primitiveOf(&each) == Primitive::Post) return emitPost(cast<CallInst>(each));
      if (isa<AllocaInst>(each)) continue;
      const Lanes result = emitInstruction(each);
      local_[&each] = result;
    }
  }

  void stop(Stop why, Value* first, Value* taken) {
    store(offsetof(WarpState, stop), g_.getInt32(unsigned(why)));
    store(offsetof(WarpState, from), g_.getInt32(place_));
    store(offsetof(WarpState, targets), first);
    store(offsetof(WarpState, taken), taken);
    g_.CreateRetVoid();
  }

  void continueIf(Value* condition, unsigned target, Stop otherwise) {
    BasicBlock* stopping = g_.newBlock();
    g_.branchLikely(condition, blocks_[target], stopping);
    g_.SetInsertPoint(stopping);
    stop(otherwise, g_.getInt32(target), g_.mask);
  }

  void goTo(const BasicBlock* block) {
    const unsigned target = places_[block];
    Value* isDue = g_.CreateICmpULT(g_.getInt32(target), load(offsetof(WarpState, limit)));
    if (target <= place_) {
      isDue =
          g_.CreateAnd(isDue, g_.CreateICmpSGT(load(offsetof(WarpState, polls)), g_.getInt32(0)));
    }
    continueIf(isDue, target, Stop::Branch);
  }

  void emitTerminator(const Instruction& terminator) {
    const auto* branch = dyn_cast<BranchInst>(&terminator);
    if (branch == nullptr) return stop(Stop::Exit, g_.getInt32(0), g_.mask);
    if (branch->isUnconditional()) return goTo(branch->getSuccessor(0));

    Value* taken = g_.CreateAnd(g_.bitsOf(read(branch->getCondition())), g_.mask);
    for (const unsigned successor : {0, 1}) {
      BasicBlock* otherwise = g_.newBlock();
      BasicBlock* together = g_.newBlock();
      g_.CreateCondBr(g_.CreateICmpEQ(taken, successor == 0 ? g_.mask : g_.noLanes()), together,
                      otherwise);
      g_.SetInsertPoint(together);
      goTo(branch->getSuccessor(successor));
      g_.SetInsertPoint(otherwise);
    }
    store(offsetof(WarpState, targets) + sizeof(std::uint32_t),
          g_.getInt32(places_[branch->getSuccessor(1)]));
    stop(Stop::Branch, g_.getInt32(places_[branch->getSuccessor(0)]), taken);
  }

  unsigned placeAfter(const CallInst& call) {
    return places_[call.getParent()->getSingleSuccessor()];
  }

  void emitBarrier(const CallInst& barrier) {
    constexpr std::array kFields = {offsetof(WarpState, barrierId),
                                    offsetof(WarpState, barrierThreads),
                                    offsetof(WarpState, barrierWaits)};
    for (auto [offset, argument] : zip(kFields, barrier.args())) {
      const Lanes lanes = read(argument);
      Value* value = lanes.shape.isUniform(g_.width)
                         ? lanes.parts[0]
                         : g_.CreateExtractElement(g_.vectorOf(lanes), g_.lowestBit(g_.mask));
      store(offset, g_.CreateZExt(value, g_.getInt32Ty()));
    }
    stop(Stop::Barrier, g_.getInt32(placeAfter(barrier)), g_.mask);
  }

  void emitPost(const CallInst& post) {
    Value* members = g_.vectorOf(read(post.getArgOperand(0)));
    blendInto(field(offsetof(WarpState, members)), members);
    blendInto(g_.posted,
              g_.convertLanes(g_.vectorOf(read(post.getArgOperand(1))), g_.getInt64Ty(), false));
    g_.CreateStore(g_.mask, g_.present);
    Value* elsewhere = g_.CreateXor(load(offsetof(WarpState, alive)), g_.mask);
    Value* needed = reduceLanes(g_, Intrinsic::vector_reduce_or, members, g_.mask);
    continueIf(g_.CreateIsNull(g_.CreateAnd(needed, elsewhere)), placeAfter(post),
               Stop::Collective);
  }

  const Function& function_;
  Function& entry_;
  Group g_;
  DenseMap<const BasicBlock*, unsigned> places_;
  SmallVector<BasicBlock*> blocks_;
  DenseMap<const Value*, std::uint64_t> slots_;
  std::uint64_t stateBytes_ = sizeof(WarpState);
  unsigned place_ = 0;
  DenseMap<const Value*, Lanes> local_;
};

}  // namespace

std::uint64_t emitGeneral(const Job& job, const Function& function, const Divergence& shapes,
                          std::uint32_t threads, Module& module) {
  Type* pointer = PointerType::get(module.getContext(), 0);
  Type* word = Type::getInt32Ty(module.getContext());
  Function* entry = declareEntry(module, {pointer, pointer, word, word});
  return warpsFor(threads) * GeneralEmitter(job, function, shapes, *entry).run();
}

}  // namespace heddle::codegen
