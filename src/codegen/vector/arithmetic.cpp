// Instructions without side effects. They run in every lane, masked or not, so none may trap, and
// none keeps a flag such as `nsw` that held only for the lanes that reached it.
#include <llvm/Analysis/VectorUtils.h>

#include "codegen/vector/group.h"

namespace heddle::codegen {
namespace {

using namespace PatternMatch;

Value* applyIntrinsic(Group& g, const IntrinsicInst& call, Type* type, ArrayRef<Value*> x) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (!isTriviallyVectorizable(id)) internalError("the vectoriser has no rule for this", &call);
  // With AVX-512, LLVM 22's own scalar code for these can return the operand that is a NaN.
  if ((id == Intrinsic::maximumnum || id == Intrinsic::minimumnum) && g.machine.hasMaskRegisters &&
      !type->isVectorTy()) {
    return chooseNumber(g, id == Intrinsic::maximumnum, x[0], x[1]);
  }
  SmallVector<Value*, 3> arguments(x);
  for (const unsigned index : seq(call.arg_size())) {
    if (!isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr)) continue;
    Value* option = call.getArgOperand(index);
    arguments[index] = option->getType()->isIntegerTy(1) ? g.getFalse() : option;  // Never poison.
  }
  if (isa<MinMaxIntrinsic>(call)) return g.CreateBinaryIntrinsic(id, x[0], x[1]);  // This folds.
  return g.CreateIntrinsic(type, id, arguments);
}

Value* applyOperation(Group& g, const Instruction& instruction, Type* type, ArrayRef<Value*> x) {
  const unsigned opcode = instruction.getOpcode();
  if (isAddition(&instruction)) return g.CreateAdd(x[0], x[1]);
  if (instruction.isBinaryOp()) return g.CreateBinOp(Instruction::BinaryOps(opcode), x[0], x[1]);
  if (instruction.isCast()) return g.CreateCast(Instruction::CastOps(opcode), x[0], type);
  if (const auto* compare = dyn_cast<CmpInst>(&instruction)) {
    return g.CreateCmp(compare->getPredicate(), x[0], x[1]);
  }
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction))
    return applyIntrinsic(g, *call, type, x);
  switch (opcode) {
    case Instruction::FNeg: return g.CreateFNeg(x[0]);
    case Instruction::Select: return g.CreateSelect(x[0], x[1], x[2]);
    case Instruction::Freeze: return x[0];
    default: internalError("the vectoriser has no rule for this", &instruction);
  }
}

Value* apply(Group& g, const Instruction& instruction, Type* type, ArrayRef<Value*> x) {
  Value* result = applyOperation(g, instruction, type, x);
  auto* folded = dyn_cast<Constant>(result);
  if (folded == nullptr) return result;
  return Constant::replaceUndefsWith(folded, Constant::getNullValue(type->getScalarType()));
}

Lanes emitRows(Group& g, const Instruction& instruction, const Shape& shape,
               ArrayRef<Lanes> operands) {
  Lanes result{instruction.getType(), shape};
  const APInt* kept = nullptr;
  const bool basesVanish = match(&instruction, m_And(m_Value(), m_APInt(kept))) &&
                           kept->getActiveBits() <= shape.zeroBits;
  SmallVector<Value*, 3> previous;
  for (unsigned lane = 0; lane < g.width; lane += shape.rowLanes) {
    SmallVector<Value*, 3> x;
    for (const Lanes& operand : operands) x.push_back(g.laneOf(operand, lane));
    if (basesVanish) x[0] = Constant::getNullValue(result.type);
    result.parts.push_back(lane != 0 && x == previous ? result.parts.back()
                                                      : apply(g, instruction, result.type, x));
    previous = x;
  }
  return result;
}

// Logic on predicates works on the form in which they are held.
Value* emitLogic(Group& g, const Instruction& instruction, ArrayRef<Lanes> operands) {
  const auto held = [&](unsigned index) { return g.reshape(operands[index], {}).parts[0]; };
  if (instruction.isBitwiseLogicOp()) {
    Value* first = held(0);
    return g.CreateBinOp(Instruction::BinaryOps(instruction.getOpcode()), first, held(1));
  }
  if (!isa<SelectInst>(instruction)) return nullptr;
  Value* condition = held(0);
  if (match(&instruction, m_LogicalAnd())) return g.CreateAnd(condition, held(1));
  if (match(&instruction, m_LogicalOr())) return g.CreateOr(condition, held(2));
  Value* first = g.CreateAnd(condition, held(1));
  Value* opposite = g.CreateNot(condition);
  return g.CreateOr(first, g.CreateAnd(opposite, held(2)));
}

Lanes emitVector(Group& g, const Instruction& instruction, ArrayRef<Lanes> operands) {
  Type* scalar = instruction.getType();
  if (Value* logic = scalar->isIntegerTy(1) ? emitLogic(g, instruction, operands) : nullptr) {
    return {scalar, {}, {logic}};
  }
  SmallVector<Value*, 3> x;
  for (const Lanes& operand : operands) x.push_back(g.vectorOf(operand));
  return g.varying(apply(g, instruction, FixedVectorType::get(scalar, g.width), x));
}

}  // namespace

Value* chooseNumber(Group& g, bool wantsLarger, Value* a, Value* b) {
  Type* bits = g.getIntNTy(a->getType()->getScalarSizeInBits());
  Value* isNegative = g.CreateIsNeg(g.CreateBitCast(a, a->getType()->getWithNewType(bits)));
  Value* winsTie =
      g.CreateAnd(g.CreateFCmpOEQ(a, b), wantsLarger ? g.CreateNot(isNegative) : isNegative);
  Value* wins = g.CreateOr({wantsLarger ? g.CreateFCmpOGT(a, b) : g.CreateFCmpOLT(a, b), winsTie,
                            g.CreateFCmpUNO(b, b)});
  return g.CreateSelect(wins, a, b);
}

Lanes emitArithmetic(Group& g, const Instruction& instruction, ArrayRef<Lanes> operands) {
  const Shape shape = g.shapes.shapeOf(&instruction);
  Lanes result = shape.isVarying() ? emitVector(g, instruction, operands)
                                   : emitRows(g, instruction, shape, operands);
  if (instruction.getType()->isIntegerTy(1)) addShortcuts(g, instruction, operands, result);
  return result;
}

}  // namespace heddle::codegen
