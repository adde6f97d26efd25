// cvt: conversions among integers, floats, small floats and pairs of them.
#include <cmath>

#include "codegen/lift/half.h"
#include "codegen/small_floats.h"

namespace heddle::codegen {
namespace {

bool isAnyFloat(ptx::Type type) { return ptx::isFloat(type) || ptx::isSmallFloat(type); }

Value* roundToIntegral(Lifter& l, Value* value) {
  if (l.has(Modifier::Rni)) return l.intrinsic(Intrinsic::roundeven, {value});
  if (l.has(Modifier::Rmi)) return l.intrinsic(Intrinsic::floor, {value});
  if (l.has(Modifier::Rpi)) return l.intrinsic(Intrinsic::ceil, {value});
  return l.has(Modifier::Rzi) && isAnyFloat(l.type()) ? l.intrinsic(Intrinsic::trunc, {value})
                                                      : value;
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

// Exact, or rounded to odd, so that rounding it again does no harm.
Value* integerForSmallFloat(Lifter& l, Value* value, bool isSigned) {
  const unsigned bits = value->getType()->getScalarSizeInBits();
  if (bits == 64) {
    constexpr std::uint64_t kLow = 0x7FF;
    Value* sticky = l.CreateAdd(l.CreateAnd(value, kLow), l.getInt64(kLow));
    Value* odd = l.CreateAnd(l.CreateOr(value, sticky), ~kLow);
    Value* size = isSigned ? l.intrinsic(Intrinsic::abs, {value, l.getFalse()}) : value;
    value = l.CreateSelect(l.CreateIsNull(l.CreateLShr(size, 53)), value, odd);
  }
  // What a float cannot hold overflows an f16.
  Type* type = bits <= 16 || l.type() == ptx::Type::F16 ? l.getFloatTy() : l.getDoubleTy();
  return isSigned ? l.CreateSIToFP(value, type) : l.CreateUIToFP(value, type);
}

// A double's NaN keeps its sign and the start of its payload in a small float.
Value* keepNan(Lifter& l, Value* value, Value* small) {
  const SmallFloat format(l.type());
  const auto top = [&](unsigned shift) {
    return l.CreateTrunc(l.CreateLShr(l.toBits(value), shift), small->getType());
  };
  Value* payload = l.CreateAnd(top(52 - format.fractionBits), format.nan());
  Value* nan = l.CreateOr(payload, l.CreateAnd(top(48), format.signBit()));
  return l.CreateSelect(l.CreateFCmpUNO(value, value),
                        l.CreateOr(nan, 1U << (format.fractionBits - 1)), small);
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

void lowerConvert(Lifter& l) {
  const ptx::Type from = l.type(1);
  const bool fromSigned = ptx::isSigned(from);
  Value* value = l.input(1, from);
  if (ptx::isSmallFloat(from)) value = widenSmall(l, value, from);
  if (l.type() != ptx::Type::F16) value = l.flush(value);  // An H100 ignores .ftz there.
  const bool hasOneNan =
      l.has(Modifier::Ftz) || (from == ptx::Type::F16 && l.type() == ptx::Type::F32);
  if (l.isFloat() && hasOneNan) value = l.asArithmetic(value);
  if (isAnyFloat(from)) value = roundToIntegral(l, value);

  if (ptx::isSmallFloat(l.type())) {
    if (!isAnyFloat(from)) value = integerForSmallFloat(l, value, fromSigned);
    Value* bits = narrowSmall(l, l.saturate(value), l.type());
    return l.output(from == ptx::Type::F64 && !l.has(Modifier::Sat) ? keepNan(l, value, bits)
                                                                    : bits);
  }
  if (l.isFloat()) {
    return l.floatOutput(isAnyFloat(from) ? floatToFloat(l, value)
                                          : integerToFloat(l, value, fromSigned));
  }
  value = isAnyFloat(from) ? floatToInteger(l, value) : integerToInteger(l, value, fromSigned);
  l.write(l.operand(0), value, l.isSigned());
}

// A tf32 is a float whose last 13 bits are unused. Under .rna, an H100 treats a NaN like an
// infinity.
void lowerConvertToTf32(Lifter& l) {
  constexpr unsigned kUnused = 13;
  constexpr std::uint32_t kLastPlace = 1 << kUnused;
  Value* value = l.input(1, ptx::Type::F32);
  Value* bits = l.toBits(value);
  const auto isFinite = [&](Value* x) {
    return l.CreateICmpULT(l.CreateAnd(x, 0x7FFFFFFF), l.getInt32(0x7F800000));
  };
  Value* half = l.getInt32(l.has(Modifier::Rz) ? 0 : kLastPlace / 2);
  if (l.has(Modifier::Rn)) {
    half = l.CreateSub(half, l.CreateAnd(l.CreateNot(l.CreateLShr(bits, kUnused)), 1));
  }
  bits = l.CreateSelect(isFinite(bits), l.CreateAdd(bits, half), bits);
  if (l.has(Modifier::SatFinite)) {
    bits = l.CreateSelect(isFinite(bits), bits, l.CreateSub(bits, l.getInt32(kLastPlace)));
  }
  if (l.has(Modifier::Relu)) bits = l.intrinsic(Intrinsic::smax, {bits, l.getInt32(0)});
  if (!l.has(Modifier::Rna)) {
    bits = l.CreateSelect(l.CreateFCmpUNO(value, value), l.getInt32(0x7FFFFFFF), bits);
  }
  l.output(l.CreateAnd(bits, -kLastPlace));
}

// Of two inputs, the first goes to the upper half.
void lowerConvertPair(Lifter& l) {
  SmallVector<Value*, 2> parts;
  for (size_t i = l.operandCount() - 1; i > 0; --i) parts.append(inputElements(l, i, l.type(1)));
  for (Value*& part : parts) part = narrowSmall(l, part, l.type());
  l.output(pack(l, parts));
}

void lowerConvertAndPack(Lifter& l) {
  Value* result = l.operandCount() > 3 ? l.input32(3) : l.getInt32(0);
  for (const size_t operand : {1, 2}) {
    Value* field = l.CreateZExt(integerToInteger(l, l.input32(operand), true), l.getInt32Ty());
    result = l.CreateOr(l.CreateShl(result, ptx::bitsOf(l.type())), field);
  }
  l.output(result);
}

}  // namespace heddle::codegen
