// Floating-point arithmetic and conversions. Rounding to nearest is an LLVM instruction; the other
// modes are rare, and go to the device one thread at a time.
#include <cmath>

#include "codegen/lift/lifter.h"

namespace heddle::codegen {
namespace {

Rounding roundingOf(const Lifter& l) {
  if (l.has(Modifier::Rz)) return Rounding::Zero;
  if (l.has(Modifier::Rm)) return Rounding::Down;
  return l.has(Modifier::Rp) ? Rounding::Up : Rounding::Nearest;
}

Value* roundOnDevice(Lifter& l, RoundedOp operation, ArrayRef<Value*> operands) {
  SmallVector<Value*, 4> arguments(operands);
  arguments.resize(3, l.getInt64(0));
  arguments.push_back(l.getInt64(unsigned(operation) | unsigned(roundingOf(l)) << 8));
  Value* bits = createService(l, Service::Rounded, arguments);
  return l.CreateBitCast(l.CreateTrunc(bits, l.getIntNTy(ptx::bitsOf(l.type()))),
                         l.typeOf(l.type()));
}

// `operation` names the single-precision form.
Value* compute(Lifter& l, RoundedOp operation, ArrayRef<Value*> x) {
  if (roundingOf(l) != Rounding::Nearest) {
    const unsigned toDouble = l.type() == ptx::Type::F64 ? unsigned(RoundedOp::AddF64) : 0;
    return roundOnDevice(l, RoundedOp(unsigned(operation) + toDouble), x);
  }
  switch (operation) {
    case RoundedOp::AddF32: return l.CreateFAdd(x[0], x[1]);
    case RoundedOp::MulF32: return l.CreateFMul(x[0], x[1]);
    case RoundedOp::DivF32: return l.CreateFDiv(x[0], x[1]);
    case RoundedOp::FmaF32: return l.intrinsic(Intrinsic::fma, x);
    default: return l.intrinsic(Intrinsic::sqrt, x);
  }
}

Value* roundToIntegral(Lifter& l, Value* value) {
  if (l.has(Modifier::Rni)) return l.intrinsic(Intrinsic::roundeven, {value});
  if (l.has(Modifier::Rmi)) return l.intrinsic(Intrinsic::floor, {value});
  if (l.has(Modifier::Rpi)) return l.intrinsic(Intrinsic::ceil, {value});
  return l.has(Modifier::Rzi) && l.isFloat() ? l.intrinsic(Intrinsic::trunc, {value}) : value;
}

// Saturates. NaN gives 0, or the top bit alone when either side has 64 bits (PTX ISA, cvt).
Value* floatToInteger(Lifter& l, Value* value) {
  const unsigned bits = ptx::bitsOf(l.type());
  const bool isSigned = l.isSigned();
  const double end = std::ldexp(1, int(isSigned ? bits - 1 : bits));
  Value* lowest = Lifter::likeFloat(value, isSigned ? -end : 0);
  Value* raised = l.CreateSelect(l.CreateFCmpOGT(value, lowest), value, lowest);
  Type* type = l.getIntNTy(bits);
  Value* result = isSigned ? l.CreateFPToSI(raised, type) : l.CreateFPToUI(raised, type);
  const APInt largest = isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
  result = l.CreateSelect(l.CreateFCmpOGE(value, Lifter::likeFloat(value, end)), l.getInt(largest),
                          result);
  const bool wide = bits == 64 || value->getType()->isDoubleTy();
  if (wide == isSigned) return result;  // Raising a NaN to the lowest value was right.
  return l.CreateSelect(l.CreateFCmpUNO(value, value),
                        l.getInt(wide ? APInt::getSignMask(bits) : APInt::getZero(bits)), result);
}

Value* integerToFloat(Lifter& l, Value* value, bool isSigned) {
  Type* type = l.typeOf(l.type());
  const bool exact = int(value->getType()->getScalarSizeInBits()) <= type->getFPMantissaWidth();
  if (exact || roundingOf(l) == Rounding::Nearest) {
    return isSigned ? l.CreateSIToFP(value, type) : l.CreateUIToFP(value, type);
  }
  RoundedOp operation = isSigned ? RoundedOp::S64ToF32 : RoundedOp::U64ToF32;
  if (type->isDoubleTy()) operation = isSigned ? RoundedOp::S64ToF64 : RoundedOp::U64ToF64;
  return roundOnDevice(l, operation, {l.extend(value, l.getInt64Ty(), isSigned)});
}

Value* floatToFloat(Lifter& l, Value* value) {
  if (value->getType()->isDoubleTy() && l.type() == ptx::Type::F32 &&
      roundingOf(l) != Rounding::Nearest) {
    return roundOnDevice(l, RoundedOp::F64ToF32, {value});
  }
  return l.CreateFPCast(value, l.typeOf(l.type()));
}

Value* integerToInteger(Lifter& l, Value* value, bool fromSigned) {
  const unsigned bits = ptx::bitsOf(l.type());
  const unsigned fromBits = value->getType()->getScalarSizeInBits();
  if (l.has(Modifier::Sat)) {
    const unsigned magnitudeBits = l.isSigned() ? bits - 1 : bits;
    if (fromSigned && (!l.isSigned() || bits < fromBits)) {
      Value* lowest = Lifter::like(value, l.isSigned() ? minIntN(bits) : 0);
      value = l.intrinsic(Intrinsic::smax, {value, lowest});
    }
    if (magnitudeBits < (fromSigned ? fromBits - 1 : fromBits)) {
      Value* highest = Lifter::like(value, std::int64_t(maxUIntN(magnitudeBits)));
      value = l.intrinsic(fromSigned ? Intrinsic::smin : Intrinsic::umin, {value, highest});
    }
  }
  return l.extend(value, l.getIntNTy(bits), fromSigned);
}

}  // namespace

Value* Lifter::flush(Value* value) {
  if (!has(Modifier::Ftz) || !value->getType()->isFloatTy() || shared.cpuFlushes) return value;
  return createPrimitive(*this, Primitive::Flush, value->getType(), {value});
}

void Lifter::floatOutput(Value* value) {
  if (has(Modifier::Sat)) {  // NaN becomes +0.
    Value* zero = likeFloat(value, 0);
    Value* one = likeFloat(value, 1);
    value = CreateSelect(CreateFCmpOGT(value, zero), value, zero);
    value = CreateSelect(CreateFCmpOLT(value, one), value, one);
  }
  output(flush(value));
}

void lowerFloatArithmetic(Lifter& l) {
  SmallVector<Value*, 3> x;
  for (size_t i = 1; i < l.operandCount(); ++i) x.push_back(l.floatInput(i));
  switch (l.instruction().opcode) {
    case Opcode::Sub: x[1] = l.CreateFNeg(x[1]); [[fallthrough]];
    case Opcode::Add: return l.floatOutput(compute(l, RoundedOp::AddF32, x));
    case Opcode::Mul: return l.floatOutput(compute(l, RoundedOp::MulF32, x));
    case Opcode::Div:
      if (l.has(Modifier::Approx)) {  // It multiplies by a reciprocal, which may underflow to zero.
        Value* huge =
            l.CreateFCmpOGT(l.intrinsic(Intrinsic::fabs, {x[1]}), Lifter::likeFloat(x[1], 0x1p126));
        x[1] = l.CreateSelect(huge, l.CreateFMul(x[1], Lifter::likeFloat(x[1], 4)), x[1]);
      }
      return l.floatOutput(compute(l, RoundedOp::DivF32, x));
    default: return l.floatOutput(compute(l, RoundedOp::FmaF32, x));
  }
}

void lowerFloatAbsNeg(Lifter& l) {
  Value* value = l.floatInput(1);
  l.output(l.is(Opcode::Neg) ? l.CreateFNeg(value) : l.intrinsic(Intrinsic::fabs, {value}));
}

void lowerFloatMinMax(Lifter& l) {
  Intrinsic::ID id = l.is(Opcode::Min) ? Intrinsic::minimumnum : Intrinsic::maximumnum;
  if (l.has(Modifier::PropagateNan))
    id = l.is(Opcode::Min) ? Intrinsic::minimum : Intrinsic::maximum;
  l.output(l.intrinsic(id, {l.floatInput(1), l.floatInput(2)}));
}

// The approximate forms are given their correctly rounded values, which cost a CPU no more.
void lowerRootOrReciprocal(Lifter& l) {
  const bool flushesDouble = l.has(Modifier::Ftz) && l.type() == ptx::Type::F64;
  Value* value = flushesDouble ? flushDenormal(l, l.input(1)) : l.floatInput(1);
  if (!l.is(Opcode::Rcp)) value = compute(l, RoundedOp::SqrtF32, {value});
  if (!l.is(Opcode::Sqrt))
    value = compute(l, RoundedOp::DivF32, {Lifter::likeFloat(value, 1), value});
  if (l.is(Opcode::Rcp)) value = flushesDouble ? flushDenormal(l, value) : l.flush(value);
  l.output(value);
}

void lowerCopySign(Lifter& l) {
  l.output(l.intrinsic(Intrinsic::copysign, {l.input(2), l.input(1)}));
}

void lowerFloatTest(Lifter& l) {
  using enum Modifier;
  const auto classes = l.choose<FPClassTest>({{Finite, fcFinite},
                                              {Infinite, fcInf},
                                              {Number, ~fcNan},
                                              {NotANumber, fcNan},
                                              {Normal, fcNormal | fcZero},
                                              {Subnormal, fcSubnormal}});
  l.output(l.createIsFPClass(l.input(1), classes));
}

void lowerConvert(Lifter& l) {
  Value* value = l.input(1, l.type(1));
  const bool fromSigned = ptx::isSigned(l.type(1));
  if (ptx::isFloat(l.type(1))) {
    value = roundToIntegral(l, l.flush(value));
    if (l.isFloat()) return l.floatOutput(floatToFloat(l, value));
    return l.write(l.operand(0), floatToInteger(l, value), l.isSigned());
  }
  if (l.isFloat()) return l.floatOutput(integerToFloat(l, value, fromSigned));
  l.write(l.operand(0), integerToInteger(l, value, fromSigned), l.isSigned());
}

}  // namespace heddle::codegen
