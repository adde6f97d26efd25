// Floating-point arithmetic. Rounding to nearest is an LLVM instruction; the other modes are rare,
// and go to the device one thread at a time.
#include "codegen/lift/half.h"

namespace heddle::codegen {
namespace {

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

// A result is flushed if it is too small once rounded to all 24 places, though as a denormal it may
// round up to a normal number. Twice the result has those places.
Value* computeFlushed(Lifter& l, RoundedOp operation, SmallVector<Value*, 3> x) {
  Value* result = compute(l, operation, x);
  if (!l.has(Modifier::Ftz) || l.shared.cpuFlushes || l.type() != ptx::Type::F32) return result;
  x[0] = l.CreateFAdd(x[0], x[0]);
  Value* twice = l.intrinsic(Intrinsic::fabs, {compute(l, operation, x)});
  Value* tiny = l.CreateFCmpOLT(twice, Lifter::likeFloat(result, 0x1p-125));
  return l.CreateSelect(tiny, l.CreateFMul(result, Lifter::likeFloat(result, 0)), result);
}

// rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 read and write only a double's upper word.
Value* upperWord(Lifter& l, Value* value) {
  Value* bits = l.CreateAnd(l.toBits(value), ~std::uint64_t{0} << 32);
  return flushDenormal(l, l.CreateBitCast(bits, value->getType()));
}

}  // namespace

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

Value* Lifter::flush(Value* value) {
  if (!has(Modifier::Ftz) || !value->getType()->isFloatTy() || shared.cpuFlushes) return value;
  return createPrimitive(*this, Primitive::Flush, value->getType(), {value});
}

Value* Lifter::asArithmetic(Value* value) {
  if (!value->getType()->isFloatTy()) return value;
  // Where the CPU does the flushing, it must be given some arithmetic to do.
  const bool flushes = has(Modifier::Ftz) && shared.cpuFlushes;
  return intrinsic(flushes ? Intrinsic::canonicalize : Intrinsic::arithmetic_fence, {value});
}

// NaN becomes +0.
Value* Lifter::saturate(Value* value) {
  if (!has(Modifier::Sat)) return value;
  Value* zero = likeFloat(value, 0);
  Value* one = likeFloat(value, 1);
  value = CreateSelect(CreateFCmpOGT(value, zero), value, zero);
  return CreateSelect(CreateFCmpOLT(value, one), value, one);
}

void lowerFloatArithmetic(Lifter& l) {
  SmallVector<Value*, 3> x;
  for (size_t i = 1; i < l.operandCount(); ++i) x.push_back(l.floatInput(i));
  switch (l.instruction().opcode) {
    case Opcode::Sub: x[1] = l.CreateFNeg(x[1]); [[fallthrough]];
    case Opcode::Add: return l.floatOutput(compute(l, RoundedOp::AddF32, x));
    case Opcode::Mul: return l.output(l.saturate(computeFlushed(l, RoundedOp::MulF32, x)));
    case Opcode::Div:
      if (!l.has(Modifier::Approx) && !l.has(Modifier::Full)) {
        return l.output(computeFlushed(l, RoundedOp::DivF32, x));
      }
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
  l.output(l.asArithmetic(l.is(Opcode::Neg) ? l.CreateFNeg(value)
                                            : l.intrinsic(Intrinsic::fabs, {value})));
}

void lowerFloatMinMax(Lifter& l) {
  Intrinsic::ID id = l.is(Opcode::Min) ? Intrinsic::minimumnum : Intrinsic::maximumnum;
  if (l.has(Modifier::PropagateNan))
    id = l.is(Opcode::Min) ? Intrinsic::minimum : Intrinsic::maximum;
  mapFloats(l, [&](ArrayRef<Value*> x) {
    if (!l.has(Modifier::XorSign)) return l.asArithmetic(l.intrinsic(id, x));
    Value* first = l.intrinsic(Intrinsic::fabs, {x[0]});
    Value* size = l.intrinsic(id, {first, l.intrinsic(Intrinsic::fabs, {x[1]})});
    Value* signs = l.toBits(x[0]);
    Value* differ = l.CreateIsNeg(l.CreateXor(signs, l.toBits(x[1])));
    return l.asArithmetic(l.CreateSelect(differ, l.CreateFNeg(size), size));
  });
}

// The approximate forms are given their correctly rounded values, which cost a CPU no more.
void lowerRootOrReciprocal(Lifter& l) {
  const bool isCoarse =
      l.has(Modifier::Approx) && l.has(Modifier::Ftz) && l.type() == ptx::Type::F64;
  Value* value = isCoarse ? upperWord(l, l.input(1)) : l.floatInput(1);
  if (!l.is(Opcode::Rcp)) value = compute(l, RoundedOp::SqrtF32, {value});
  if (!l.is(Opcode::Sqrt))
    value = compute(l, RoundedOp::DivF32, {Lifter::likeFloat(value, 1), value});
  if (!isCoarse) return l.output(l.is(Opcode::Rcp) ? l.flush(value) : value);
  Value* nan = l.CreateBitCast(l.getInt64(0x7FFFFFFF00000000), value->getType());
  l.output(l.CreateSelect(l.CreateFCmpUNO(value, value), nan, upperWord(l, value)));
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

}  // namespace heddle::codegen
