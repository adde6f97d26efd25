// Integer division, which no vector unit has. Operands that a float or a double holds exactly are
// divided as such. Nothing here traps: a division by zero gives a GPU's result, all ones.
#include "codegen/vector/group.h"

namespace heddle::codegen {
namespace {

// Below this, the nearest float to a quotient never reaches the next integer.
constexpr unsigned kFloatExactBits = 23;

class Divider {
 public:
  Divider(Group& g, Instruction::BinaryOps operation)
      : g_(g),
        operation_(operation),
        isSigned_(operation == Instruction::SDiv || operation == Instruction::SRem),
        isRemainder_(operation == Instruction::SRem || operation == Instruction::URem) {}

  Value* divideScalars(Value* a, Value* b) {
    Type* type = a->getType();
    Value* ones = Constant::getAllOnesValue(type);
    Value* byZero = g_.CreateIsNull(b);
    Value* negates = isSigned_ ? g_.CreateICmpEQ(b, ones) : g_.getFalse();
    Value* safe = g_.CreateSelect(g_.CreateOr(byZero, negates), ConstantInt::get(type, 1), b);
    Value* result = g_.CreateBinOp(operation_, a, safe);
    if (!isRemainder_) result = g_.CreateSelect(negates, g_.CreateNeg(a), result);
    return g_.CreateSelect(byZero, ones, result);
  }

  Value* divideVectors(const Lanes& a, const Lanes& b) {
    Value* x = g_.vectorOf(a);
    Value* y = g_.vectorOf(b);
    if (!b.shape.isUniform(g_.width)) return divideAny(a, b, x, y);
    Value* divisor = b.parts[0];
    Value* below = g_.CreateSub(divisor, ConstantInt::get(b.type, 1));
    Value* isPower = g_.CreateAnd(g_.CreateIsNull(g_.CreateAnd(divisor, below)),
                                  g_.CreateICmpSGT(divisor, Constant::getNullValue(b.type)));
    return g_.choose(
        isPower, [&] { return divideByPowerOfTwo(x, divisor, below); },
        [&] { return divideAny(a, b, x, y); });
  }

 private:
  Value* divideByPowerOfTwo(Value* x, Value* divisor, Value* below) {
    Value* lowBits = g_.CreateVectorSplat(g_.width, below);
    Value* raised = x;  // So that negative quotients round towards zero.
    if (isSigned_)
      raised = g_.CreateAdd(
          x, g_.CreateAnd(g_.CreateAShr(x, x->getType()->getScalarSizeInBits() - 1), lowBits));
    if (isRemainder_)
      return isSigned_ ? g_.CreateSub(x, g_.CreateAnd(raised, g_.CreateNot(lowBits)))
                       : g_.CreateAnd(x, lowBits);
    Value* count = g_.CreateVectorSplat(
        g_.width, g_.CreateBinaryIntrinsic(Intrinsic::cttz, divisor, g_.getTrue()));
    return isSigned_ ? g_.CreateAShr(raised, count) : g_.CreateLShr(raised, count);
  }

  Value* divideAny(const Lanes& a, const Lanes& b, Value* x, Value* y) {
    const unsigned bits = a.type->getIntegerBitWidth();
    const auto exactly = [&](Type* real, bool isSmall) {
      return finish(x, y, quotientIn(real, x, b, isSmall));
    };
    const auto inDoubles = [&] { return exactly(g_.getDoubleTy(), bits > 32); };
    if (bits < kFloatExactBits) return exactly(g_.getFloatTy(), false);
    if (bits > 32) {
      return g_.choose(allBelow(x, y, 31), inDoubles, [&] { return divideEach(a, b); });
    }
    if (b.shape.isUniform(g_.width)) return inDoubles();
    return g_.choose(
        allBelow(x, y, kFloatExactBits), [&] { return exactly(g_.getFloatTy(), true); }, inDoubles);
  }

  Value* allBelow(Value* x, Value* y, unsigned bits) {
    Value* high = g_.CreateLShr(g_.CreateOr(x, y), bits);
    return g_.CreateIsNull(
        g_.CreateOrReduce(g_.blend(g_.mask, high, Constant::getNullValue(x->getType()))));
  }

  // Small operands are known to be non-negative 32-bit integers.
  Value* quotientIn(Type* real, Value* x, const Lanes& divisor, bool isSmall) {
    const bool isNarrow = divisor.type->getIntegerBitWidth() < 32;
    const bool isSigned = isSigned_ || isSmall || isNarrow;
    const auto toReal = [&](Value* value) {
      return g_.convertLanes(g_.convertLanes(value, g_.getInt32Ty(), isSigned_), real, isSigned);
    };
    Value* dividend = toReal(x);
    Value* quotient = nullptr;
    if (divisor.shape.isUniform(g_.width) && real->isDoubleTy()) {
      // Enlarging the reciprocal a little makes up for its rounding when the division is exact.
      Value* reciprocal =
          g_.CreateFDiv(ConstantFP::get(real, 1 + 0x1p-40), toReal(divisor.parts[0]));
      quotient = g_.CreateFMul(dividend, g_.CreateVectorSplat(g_.width, reciprocal));
    } else {
      quotient = g_.CreateFDiv(dividend, toReal(g_.vectorOf(divisor)));
    }
    Value* whole = g_.CreateFreeze(g_.convertLanes(quotient, g_.getInt32Ty(), isSigned));
    if (isSigned_ && !isSmall && !isNarrow) {  // The one quotient that overflows.
      Value* y = g_.vectorOf(divisor);
      Value* negates = g_.CreateICmpEQ(y, Constant::getAllOnesValue(y->getType()));
      whole = g_.CreateSelect(negates, g_.CreateNeg(x), whole);
    }
    return g_.convertLanes(whole, divisor.type, false);
  }

  Value* finish(Value* x, Value* y, Value* quotient) {
    Value* result = isRemainder_ ? g_.CreateSub(x, g_.CreateMul(quotient, y)) : quotient;
    return g_.CreateOr(result, g_.CreateSExt(g_.CreateIsNull(y), y->getType()));
  }

  Value* divideEach(const Lanes& a, const Lanes& b) {
    const LaneReader dividends(g_, a);
    const LaneReader divisors(g_, b);
    return g_.vectorOf(mapLanes(g_, a.type, [&](Value* lane) {
      Value* dividend = dividends.at(lane);
      return divideScalars(dividend, divisors.at(lane));
    }));
  }

  Group& g_;
  Instruction::BinaryOps operation_;
  bool isSigned_;
  bool isRemainder_;
};

}  // namespace

Lanes emitDivide(Group& g, Instruction::BinaryOps operation, const Lanes& a, const Lanes& b) {
  Divider divider(g, operation);
  if (!a.shape.isLevel() || !b.shape.isLevel()) return g.varying(divider.divideVectors(a, b));
  Lanes result{a.type, {std::min(a.shape.rowLanes, b.shape.rowLanes)}};
  for (unsigned lane = 0; lane < g.width; lane += result.shape.rowLanes) {
    result.parts.push_back(divider.divideScalars(g.laneOf(a, lane), g.laneOf(b, lane)));
  }
  return result;
}

}  // namespace heddle::codegen
