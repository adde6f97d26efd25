// Arithmetic on f16 and bf16, done in floats. Rounding twice gives the same sum or product as
// rounding once, since a float has more than twice their digits. Where it could differ, as in a
// fused multiply-add, the first rounding is "to odd": an inexact result has its last bit set, so
// it can never be mistaken for a tie.
#include "codegen/lift/half.h"

#include <cmath>

#include "codegen/small_floats.h"

namespace heddle::codegen {
namespace {

Value* sizeOf(Lifter& l, Value* value) { return l.intrinsic(Intrinsic::fabs, {value}); }

// `rounded` is the nearest value to one that lies `error` above it.
Value* makeOdd(Lifter& l, Value* rounded, Value* error) {
  Value* bits = l.toBits(rounded);
  Value* inexact = l.CreateFCmpONE(error, Lifter::likeFloat(error, 0));
  Value* overshot =
      l.CreateXor(l.CreateIsNeg(bits), l.CreateFCmpOLT(error, Lifter::likeFloat(error, 0)));
  Value* odd = l.CreateOr(l.CreateSub(bits, l.CreateZExt(overshot, bits->getType())), 1);
  return l.CreateBitCast(l.CreateSelect(inexact, odd, bits), rounded->getType());
}

// Knuth's two-sum finds the error exactly.
Value* addToOdd(Lifter& l, Value* a, Value* b) {
  Value* sum = l.CreateFAdd(a, b);
  Value* fromB = l.CreateFSub(sum, a);
  Value* errorInA = l.CreateFSub(a, l.CreateFSub(sum, fromB));
  return makeOdd(l, sum, l.CreateFAdd(errorInA, l.CreateFSub(b, fromB)));
}

Value* toOddFloat(Lifter& l, Value* wide) {
  Value* rounded = l.CreateFPTrunc(wide, l.getFloatTy());
  return makeOdd(l, rounded, l.CreateFSub(wide, l.CreateFPExt(rounded, wide->getType())));
}

// The product is exact, but one of two bf16s needs a double's range.
Value* multiplyAdd(Lifter& l, ArrayRef<Value*> x) {
  Type* type = ptx::elementOf(l.type()) == ptx::Type::F16 ? l.getFloatTy() : l.getDoubleTy();
  Value* a = l.CreateFPExt(x[0], type);
  Value* product = l.CreateFMul(a, l.CreateFPExt(x[1], type));
  return addToOdd(l, product, l.CreateFPExt(x[2], type));
}

Value* flushSmall(Lifter& l, Value* bits, ptx::Type type) {
  if (!l.has(Modifier::Ftz)) return bits;
  const SmallFloat format(type);
  Value* exponent = l.CreateAnd(bits, format.signBit() - (1U << format.fractionBits));
  return l.CreateSelect(l.CreateIsNull(exponent), l.CreateAnd(bits, format.signBit()), bits);
}

// A result is flushed if it is too small once rounded to all of the format's places.
Value* flushResult(Lifter& l, Value* value, ptx::Type type) {
  if (!l.has(Modifier::Ftz)) return value;
  const SmallFloat format(type);
  const double limit =
      std::ldexp(1 - std::ldexp(1, -int(format.fractionBits) - 2), 1 - format.bias);
  Value* tiny = l.CreateFCmpOLT(sizeOf(l, value), Lifter::likeFloat(value, limit));
  return l.CreateSelect(tiny, l.CreateFMul(value, Lifter::likeFloat(value, 0)), value);
}

// The nearest value is the right one in any mode, or else its neighbour is.
Value* redirect(Lifter& l, Value* nearest, Value* exact, ptx::Type type) {
  Value* outward = l.getFalse();
  if (roundingOf(l) != Rounding::Zero) {
    outward = l.CreateXor(l.CreateIsNeg(nearest), l.getInt1(roundingOf(l) == Rounding::Up));
  }
  Value* got = sizeOf(l, widenSmall(l, nearest, type));
  Value* wanted = sizeOf(l, exact);
  Value* up = l.CreateZExt(l.CreateFCmpOLT(got, wanted), nearest->getType());
  Value* down = l.CreateSExt(l.CreateFCmpOGT(got, wanted), nearest->getType());
  return l.CreateAdd(nearest, l.CreateSelect(outward, up, down));
}

}  // namespace

SmallVector<Value*, 2> unpack(Lifter& l, Value* value, ptx::Type type) {
  if (!ptx::isPacked(type)) return {value};
  const unsigned bits = ptx::bitsOf(type) / 2;
  Value* low = l.CreateTrunc(value, l.getIntNTy(bits));
  return {low, l.CreateTrunc(l.CreateLShr(value, bits), low->getType())};
}

Value* pack(Lifter& l, ArrayRef<Value*> parts) {
  if (parts.size() == 1) return parts[0];
  const unsigned bits = parts[0]->getType()->getScalarSizeInBits();
  Value* whole = l.getIntN(bits * parts.size(), 0);
  for (auto [index, part] : enumerate(parts)) {
    Value* wide = l.CreateZExt(l.toBits(part), whole->getType());
    whole = l.CreateOr(l.CreateShl(wide, index * bits), whole);
  }
  return whole;
}

Value* widenSmall(Lifter& l, Value* bits, ptx::Type type) {
  if (ptx::elementOf(type) != ptx::Type::F16) return SmallFloat(type).widen(l, bits);
  return createPrimitive(l, Primitive::Half, l.getFloatTy(), {bits});
}

Value* narrowSmall(Lifter& l, Value* value, ptx::Type type) {
  const SmallFloat format(type);
  if (value->getType()->isDoubleTy()) value = toOddFloat(l, value);
  Value* bits = ptx::elementOf(type) == ptx::Type::F16
                    ? createPrimitive(l, Primitive::Half, l.getInt16Ty(), {value})
                    : format.narrow(l, value);
  if (roundingOf(l) != Rounding::Nearest) bits = redirect(l, bits, value, type);
  if (l.has(Modifier::SatFinite)) {
    Value* size = l.CreateAnd(bits, format.nan());
    size = l.intrinsic(Intrinsic::umin, {size, Lifter::like(size, format.largest)});
    bits = l.CreateOr(size, l.CreateAnd(bits, format.signBit()));
  }
  if (l.has(Modifier::Relu)) bits = l.intrinsic(Intrinsic::smax, {bits, Lifter::like(bits, 0)});
  return l.CreateSelect(l.CreateFCmpUNO(value, value), Lifter::like(bits, format.nan()), bits);
}

SmallVector<Value*, 2> inputElements(Lifter& l, size_t operand, ptx::Type type) {
  if (!ptx::isSmallFloat(type)) return unpack(l, l.flush(l.input(operand, type)), type);
  SmallVector<Value*, 2> parts = unpack(l, l.input(operand, type), type);
  for (Value*& part : parts) part = widenSmall(l, flushSmall(l, part, type), type);
  return parts;
}

void mapFloats(Lifter& l, function_ref<Value*(ArrayRef<Value*>)> operation) {
  SmallVector<SmallVector<Value*, 3>, 2> arguments(ptx::isPacked(l.type()) ? 2 : 1);
  for (size_t i = 1; i < l.operandCount(); ++i) {
    for (auto [each, part] : zip(arguments, inputElements(l, i, l.type()))) each.push_back(part);
  }
  if (l.isFloat()) return l.output(operation(arguments[0]));
  SmallVector<Value*, 2> results;
  for (const auto& each : arguments) {
    Value* value = flushResult(l, l.saturate(operation(each)), l.type());
    results.push_back(narrowSmall(l, value, l.type()));
  }
  l.output(pack(l, results));
}

void lowerHalfArithmetic(Lifter& l) {
  mapFloats(l, [&](ArrayRef<Value*> x) {
    switch (l.instruction().opcode) {
      case Opcode::HalfAdd: return l.CreateFAdd(x[0], x[1]);
      case Opcode::HalfSub: return l.CreateFSub(x[0], x[1]);
      case Opcode::HalfMul: return l.CreateFMul(x[0], x[1]);
      case Opcode::HalfFma: return multiplyAdd(l, x);
      case Opcode::HalfNeg: return l.CreateFNeg(x[0]);
      default: return sizeOf(l, x[0]);
    }
  });
}

}  // namespace heddle::codegen
