// A small float's exponent and fraction become a float's by a shift and a change of bias. Its
// denormals go through a float addition instead, which lines their last place up with the float's.
// No step makes a denormal float, as those are slow and the CPU may be flushing them.
#include "codegen/small_floats.h"

#include <cmath>

namespace heddle::codegen {
namespace {

constexpr unsigned kFractionBits = 23;
constexpr int kBias = 127;
constexpr std::uint32_t kInfinityBits = 0x7F800000;

}  // namespace

SmallFloat::SmallFloat(ptx::Type type) : bits(ptx::bitsOf(ptx::elementOf(type))) {
  switch (ptx::elementOf(type)) {
    case ptx::Type::F16: fractionBits = 10; break;
    case ptx::Type::Bf16: fractionBits = 7; break;
    case ptx::Type::E4m3: fractionBits = 3; break;
    default: fractionBits = 2; break;
  }
  bias = (1 << (bits - fractionBits - 2)) - 1;
  // E4m3 has no infinity, and only its last pattern is a NaN.
  largest = nan() - (ptx::elementOf(type) == ptx::Type::E4m3 ? 1 : 1U << fractionBits);
}

Value* SmallFloat::widen(IRBuilderBase& builder, Value* small) const {
  Type* words = small->getType()->getWithNewBitWidth(32);
  Type* floats = words->getWithNewType(builder.getFloatTy());
  const auto word = [&](std::uint32_t value) { return ConstantInt::get(words, value); };
  Value* top = builder.CreateShl(builder.CreateZExt(small, words), 32 - bits);
  if (bias == kBias) return builder.CreateBitCast(top, floats);

  Value* size = builder.CreateAnd(builder.CreateZExt(small, words), nan());
  Value* shifted = builder.CreateShl(size, kFractionBits - fractionBits);
  Value* normal = builder.CreateAdd(shifted, word((kBias - bias) << kFractionBits));
  Value* smallest = ConstantFP::get(floats, std::ldexp(1, 1 - bias));
  Value* raised = builder.CreateOr(shifted, builder.CreateBitCast(smallest, words));
  Value* denormal = builder.CreateFSub(builder.CreateBitCast(raised, floats), smallest);
  Value* result = builder.CreateSelect(builder.CreateICmpULT(size, word(1U << fractionBits)),
                                       builder.CreateBitCast(denormal, words), normal);
  result = builder.CreateSelect(builder.CreateICmpUGT(size, word(largest)),
                                builder.CreateOr(shifted, kInfinityBits), result);
  return builder.CreateBitCast(builder.CreateOr(result, builder.CreateAnd(top, 1U << 31)), floats);
}

Value* SmallFloat::narrow(IRBuilderBase& builder, Value* single) const {
  Type* floats = single->getType();
  Type* words = floats->getWithNewType(builder.getInt32Ty());
  const auto word = [&](std::uint32_t value) { return ConstantInt::get(words, value); };
  const unsigned dropped = kFractionBits - fractionBits;
  const auto round = [&](Value* x) {
    Value* odd = builder.CreateAnd(builder.CreateLShr(x, dropped), 1);
    Value* almostHalf = word((1U << (dropped - 1)) - 1);
    return builder.CreateLShr(builder.CreateAdd(builder.CreateAdd(x, almostHalf), odd), dropped);
  };
  Value* all = builder.CreateBitCast(single, words);
  if (bias == kBias) return builder.CreateTrunc(round(all), words->getWithNewBitWidth(bits));

  Value* size = builder.CreateAnd(all, 0x7FFFFFFF);
  Value* normal = round(builder.CreateSub(size, word((kBias - bias) << kFractionBits)));
  normal = builder.CreateBinaryIntrinsic(Intrinsic::umin, normal, word(largest + 1));
  Value* aligner = ConstantFP::get(floats, std::ldexp(1, 1 - bias + int(dropped)));
  Value* aligned = builder.CreateFAdd(builder.CreateBitCast(size, floats), aligner);
  Value* denormal = builder.CreateSub(builder.CreateBitCast(aligned, words),
                                      builder.CreateBitCast(aligner, words));
  Value* isDenormal = builder.CreateICmpULT(size, word((kBias + 1 - bias) << kFractionBits));
  Value* sign = builder.CreateAnd(builder.CreateLShr(all, 32 - bits), signBit());
  return builder.CreateTrunc(
      builder.CreateOr(builder.CreateSelect(isDenormal, denormal, normal), sign),
      words->getWithNewBitWidth(bits));
}

Value* convertHalf(IRBuilderBase& builder, Value* value, bool inHardware) {
  Type* type = value->getType();
  const bool widens = type->isIntOrIntVectorTy();
  if (!inHardware) {
    const SmallFloat format(ptx::Type::F16);
    return widens ? format.widen(builder, value) : format.narrow(builder, value);
  }
  Type* halves = type->getWithNewType(builder.getHalfTy());
  if (widens) {
    return builder.CreateFPExt(builder.CreateBitCast(value, halves),
                               type->getWithNewType(builder.getFloatTy()));
  }
  return builder.CreateBitCast(builder.CreateFPTrunc(value, halves),
                               type->getWithNewType(builder.getInt16Ty()));
}

}  // namespace heddle::codegen
