// Brings the IR into the few forms that the analyses and the vectoriser know.
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "codegen/analysis/interaction.h"
#include "codegen/primitives.h"
#include "codegen/scalar/passes.h"

namespace heddle::codegen {
namespace {

// A block this small that ends in a barrier is cheaper to repeat than to cut before.
constexpr size_t kMaxRepeatedSize = 40;

class Scalarizer {
 public:
  Value* fieldOf(Value* structure, unsigned index) {
    if (auto* constant = dyn_cast<Constant>(structure)) return constant->getAggregateElement(index);
    if (auto* insert = dyn_cast<InsertValueInst>(structure)) {
      return insert->getIndices()[0] == index ? insert->getInsertedValueOperand()
                                              : fieldOf(insert->getAggregateOperand(), index);
    }
    if (Value* known = fields_.lookup({structure, index})) return known;
    auto* source = cast<Instruction>(structure);
    IRBuilder<> builder(source);
    if (auto* phi = dyn_cast<PHINode>(source)) {
      PHINode* field = builder.CreatePHI(phi->getType()->getStructElementType(index), 2);
      fields_[{structure, index}] = field;
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
        field->addIncoming(fieldOf(value, index), block);
      }
      return field;
    }
    builder.SetInsertPoint(source->getNextNode());
    Value* field = compute(builder, *source, index);
    fields_[{structure, index}] = field;
    return field;
  }

 private:
  Value* compute(IRBuilderBase& builder, Instruction& source, unsigned index) {
    if (auto* select = dyn_cast<SelectInst>(&source)) {
      Value* first = fieldOf(select->getTrueValue(), index);
      return builder.CreateSelect(select->getCondition(), first,
                                  fieldOf(select->getFalseValue(), index));
    }
    if (isa<FreezeInst>(source)) return fieldOf(source.getOperand(0), index);
    auto* checked = dyn_cast<WithOverflowInst>(&source);
    if (checked == nullptr) return builder.CreateExtractValue(&source, index);
    Type* type = checked->getLHS()->getType();
    const auto widen = [&](Value* x) {
      return builder.CreateIntCast(x, type->getExtendedType(), checked->isSigned());
    };
    const auto operation = checked->getBinaryOp();
    if (index == 0) return builder.CreateBinOp(operation, checked->getLHS(), checked->getRHS());
    Value* left = widen(checked->getLHS());
    Value* exact = builder.CreateBinOp(operation, left, widen(checked->getRHS()));
    return builder.CreateICmpNE(exact, widen(builder.CreateTrunc(exact, type)));
  }

  DenseMap<std::pair<Value*, unsigned>, Value*> fields_;
};

void unifyReturns(Function& kernel) {
  for (CallInst* exit : findPrimitives(kernel, Primitive::Exit)) exit->eraseFromParent();
  BasicBlock* end = BasicBlock::Create(kernel.getContext(), "end", &kernel);
  for (BasicBlock& block : drop_end(kernel)) {
    if (!succ_empty(&block)) continue;
    block.getTerminator()->eraseFromParent();
    BranchInst::Create(end, &block);
  }
  ReturnInst::Create(kernel.getContext(), end);
}

void splitAfter(Instruction* instruction) {
  instruction->getParent()->splitBasicBlock(instruction->getNextNode());
}

}  // namespace

void scalarizeStructures(Function& function) {
  SmallVector<Instruction*> readers;
  for (Instruction& each : instructions(function)) {
    if (isa<ExtractValueInst, ReturnInst>(each) && each.getNumOperands() == 1)
      readers.push_back(&each);
  }
  Scalarizer scalarizer;
  for (Instruction* reader : readers) {
    Value* structure = reader->getOperand(0);
    if (auto* extract = dyn_cast<ExtractValueInst>(reader)) {
      extract->replaceAllUsesWith(scalarizer.fieldOf(structure, extract->getIndices()[0]));
      continue;
    }
    Value* rebuilt = PoisonValue::get(structure->getType());
    for (const unsigned index : seq(structure->getType()->getStructNumElements())) {
      Value* field = scalarizer.fieldOf(structure, index);
      rebuilt = IRBuilder<>(reader).CreateInsertValue(rebuilt, field, index);
    }
    reader->setOperand(0, rebuilt);
  }
}

void normalizeFlow(Function& function, const Machine& machine) {
  machine.runPasses(function, "adce,lower-switch");
  removeUnreachableBlocks(function);
  if (function.getReturnType()->isVoidTy()) unifyReturns(function);
  const auto barriers = findPrimitives(function, Primitive::Barrier);
  for (CallInst* barrier : reverse(barriers)) splitAfter(barrier);
  for (BasicBlock& block : function) ConstantFoldTerminator(&block);
  machine.runPasses(function, "loop-simplify,lcssa");
}

void lowerFlattenedFlow(Function& kernel, const Machine& machine) {
  // A return may seem to lead into a function whose start was never passed.
  const auto start = kernel.getEntryBlock().begin();
  for (BasicBlock& block : drop_begin(kernel)) {
    for (Instruction& each : make_early_inc_range(block)) {
      if (isThreadConstant(primitiveOf(&each))) each.moveBefore(start);
    }
  }
  machine.runPasses(kernel, "lower-switch");
  EliminateUnreachableBlocks(kernel);
  unifyReturns(kernel);
}

void orderBlocks(Function& function) {
  const Flow flow(function);
  for (BasicBlock* block : drop_begin(flow.blocks)) {
    if (block != &function.back()) block->moveAfter(&function.back());
  }
}

void demoteToVariables(Function& function) {
  SmallVector<Instruction*> escaping;
  SmallVector<PHINode*> phis;
  for (Instruction& each : instructions(function)) {
    if (auto* phi = dyn_cast<PHINode>(&each)) phis.push_back(phi);
    if (isa<AllocaInst>(each) || isThreadConstant(primitiveOf(&each))) continue;
    if (each.isUsedOutsideOfBlock(each.getParent())) escaping.push_back(&each);
  }
  for (Instruction* value : escaping) DemoteRegToStack(*value);
  for (PHINode* phi : phis) DemotePHIToStack(phi);
}

void isolateCollectives(Function& function) {
  SmallVector<CallInst*> collectives;
  for (Instruction& each : instructions(function)) {
    if (isCollective(primitiveOf(&each))) collectives.push_back(cast<CallInst>(&each));
  }
  for (CallInst* call : reverse(collectives)) {
    IRBuilder<> builder(call);
    Value* value = call->getArgOperand(1);
    splitAfter(createPrimitive(builder, Primitive::Post, builder.getVoidTy(),
                               {call->getArgOperand(0), value}));
    call->setArgOperand(1, Constant::getNullValue(value->getType()));
    splitAfter(call);
  }
}

void cutAtMerges(const Flow& flow, const Divergence& block) {
  constexpr unsigned kSeveral = ~0U;
  const std::vector<bool> beforeBarrier = findBlocksBeforeBarriers(flow);
  // The place at which each block's region starts.
  std::vector<unsigned> regions(flow.blocks.size());
  SmallVector<BasicBlock*> merges;
  const auto isCommon = [&](const Instruction& each) { return block.isUniform(&each); };
  for (auto [place, current] : drop_begin(enumerate(flow.blocks))) {
    if (!beforeBarrier[place]) continue;
    std::optional<unsigned> region;
    for (const BasicBlock* previous : predecessors(current)) {
      const unsigned from = flow.placeOf(previous);
      if (from >= place) continue;
      const unsigned other = endsInBarrier(*previous) ? place : regions[from];
      region = region.value_or(other) == other ? other : kSeveral;
    }
    if (flow.loops.isLoopHeader(current) &&
        hasBarrier(flow.loops.getLoopFor(current)->getBlocks())) {
      region = kSeveral;
    }
    const bool together =
        none_of(block.waitingAt(place), [&](unsigned other) { return beforeBarrier[other]; });
    const bool cheap = endsInBarrier(*current) && current->size() <= kMaxRepeatedSize;
    // What is the same for all threads need not run for each group.
    const bool decides = block.isJoin(place) && current->getTerminator()->getNumSuccessors() == 2 &&
                         !block.diverges(*current) && all_of(drop_end(*current), isCommon);
    if ((region == kSeveral || decides) && together && !cheap) {
      merges.push_back(current);
      region = place;
    }
    regions[place] = *region;
  }
  for (BasicBlock* merge : merges) {
    merge->splitBasicBlock(merge->getFirstNonPHIIt());
    IRBuilder<> builder(merge->getTerminator());
    createBlockBarrier(builder);
  }
}

}  // namespace heddle::codegen
