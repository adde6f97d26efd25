// A clamped, wrapped or divided index is varying, yet nearly every group finds it affine: the clamp
// bites only at an image's edge, and `i / width` changes only at the end of a row. So the kernel,
// or a loop's body, gets a second version in which that is taken for granted, behind a test.
//
//     x = max(i - 1, 0)        if (i - 1 >= 0 in every lane)  load a[i - 1]     (one vector)
//     load a[x]          ->    else                           load a[max(i - 1, 0)]
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "codegen/primitives.h"
#include "codegen/scalar/passes.h"

namespace heddle::codegen {
namespace {

using namespace PatternMatch;

// In instructions.
constexpr size_t kMaxVersionedSize = 1500;
constexpr size_t kMaxSliceSize = 96;

// The stretch of code that gets two versions: a loop, or with no loop the whole kernel.
class Versioner {
 public:
  Versioner(const Flow& flow, const Divergence& shapes, const Loop* loop)
      : shapes_(shapes),
        loop_(loop),
        head_(loop != nullptr ? loop->getHeader() : flow.blocks[0]),
        builder_(head_, head_->getFirstNonPHIIt()) {
    for (BasicBlock* block : drop_end(flow.blocks)) {
      if (loop == nullptr || loop->contains(block)) blocks_.push_back(block);
    }
  }

  // Returns the first block of the quick version, if it made one.
  BasicBlock* run() {
    Instruction* first = &*builder_.GetInsertPoint();
    for (const Instruction* value : findIndexValues()) predict(const_cast<Instruction*>(value), 0);
    if (guard_ == nullptr) return nullptr;
    Value* holds = createPrimitive(builder_, Primitive::EveryLane, builder_.getInt1Ty(), {guard_});
    BasicBlock* body = head_->splitBasicBlock(first);
    blocks_[0] = body;
    BasicBlock* quick = cloneBlocks();
    head_->getTerminator()->eraseFromParent();
    IRBuilder<>(head_).CreateCondBr(holds, quick, body);
    return quick;
  }

 private:
  struct Prediction {
    Value* value = nullptr;  // Null if there is none.
    Shape shape;
  };

  // The varying values behind those addresses that owe nothing to data.
  SetVector<const Instruction*> findIndexValues() const {
    SetVector<const Instruction*> values;
    for (const BasicBlock* block : blocks_) {
      for (const Instruction& each : *block) {
        if (!Access::is(&each)) continue;
        SmallSetVector<const Value*, 16> slice;
        slice.insert(each.getOperand(Access::kBaseOperand));
        SmallVector<const Instruction*> found;
        for (size_t i = 0; i < slice.size() && slice.size() <= kMaxSliceSize; ++i) {
          if (!shapes_.shapeOf(slice[i]).isVarying()) continue;
          found.push_back(cast<Instruction>(slice[i]));
          for (const Value* operand : dataOperands(*found.back())) slice.insert(operand);
        }
        if (none_of(found, [](const Instruction* x) { return x->mayReadOrWriteMemory(); }))
          values.insert_range(found);
      }
    }
    return values;
  }

  // An affine stand-in for `value`, computed at the head.
  Prediction predict(Value* value, unsigned depth) {
    auto* instruction = dyn_cast<Instruction>(value);
    const bool isInside =
        instruction != nullptr && (loop_ == nullptr || loop_->contains(instruction));
    if (!isInside || (isa<PHINode>(value) && instruction->getParent() == head_)) {
      return {value, shapes_.shapeOf(value)};
    }
    if (const auto known = predictions_.find(value); known != predictions_.end())
      return known->second;
    const bool isPure =
        isSafeToSpeculativelyExecute(instruction) && !isa<PHINode, ExtractValueInst>(value);
    if (!isPure || depth > kMaxSliceSize) return {};

    SmallVector<Prediction, 3> x;
    for (const Use& operand : dataOperands(*instruction)) {
      x.push_back(predict(operand, depth + 1));
      if (x.back().value == nullptr) return predictions_[value] = {};
    }
    Prediction result = guess(*instruction, x);
    if (result.value == nullptr) {
      result = copy(*instruction, x);
    } else {
      guessed_.emplace_back(instruction, result.value);
    }
    return predictions_[value] = result;
  }

  Prediction copy(const Instruction& original, ArrayRef<Prediction> x) {
    Instruction* clone =
        builder_.Insert(isAddition(&original) ? BinaryOperator::CreateAdd(x[0].value, x[1].value)
                                              : original.clone());
    clone->dropPoisonGeneratingAnnotations();
    SmallVector<Shape, 3> operands;
    for (auto [index, operand] : enumerate(x)) {
      clone->setOperand(index, operand.value);
      operands.push_back(operand.shape);
    }
    if (isThreadConstant(primitiveOf(clone))) return {clone, shapes_.shapeOf(&original)};
    return {clone, shapeOfArithmetic(*clone, operands, shapes_.width())};
  }

  void require(Value* condition) {
    guard_ = guard_ != nullptr ? builder_.CreateAnd(guard_, condition) : condition;
  }

  static bool isSloped(const Prediction& x) { return !x.shape.isVarying() && !x.shape.isLevel(); }

  Prediction guess(const Instruction& value, ArrayRef<Prediction> x) {
    if (!value.getType()->isIntegerTy(32) && !value.getType()->isIntegerTy(64)) return {};
    if (isa<SelectInst>(value)) return guessSelection(x);
    if (x.empty() || !shapes_.shapeOf(&value).isVarying()) return {};
    if (match(&value, m_Intrinsic<Intrinsic::abs>()) && isSloped(x[0])) {
      require(builder_.CreateIsNotNeg(x[0].value));
      return x[0];
    }
    if (const auto* bound = dyn_cast<MinMaxIntrinsic>(&value)) {
      const unsigned sloped = isSloped(x[0]) ? 0 : 1;
      if (!isSloped(x[sloped]) || !x[1 - sloped].shape.isLevel()) return {};
      require(builder_.CreateICmp(CmpInst::getNonStrictPredicate(bound->getPredicate()),
                                  x[sloped].value, x[1 - sloped].value));
      return x[sloped];
    }
    if (x.size() < 2 || !isSloped(x[0]) || !x[1].shape.isLevel()) return {};
    const Shape moved{std::min(x[0].shape.rowLanes, x[1].shape.rowLanes), x[0].shape.stride};
    if (match(&value, m_Intrinsic<Intrinsic::usub_sat>())) {
      require(builder_.CreateICmpUGE(x[0].value, x[1].value));
      return {builder_.CreateSub(x[0].value, x[1].value), moved};
    }
    return guessDivision(value, x[0].value, x[1].value, moved);
  }

  // Of `x == 0 ? n - 1 : x - 1` and `x >= n ? x - n : x`, the usual side is the one that is x.
  Prediction guessSelection(ArrayRef<Prediction> x) {
    const auto* compare = dyn_cast<ICmpInst>(x[0].value);
    if (compare == nullptr || !x[0].shape.isVarying() || x[1].shape.isVarying() ||
        x[2].shape.isVarying())
      return {};
    const auto score = [&](unsigned side) {
      const bool whenUnequal =
          compare->getPredicate() == (side == 1 ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ);
      if (!isSloped(x[side])) return 0;
      return whenUnequal || is_contained(compare->operands(), x[side].value) ? 2 : 1;
    };
    if (score(1) == score(2)) return {};
    const unsigned side = score(1) > score(2) ? 1 : 2;
    require(side == 1 ? x[0].value : builder_.CreateNot(x[0].value));
    return x[side];
  }

  // The guess is that a row's lanes all have the quotient of its first. Masks and shifts divide
  // too.
  Prediction guessDivision(const Instruction& value, Value* a, Value* b, const Shape& shape) {
    unsigned opcode = value.getOpcode();
    if (primitiveOf(&value) == Primitive::Divide)
      opcode = constantArgument(cast<CallInst>(value), 2);
    const bool isShift = opcode == Instruction::LShr || opcode == Instruction::AShr;
    if (!Instruction::isIntDivRem(opcode) && !isShift && opcode != Instruction::And) return {};
    if (const auto* constant = dyn_cast<ConstantInt>(b)) {
      const std::uint64_t amount = constant->getLimitedValue(isShift ? 31 : 1U << 31);
      if (opcode == Instruction::And && !constant->getValue().isMask()) return {};
      // Most rows would straddle a multiple of a small divisor.
      if ((isShift ? 1U << amount : amount) < 3 * AbsoluteValue(shape.stride) * shape.rowLanes)
        return {};
    }
    if (shape.stride < 0) return {};

    Type* type = a->getType();
    Value* one = ConstantInt::get(type, 1);
    if (isShift) b = builder_.CreateShl(one, builder_.CreateAnd(b, type->getIntegerBitWidth() - 1));
    if (opcode == Instruction::And) {
      Value* size = builder_.CreateAdd(b, one);
      require(builder_.CreateIsNull(builder_.CreateAnd(size, b)));
      b = size;
    }
    Value* start = createPrimitive(builder_, Primitive::RowStart, type, {a});
    Value* quotient = createPrimitive(builder_, Primitive::Divide, type,
                                      {start, b, builder_.getInt32(Instruction::UDiv)});
    Value* remainder = builder_.CreateSub(a, builder_.CreateMul(quotient, b));
    require(builder_.CreateIsNotNeg(builder_.CreateOr(start, b)));
    require(builder_.CreateIsNotNeg(a));
    require(builder_.CreateICmpULT(remainder, b));
    const bool wantsRemainder =
        opcode == Instruction::URem || opcode == Instruction::SRem || opcode == Instruction::And;
    return wantsRemainder ? Prediction{remainder, shape} : Prediction{quotient, {shape.rowLanes}};
  }

  // Values leave a loop only through phis, so those are all that must learn of the copies.
  BasicBlock* cloneBlocks() {
    ValueToValueMapTy copies;
    SmallVector<BasicBlock*> clones;
    for (BasicBlock* block : blocks_) {
      clones.push_back(CloneBasicBlock(block, copies, ".quick", block->getParent()));
      copies[block] = clones.back();
    }
    for (const auto& [value, prediction] : guessed_) copies[value] = prediction;
    remapInstructionsInBlocks(clones, copies);
    for (auto [block, clone] : zip(blocks_, clones)) {
      for (BasicBlock* next : successors(block)) {
        if (copies.count(next) != 0) continue;
        for (PHINode& phi : next->phis()) {
          Value* incoming = phi.getIncomingValueForBlock(block);
          phi.addIncoming(
              copies.count(incoming) != 0 ? static_cast<Value*>(copies[incoming]) : incoming,
              clone);
        }
      }
    }
    return clones[0];
  }

  const Divergence& shapes_;
  const Loop* loop_;
  BasicBlock* head_;
  IRBuilder<> builder_;
  SmallVector<BasicBlock*> blocks_;
  DenseMap<Value*, Prediction> predictions_;
  SmallVector<std::pair<Instruction*, Value*>> guessed_;
  Value* guard_ = nullptr;
};

// Groups may choose different versions, so nothing that a barrier depends on may be in one.
bool mayVersion(const Flow& flow, const Loop* loop, const Divergence* block) {
  size_t size = 0;
  for (const BasicBlock* each : loop != nullptr ? loop->getBlocks() : ArrayRef(flow.blocks)) {
    size += endsInBarrier(*each) ? kMaxVersionedSize + 1 : each->size();
  }
  if (size > kMaxVersionedSize) return false;
  if (block == nullptr) return true;
  const BasicBlock* exit = loop->getUniqueExitBlock();
  return exit != nullptr &&
         none_of(exit->phis(), [&](const PHINode& phi) { return block->isUniform(&phi); });
}

// Whether a block lies in the version that runs when a guess has failed.
bool isFallback(const Flow& flow, const BasicBlock* block) {
  for (const DomTreeNode* node = flow.dominators.getNode(block); node->getIDom() != nullptr;
       node = node->getIDom()) {
    const Instruction* branch = node->getIDom()->getBlock()->getTerminator();
    if (branchesOnGuess(*branch) && branch->getSuccessor(1) == node->getBlock()) return true;
  }
  return false;
}

}  // namespace

void speculateRows(Function& kernel, const Machine& machine) {
  constexpr unsigned kMaxVersions = 4;
  constexpr unsigned kMaxAttempts = 24;
  const bool hasBarriers = !findPrimitives(kernel, Primitive::Barrier).empty();
  SmallPtrSet<const BasicBlock*, 8> tried;
  for (unsigned round = 0; round < kMaxVersions; ++round) {
    const Flow flow(kernel);
    const Divergence shapes(flow, kWarpLanes, Divergence::Scope::Group);
    const Divergence block(flow, kWarpLanes, Divergence::Scope::Block);
    SmallVector<const Loop*> stretches = {nullptr};
    append_range(stretches, flow.loops.getLoopsInPreorder());
    const bool changed = any_of(stretches, [&](const Loop* loop) {
      const BasicBlock* head = loop != nullptr ? loop->getHeader() : flow.blocks[0];
      return tried.size() < kMaxAttempts && tried.insert(head).second && !isFallback(flow, head) &&
             mayVersion(flow, loop, hasBarriers ? &block : nullptr) &&
             Versioner(flow, shapes, loop).run() != nullptr;
    });
    machine.runPasses(kernel, changed ? "early-cse,dce,loop-simplify,lcssa" : "dce");
    if (!changed) return;
  }
}

}  // namespace heddle::codegen
