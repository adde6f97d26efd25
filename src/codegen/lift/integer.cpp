// Integer arithmetic, comparisons, selection and moves.
#include "codegen/lift/half.h"

namespace heddle::codegen {
namespace {

// Vector units multiply 32 bits by 32 at most, so the upper half of a 64-bit product is built from
// four such products.
Value* multiplyHigh64(Lifter& l, Value* a, Value* b, bool isSigned) {
  const auto low = [&](Value* x) { return l.CreateAnd(x, 0xFFFFFFFF); };
  const auto high = [&](Value* x) { return l.CreateLShr(x, 32); };
  Value* middle = l.CreateAdd(l.CreateMul(high(a), low(b)), high(l.CreateMul(low(a), low(b))));
  Value* other = l.CreateAdd(l.CreateMul(low(a), high(b)), low(middle));
  Value* result =
      l.CreateAdd(l.CreateMul(high(a), high(b)), l.CreateAdd(high(middle), high(other)));
  if (!isSigned) return result;
  return l.CreateSub(result, l.CreateAdd(l.CreateAnd(l.CreateAShr(a, 63), b),
                                         l.CreateAnd(l.CreateAShr(b, 63), a)));
}

// a + b or a - b, under the instruction's .sat, and reading and writing the carry as it asks.
// As on a GPU, the flag means "no borrow" to a subtraction, which shows if the two kinds are mixed.
Value* accumulate(Lifter& l, Value* a, Value* b, bool subtract) {
  if (l.has(Modifier::Sat)) {
    return l.intrinsic(subtract ? Intrinsic::ssub_sat : Intrinsic::sadd_sat, {a, b});
  }
  const auto step = [&](Value* x, Value* y) -> std::pair<Value*, Value*> {
    Value* result = subtract ? l.CreateSub(x, y) : l.CreateAdd(x, y);
    return {result, subtract ? l.CreateICmpULT(x, y) : l.CreateICmpULT(result, x)};
  };
  const bool readsCarry = l.is(Opcode::Addc) || l.is(Opcode::Subc) || l.is(Opcode::Madc);
  if (!readsCarry && !l.has(Modifier::Cc)) return subtract ? l.CreateSub(a, b) : l.CreateAdd(a, b);
  auto [result, carried] = step(a, b);
  if (readsCarry) {
    Value* flag = l.CreateLoad(l.getInt1Ty(), l.carry());
    Value* carry = l.CreateZExt(subtract ? l.CreateNot(flag) : flag, a->getType());
    const auto [total, carriedAgain] = step(result, carry);
    result = total;
    carried = l.CreateOr(carried, carriedAgain);
  }
  if (l.has(Modifier::Cc)) l.CreateStore(subtract ? l.CreateNot(carried) : carried, l.carry());
  return result;
}

// Applies `operation` to the two inputs, or to each of their halves if they are packed.
Value* onEachPart(Lifter& l, function_ref<Value*(Value*, Value*)> operation) {
  SmallVector<Value*, 2> parts = unpack(l, l.input(1), l.type());
  for (auto [a, b] : zip(parts, unpack(l, l.input(2), l.type()))) a = operation(a, b);
  return pack(l, parts);
}

// What `set` writes for one element.
Value* truthOf(Lifter& l, Value* holds, unsigned bits) {
  if (l.isFloat()) return l.CreateUIToFP(holds, l.getFloatTy());
  if (!ptx::isSmallFloat(l.type())) return l.CreateSExt(holds, l.getIntNTy(bits));
  const std::uint16_t one = ptx::elementOf(l.type()) == ptx::Type::F16 ? 0x3C00 : 0x3F80;
  return l.CreateSelect(holds, l.getInt16(one), l.getInt16(0));
}

CmpInst::Predicate predicateOf(const Lifter& l, ptx::Type type) {
  using P = CmpInst;
  using enum Modifier;
  if (ptx::isFloat(type) || ptx::isSmallFloat(type)) {
    return l.choose<P::Predicate>({{Eq, P::FCMP_OEQ},
                                   {Ne, P::FCMP_ONE},
                                   {Lt, P::FCMP_OLT},
                                   {Le, P::FCMP_OLE},
                                   {Gt, P::FCMP_OGT},
                                   {Ge, P::FCMP_OGE},
                                   {Equ, P::FCMP_UEQ},
                                   {Neu, P::FCMP_UNE},
                                   {Ltu, P::FCMP_ULT},
                                   {Leu, P::FCMP_ULE},
                                   {Gtu, P::FCMP_UGT},
                                   {Geu, P::FCMP_UGE},
                                   {Num, P::FCMP_ORD},
                                   {Nan, P::FCMP_UNO}});
  }
  const auto predicate = l.choose<P::Predicate>({{Eq, P::ICMP_EQ},
                                                 {Ne, P::ICMP_NE},
                                                 {Lt, P::ICMP_ULT},
                                                 {Le, P::ICMP_ULE},
                                                 {Gt, P::ICMP_UGT},
                                                 {Ge, P::ICMP_UGE},
                                                 {Lo, P::ICMP_ULT},
                                                 {Ls, P::ICMP_ULE},
                                                 {Hi, P::ICMP_UGT},
                                                 {Hs, P::ICMP_UGE}});
  return ptx::isSigned(type) ? ICmpInst::getSignedPredicate(predicate) : predicate;
}

// A move or selection keeps the type in which its result's register is held.
Value* moved(Lifter& l, size_t index) {
  Value* value = l.input(index);
  if (l.operand(0).kind != OperandKind::Register) return value;
  Type* held = l.registerStorage(l.operand(0).index)->getAllocatedType();
  return CastInst::isBitCastable(value->getType(), held) ? l.CreateBitCast(value, held) : value;
}

}  // namespace

void lowerAddSub(Lifter& l) {
  if (l.isFloat()) return lowerFloatArithmetic(l);
  const bool subtracts = l.is(Opcode::Sub) || l.is(Opcode::Subc);
  l.output(onEachPart(l, [&](Value* a, Value* b) { return accumulate(l, a, b, subtracts); }));
}

void lowerMultiply(Lifter& l) {
  if (l.isFloat()) return lowerFloatArithmetic(l);
  const unsigned bits = ptx::bitsOf(l.type());
  Value* a = l.input(1);
  Value* b = l.input(2);
  Value* product = nullptr;
  if (l.has(Modifier::Hi) && bits == 64) {
    product = multiplyHigh64(l, a, b, l.isSigned());
  } else if (l.has(Modifier::Hi) || (l.has(Modifier::Wide) && bits < 64)) {
    Type* wide = l.getIntNTy(2 * bits);
    a = l.extend(a, wide, l.isSigned());
    product = l.CreateMul(a, l.extend(b, wide, l.isSigned()));
    if (l.has(Modifier::Hi)) product = l.CreateTrunc(l.CreateLShr(product, bits), b->getType());
  } else if (l.has(Modifier::Lo)) {
    product = l.CreateMul(a, b);
  } else {
    l.fail("an integer product needs .lo, .hi or .wide");
  }
  if (!l.is(Opcode::Mul)) {
    Value* addend = l.CreateTrunc(l.input(3, ptx::Type::B64), product->getType());
    product = accumulate(l, product, addend, false);
  }
  l.output(product);
}

void lowerMultiply24(Lifter& l) {
  const auto factor = [&](size_t index) {
    Value* top = l.CreateShl(l.input(index), 8);
    Value* value = l.isSigned() ? l.CreateAShr(top, 8) : l.CreateLShr(top, 8);
    return l.extend(value, l.getInt64Ty(), l.isSigned());
  };
  Value* a = factor(1);
  Value* product = l.CreateLShr(l.CreateMul(a, factor(2)), l.has(Modifier::Hi) ? 16 : 0);
  product = l.CreateTrunc(product, l.getInt32Ty());
  l.output(l.is(Opcode::Mad24) ? accumulate(l, product, l.input(3), false) : product);
}

void lowerDivide(Lifter& l) {
  if (l.isFloat()) return lowerFloatArithmetic(l);
  auto operation = l.isSigned() ? Instruction::SDiv : Instruction::UDiv;
  if (l.is(Opcode::Rem)) operation = l.isSigned() ? Instruction::SRem : Instruction::URem;
  l.output(createPrimitive(l, Primitive::Divide, l.typeOf(l.type()),
                           {l.input(1), l.input(2), l.getInt32(operation)}));
}

void lowerSad(Lifter& l) {
  const std::array<Value*, 2> pair = {l.input(1), l.input(2)};
  Value* larger = l.intrinsic(l.isSigned() ? Intrinsic::smax : Intrinsic::umax, pair);
  Value* smaller = l.intrinsic(l.isSigned() ? Intrinsic::smin : Intrinsic::umin, pair);
  Value* distance = l.CreateSub(larger, smaller);
  l.output(l.CreateAdd(distance, l.input(3)));
}

void lowerAbsNeg(Lifter& l) {
  if (l.isFloat()) return lowerFloatAbsNeg(l);
  l.output(l.is(Opcode::Neg) ? l.CreateNeg(l.input(1))
                             : l.intrinsic(Intrinsic::abs, {l.input(1), l.getFalse()}));
}

void lowerMinMax(Lifter& l) {
  if (l.isFloat() || ptx::isSmallFloat(l.type())) return lowerFloatMinMax(l);
  Intrinsic::ID id = l.isSigned() ? Intrinsic::smin : Intrinsic::umin;
  if (l.is(Opcode::Max)) id = l.isSigned() ? Intrinsic::smax : Intrinsic::umax;
  l.output(onEachPart(l, [&](Value* a, Value* b) {
    Value* result = l.intrinsic(id, {a, b});
    return l.has(Modifier::Relu) ? l.intrinsic(Intrinsic::smax, {result, Lifter::like(result, 0)})
                                 : result;
  }));
}

void lowerDotProduct(Lifter& l) {
  const auto field = [&](size_t input, unsigned bits, unsigned index) {
    Value* top = l.CreateShl(l.input32(input), 32 - bits * (index + 1));
    return ptx::isSigned(l.type(input - 1)) ? l.CreateAShr(top, 32 - bits)
                                            : l.CreateLShr(top, 32 - bits);
  };
  const unsigned terms = l.is(Opcode::Dp4a) ? 4 : 2;
  Value* sum = l.input32(3);
  for (unsigned i = 0; i < terms; ++i) {
    Value* a = field(1, 32 / terms, i);
    sum = l.CreateAdd(sum, l.CreateMul(a, field(2, 8, l.has(Modifier::Hi) ? i + 2 : i)));
  }
  l.output(sum);
}

// A second predicate gets the upper half's answer, or without pairs the opposite answer.
void lowerCompare(Lifter& l) {
  const ptx::Type type = l.instruction().types.back();
  SmallVector<Value*, 2> answers = inputElements(l, 1, type);
  for (auto [a, b] : zip(answers, inputElements(l, 2, type))) {
    a = l.CreateCmp(predicateOf(l, type), a, b);
  }
  if (l.is(Opcode::Setp) && answers.size() == 1) answers.push_back(l.CreateNot(answers[0]));
  if (l.operandCount() > 3) {
    const auto combine = l.choose<Instruction::BinaryOps>({{Modifier::And, Instruction::And},
                                                           {Modifier::Or, Instruction::Or},
                                                           {Modifier::Xor, Instruction::Xor}});
    for (Value*& each : answers) each = l.CreateBinOp(combine, each, l.input(3, ptx::Type::Pred));
  }
  if (l.is(Opcode::Setp)) return l.output(answers[0], answers[1]);
  for (Value*& each : answers) each = truthOf(l, each, ptx::bitsOf(l.type()) / answers.size());
  l.output(pack(l, answers));
}

void lowerSelect(Lifter& l) {
  Value* condition = l.input(3, l.is(Opcode::Selp) ? ptx::Type::Pred : l.type(1));
  if (l.is(Opcode::Slct)) {
    condition = ptx::isFloat(l.type(1))
                    ? l.CreateFCmpOGE(l.flush(condition), Lifter::likeFloat(condition, 0))
                    : l.CreateIsNotNeg(condition);
  }
  Value* first = moved(l, 1);
  l.output(l.CreateSelect(condition, first, moved(l, 2)));
}

void lowerMove(Lifter& l) {
  if (l.instruction().vectorLength > 1) {
    const auto read = [&](const ptx::Operand& from) { return l.read(from, l.type()); };
    const SmallVector<Value*, 4> values(map_range(l.scalarsOf(1), read));
    for (auto [to, value] : zip(l.scalarsOf(0), values)) l.write(to, value);
    return;
  }
  const bool packs = l.operand(1).kind == OperandKind::Vector;
  if (!packs && l.operand(0).kind != OperandKind::Vector) return l.output(moved(l, 1));

  const auto& parts = l.operand(packs ? 1 : 0).elements;
  const unsigned bits = ptx::bitsOf(l.type());
  const unsigned partBits = bits / parts.size();
  if (partBits < 8 || partBits * parts.size() != bits) l.fail("these parts do not fill the value");
  Value* whole = packs ? l.getIntN(bits, 0) : l.toBits(l.input(1));
  for (auto [index, part] : enumerate(parts)) {
    if (!packs) {
      l.write(part, l.CreateTrunc(l.CreateLShr(whole, index * partBits), l.getIntNTy(partBits)));
      continue;
    }
    Value* piece =
        l.CreateTrunc(l.read(part, l.type() == ptx::Type::B128 ? l.type() : ptx::Type::B32),
                      l.getIntNTy(partBits));
    whole = l.CreateOr(l.CreateShl(l.CreateZExt(piece, whole->getType()), index * partBits), whole);
  }
  if (packs) l.output(whole);
}

}  // namespace heddle::codegen
