// Correct programs move undefined bytes about: a structure's padding, the unfilled end of a buffer,
// the idle lanes of a scan. So each value has a shadow, and nothing is reported until a shadow
// reaches a branch, an address or, after arithmetic, global memory.
//
// Packing and unpacking move single bytes, so that a field stays defined beside its padding:
//
//   %word = load i32          ; shadow 0b1110: one char, then padding
//   %char = and i32 %word, 255  ; shadow 0
#include "codegen/observe/shadows.h"

namespace heddle::codegen {
namespace {

using device::Shadow;

std::uint32_t allBytesOf(const Type* type) {
  const unsigned bits = type->getScalarSizeInBits();
  return bits == 0 ? Shadow::kBytes : maskTrailingOnes<std::uint32_t>(std::min(8U, (bits + 7) / 8));
}

// Whether each lane's result depends on that lane's operands alone.
bool passesOn(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr) return !isa<LoadInst, GetElementPtrInst>(instruction);
  return isa<IntrinsicInst>(call) || call->doesNotAccessMemory() ||
         primitiveOf(call) == Primitive::WarpReduce;
}

Value* withBytes(IRBuilderBase& builder, Value* shadow, Value* bytes) {
  return builder.CreateSelect(builder.CreateIsNull(bytes), builder.getInt32(0),
                              builder.CreateOr(builder.CreateAnd(shadow, ~Shadow::kBytes), bytes));
}

Value* keepBytes(IRBuilderBase& builder, Value* shadow, std::uint32_t bytes) {
  return withBytes(builder, shadow, builder.CreateAnd(shadow, bytes));
}

Value* hasAllBytes(IRBuilderBase& builder, Value* shadow, const Type* type) {
  return builder.CreateICmpEQ(builder.CreateAnd(shadow, Shadow::kBytes),
                              builder.getInt32(allBytesOf(type)));
}

// A shadow that arithmetic has already marked is the greater, so the first mark stays.
Value* either(IRBuilderBase& builder, Value* a, Value* b) {
  if (isAlwaysDefined(a)) return b;
  return isAlwaysDefined(b) ? a : builder.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
}

// Setting a bit-field clears the low bits of a byte and keeps the high ones, and must define it.
std::uint32_t bytesKeptBy(const APInt& mask) {
  std::uint32_t kept = 0;
  for (unsigned byte = 0; byte < std::min(mask.getBitWidth() / 8, 8U); ++byte) {
    const std::uint64_t bits = mask.extractBitsAsZExtValue(8, 8 * byte);
    if (bits == 0xFF || (bits != 0 && bits <= 0x80)) kept |= 1U << byte;
  }
  return kept;
}

}  // namespace

bool isAlwaysDefined(const Value* shadow) {
  return isa<ConstantInt>(shadow) && cast<ConstantInt>(shadow)->isZero();
}

Shadows::Shadows(Function& function, ArrayRef<ptx::Site> sites)
    : function_(function), sites_(sites) {
  SmallVector<const Value*> work;
  for (const Instruction& each : instructions(function)) {
    const Primitive primitive = primitiveOf(&each);
    if (primitive == Primitive::Load || primitive == Primitive::Shuffle ||
        any_of(each.operand_values(), IsaPred<UndefValue>)) {
      work.push_back(&each);
    }
  }
  while (!work.empty()) {
    const Value* value = work.pop_back_val();
    if (suspects_.insert(value).second) append_range(work, value->users());
  }
}

Value* Shadows::of(Value* value) const {
  Type* word = Type::getInt32Ty(value->getContext());
  if (isa<UndefValue>(value) && !value->getType()->isStructTy()) {
    return ConstantInt::get(
        word, Shadow::kUnsetVariable << Shadow::kOriginShift | allBytesOf(value->getType()));
  }
  return shadows_.lookup_or(value, ConstantInt::get(word, 0));
}

void Shadows::visit(Instruction& instruction) {
  if (!suspects_.contains(&instruction) || instruction.getType()->isVoidTy() ||
      !passesOn(instruction)) {
    return;
  }
  IRBuilder<> builder(&instruction);
  if (auto* phi = dyn_cast<PHINode>(&instruction)) {
    phis_.emplace_back(phi, builder.CreatePHI(builder.getInt32Ty(), phi->getNumIncomingValues()));
    set(phi, phis_.back().second);
  } else {
    set(&instruction, derive(builder, instruction));
  }
}

void Shadows::finish() {
  for (const auto& [phi, shadow] : phis_) {
    for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      shadow->addIncoming(of(value), block);
  }
  for (Instruction& each : instructions(function_)) {
    for (Use& operand : each.operands()) {
      if (isa<UndefValue>(operand)) operand.set(Constant::getNullValue(operand->getType()));
    }
  }
}

Value* Shadows::derive(IRBuilderBase& builder, Instruction& instruction) const {
  const auto input = [&](unsigned index) { return of(instruction.getOperand(index)); };
  switch (instruction.getOpcode()) {
    case Instruction::BitCast:
    case Instruction::Freeze:
    case Instruction::ZExt:
    case Instruction::SExt: return input(0);
    case Instruction::Trunc: return keepBytes(builder, input(0), allBytesOf(instruction.getType()));
    case Instruction::Select:
      return either(builder, computedFrom(builder, instruction, input(0)),
                    builder.CreateSelect(instruction.getOperand(0), input(1), input(2)));
    case Instruction::And:
    case Instruction::Or: return ofLogic(builder, instruction);
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr: return ofShift(builder, instruction);
    default: break;
  }
  const SmallVector<Value*> inputs(
      map_range(instruction.operand_values(), [&](Value* operand) { return of(operand); }));
  return computedFrom(builder, instruction, inputs);
}

Value* Shadows::ofLogic(IRBuilderBase& builder, Instruction& logic) const {
  const bool isAnd = logic.getOpcode() == Instruction::And;
  Type* type = logic.getType();
  std::array<Value*, 2> inputs{};
  for (const unsigned side : {0, 1}) {
    Value* own = of(logic.getOperand(side));
    Value* other = logic.getOperand(1 - side);
    if (const auto* mask = dyn_cast<ConstantInt>(other); mask && isAnd && !type->isIntegerTy(1))
      return keepBytes(builder, own, bytesKeptBy(mask->getValue()));
    // In `valid && x`, an undefined x does not matter unless `valid` holds.
    Value* decisive = isAnd ? Constant::getNullValue(type) : Constant::getAllOnesValue(type);
    Value* settles =
        builder.CreateAnd(builder.CreateICmpEQ(other, decisive), builder.CreateIsNull(of(other)));
    inputs[side] =
        isAlwaysDefined(own) ? own : builder.CreateSelect(settles, builder.getInt32(0), own);
  }
  Value* computed = computedFrom(builder, logic, inputs);
  if (isAlwaysDefined(computed)) return computed;
  Value* packed =
      builder.CreateOr(either(builder, inputs[0], inputs[1]),
                       builder.CreateAnd(builder.CreateOr(inputs[0], inputs[1]), Shadow::kBytes));
  Value* isArithmetic = builder.CreateOr(hasAllBytes(builder, inputs[0], type),
                                         hasAllBytes(builder, inputs[1], type));
  return builder.CreateSelect(isArithmetic, computed, packed);
}

Value* Shadows::ofShift(IRBuilderBase& builder, Instruction& shift) const {
  Value* shadow = of(shift.getOperand(0));
  Value* distance = shift.getOperand(1);
  Value* bytes = builder.CreateAnd(
      builder.CreateLShr(builder.CreateZExtOrTrunc(distance, builder.getInt32Ty()), 3), 7);
  Value* mask = builder.CreateAnd(shadow, Shadow::kBytes);
  mask = shift.getOpcode() == Instruction::Shl
             ? builder.CreateAnd(builder.CreateShl(mask, bytes), allBytesOf(shift.getType()))
             : builder.CreateLShr(mask, bytes);
  Value* isArithmetic = builder.CreateAnd(builder.CreateIsNotNull(builder.CreateAnd(distance, 7)),
                                          hasAllBytes(builder, shadow, shift.getType()));
  return either(builder, computedFrom(builder, shift, of(distance)),
                builder.CreateSelect(isArithmetic, computedFrom(builder, shift, shadow),
                                     withBytes(builder, shadow, mask)));
}

Value* Shadows::computedFrom(IRBuilderBase& builder, const Instruction& at,
                             ArrayRef<Value*> inputs) const {
  Value* shadow = builder.getInt32(0);
  for (Value* input : inputs) shadow = either(builder, shadow, input);
  if (isAlwaysDefined(shadow)) return shadow;
  const std::uint32_t line =
      std::min(sites_[siteOf(at.getDebugLoc())].line, Shadow::kLargestNumber);
  Value* isMarked = builder.CreateICmpUGE(shadow, builder.getInt32(1U << Shadow::kLineShift));
  Value* mark = builder.CreateSelect(isMarked, builder.getInt32(0),
                                     builder.getInt32(line << Shadow::kLineShift));
  Value* marked = builder.CreateOr(builder.CreateAnd(shadow, ~Shadow::kBytes),
                                   builder.CreateOr(mark, allBytesOf(at.getType())));
  return builder.CreateSelect(builder.CreateIsNull(shadow), shadow, marked);
}

}  // namespace heddle::codegen
