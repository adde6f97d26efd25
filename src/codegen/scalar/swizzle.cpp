// Sorting networks and Fourier transforms pair each thread t with thread t ^ s. The high bits of s
// move a whole chunk of lanes together, and the low bits only reorder the lanes within it. So the
// access is made at t ^ (s & ~7), which is contiguous, and the vectoriser swaps lanes by s & 7.
#include "codegen/primitives.h"
#include "codegen/scalar/passes.h"

namespace heddle::codegen {
namespace {

using namespace PatternMatch;

constexpr unsigned kMaxLinearDepth = 8;

class Swizzler {
 public:
  Swizzler(const Divergence& shapes, unsigned chunkLanes, CallInst& access)
      : shapes_(shapes), chunkLanes_(chunkLanes), builder_(&access) {}

  // `value` as the lane at l ^ swizzle() has it, or null unless that is affine and this is simple.
  Value* unswizzle(Value* value, unsigned depth = 0) {
    const Shape shape = shapes_.shapeOf(value);
    if (!shape.isVarying())
      return shape.isLevel() && shape.rowLanes >= chunkLanes_ ? value : nullptr;
    auto* instruction = cast<Instruction>(value);
    if (instruction->getOpcode() == Instruction::Xor) return splitXor(*instruction);
    const bool isLinear = isAddition(value) || isa<SExtInst, ZExtInst, TruncInst>(value) ||
                          match(value, m_Shl(m_Value(), m_ConstantInt())) ||
                          match(value, m_Mul(m_Value(), m_ConstantInt()));
    if (!isLinear || depth > kMaxLinearDepth) return nullptr;
    SmallVector<Value*, 2> operands;
    for (Value* operand : instruction->operands()) {
      operands.push_back(unswizzle(operand, depth + 1));
      if (operands.back() == nullptr) return nullptr;
    }
    if (isAddition(value)) return builder_.CreateAdd(operands[0], operands[1]);
    Instruction* copy = builder_.Insert(instruction->clone());
    copy->dropPoisonGeneratingAnnotations();
    for (auto [index, operand] : enumerate(operands)) copy->setOperand(index, operand);
    return copy;
  }

  [[nodiscard]] Value* swizzle() const { return swizzle_; }

 private:
  Value* splitXor(const Instruction& exclusiveOr) {
    Value* lanes = exclusiveOr.getOperand(0);
    Value* flips = exclusiveOr.getOperand(1);
    if (shapes_.isUniform(lanes)) std::swap(lanes, flips);
    const Shape shape = shapes_.shapeOf(lanes);
    if (swizzle_ != nullptr || !shapes_.isUniform(flips) || shape.stride != 1 ||
        shape.rowLanes < chunkLanes_ || !shape.withRows(chunkLanes_).neverCarries()) {
      return nullptr;
    }
    swizzle_ = builder_.CreateAnd(builder_.CreateZExtOrTrunc(flips, builder_.getInt32Ty()),
                                  chunkLanes_ - 1);
    return builder_.CreateXor(
        lanes, builder_.CreateAnd(
                   flips, ConstantInt::getSigned(flips->getType(), -std::int64_t(chunkLanes_))));
  }

  const Divergence& shapes_;
  unsigned chunkLanes_;
  IRBuilder<> builder_;
  Value* swizzle_ = nullptr;
};

}  // namespace

void findSwizzles(Function& function, const Divergence& shapes, unsigned chunkLanes) {
  if (shapes.width() < chunkLanes) return;
  for (const Primitive primitive : {Primitive::Load, Primitive::Store}) {
    for (CallInst* call : findPrimitives(function, primitive)) {
      Swizzler swizzler(shapes, chunkLanes, *call);
      Value* address = swizzler.unswizzle(call->getArgOperand(Access::kBaseOperand));
      if (address == nullptr || swizzler.swizzle() == nullptr) continue;
      call->setArgOperand(Access::kBaseOperand, address);
      call->setArgOperand(Access::kSwizzleOperand, swizzler.swizzle());
    }
  }
}

}  // namespace heddle::codegen
