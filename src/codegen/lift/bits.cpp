// Logic, shifts and bit fields.
#include "codegen/lift/lifter.h"

namespace heddle::codegen {
namespace {

// PTX clamps an oversized shift count, while LLVM makes the result poison, so the select is needed
// even though most counts are small. `count` has 32 bits.
Value* shift(Lifter& l, Instruction::BinaryOps operation, Value* value, Value* count) {
  const unsigned bits = value->getType()->getScalarSizeInBits();
  if (operation == Instruction::AShr) {
    count = l.intrinsic(Intrinsic::umin, {count, l.getInt32(bits - 1)});
    return l.CreateAShr(value, l.extend(count, value->getType(), false));
  }
  Value* shifted = l.CreateBinOp(operation, value, l.extend(count, value->getType(), false));
  return l.CreateSelect(l.CreateICmpULT(count, l.getInt32(bits)), shifted, Lifter::like(value, 0));
}

Value* lowBits(Lifter& l, Type* type, Value* count) {
  return l.CreateNot(shift(l, Instruction::Shl, Constant::getAllOnesValue(type), count));
}

Value* fieldMask(Lifter& l, Type* type, Value* position, Value* length) {
  return shift(l, Instruction::Shl, lowBits(l, type, length), position);
}

Value* wrapped(Lifter& l, size_t index) {
  return l.has(Modifier::Wrap) ? l.CreateAnd(l.input32(index), 31) : l.input32(index);
}

// Only a position's or length's lowest byte counts, though with 64 bits an H100 takes all of it.
Value* fieldOperand(Lifter& l, size_t index) {
  return ptx::bitsOf(l.type()) == 64 ? l.input32(index) : l.CreateAnd(l.input32(index), 0xFF);
}

// The low `length` bits of `value`, extended. No bits make zero.
Value* extendField(Lifter& l, Value* value, Value* length) {
  if (!l.isSigned()) return l.CreateAnd(value, lowBits(l, value->getType(), length));
  Value* bits = l.getInt32(value->getType()->getScalarSizeInBits());
  Value* unused = l.intrinsic(Intrinsic::usub_sat, {bits, length});
  return shift(l, Instruction::AShr, shift(l, Instruction::Shl, value, unused), unused);
}

// Each of prmt's modes is a table of four selectors, chosen by the low bits of c.
Value* byteSelectors(Lifter& l) {
  Value* control = l.input32(3);
  if (l.instruction().modifiers.none()) return control;
  using enum Modifier;
  const auto table = l.choose<std::uint64_t>({{F4e, 0x6543'5432'4321'3210},
                                              {B4e, 0x0123'7012'6701'5670},
                                              {Rc8, 0x3333'2222'1111'0000},
                                              {Ecl, 0x3333'3222'3211'3210},
                                              {Ecr, 0x3210'2210'1110'0000},
                                              {Rc16, 0x3232'1010'3232'1010}});
  Value* place = l.CreateZExt(l.CreateShl(l.CreateAnd(control, 3), 4), l.getInt64Ty());
  return l.CreateTrunc(l.CreateLShr(l.getInt64(table), place), l.getInt32Ty());
}

}  // namespace

void lowerLogic(Lifter& l) {
  Value* a = l.input(1);
  switch (l.instruction().opcode) {
    case Opcode::And: return l.output(l.CreateAnd(a, l.input(2)));
    case Opcode::Or: return l.output(l.CreateOr(a, l.input(2)));
    case Opcode::Xor: return l.output(l.CreateXor(a, l.input(2)));
    case Opcode::Not: return l.output(l.CreateNot(a));
    default: return l.output(l.CreateIsNull(a));
  }
}

void lowerLookupLogic(Lifter& l) {
  if (l.operand(4).kind != OperandKind::Integer) l.fail("lop3's table must be a constant");
  Value* result = l.getInt32(0);
  for (unsigned row = 0; row < 8; ++row) {
    if ((l.operand(4).value >> row & 1) == 0) continue;
    Value* term = l.getInt32(~0U);
    for (unsigned input = 1; input <= 3; ++input) {
      const bool set = (row >> (3 - input) & 1) != 0;
      term = l.CreateAnd(term, set ? l.input(input) : l.CreateNot(l.input(input)));
    }
    result = l.CreateOr(result, term);
  }
  if (l.operandCount() == 5) return l.output(result);
  const auto combine = l.has(Modifier::And) ? Instruction::And : Instruction::Or;
  Value* nonzero = l.CreateIsNotNull(result);
  l.output(result, l.CreateBinOp(combine, nonzero, l.input(5, ptx::Type::Pred)));
}

void lowerShift(Lifter& l) {
  const auto right = l.isSigned() ? Instruction::AShr : Instruction::LShr;
  Value* value = l.input(1);
  l.output(shift(l, l.is(Opcode::Shl) ? Instruction::Shl : right, value, l.input32(2)));
}

void lowerFunnelShift(Lifter& l) {
  Value* low = l.input(1);
  Value* high = l.input(2);
  Value* count = l.input32(3);
  const bool left = l.choose<bool>({{Modifier::Left, true}, {Modifier::Right, false}});
  Value* result = l.intrinsic(left ? Intrinsic::fshl : Intrinsic::fshr, {high, low, count});
  if (l.has(Modifier::Clamp)) {
    result = l.CreateSelect(l.CreateICmpULT(count, l.getInt32(32)), result, left ? low : high);
  }
  l.output(result);
}

void lowerBitCount(Lifter& l) {
  Value* value = l.input(1);
  const unsigned top = ptx::bitsOf(l.type()) - 1;
  if (l.isSigned()) value = l.CreateXor(value, l.CreateAShr(value, top));
  Value* count = l.is(Opcode::Popc) ? l.intrinsic(Intrinsic::ctpop, {value})
                                    : l.intrinsic(Intrinsic::ctlz, {value, l.getFalse()});
  count = l.CreateTrunc(count, l.getInt32Ty());
  if (l.is(Opcode::Bfind)) {
    count = l.has(Modifier::ShiftAmt)
                ? l.CreateSelect(l.CreateIsNull(value), l.getInt32(~0U), count)
                : l.CreateSub(l.getInt32(top), count);
  }
  l.output(count);
}

void lowerBitReverse(Lifter& l) { l.output(l.intrinsic(Intrinsic::bitreverse, {l.input(1)})); }

// A downward search is an upward one in the reversed mask, and that is a binary search by counts.
void lowerFindNthSet(Lifter& l) {
  Value* mask = l.input32(1);
  Value* base = l.input32(2);
  Value* offset = l.input32(3);
  Value* downward = l.CreateIsNeg(offset);
  Value* flip = l.CreateSelect(downward, l.getInt32(31), l.getInt32(0));
  Value* start = l.CreateXor(base, flip);
  Value* bits = l.CreateSelect(downward, l.intrinsic(Intrinsic::bitreverse, {mask}), mask);
  Value* exact = l.CreateIsNull(offset);
  Value* window = l.CreateSelect(exact, l.getInt32(1), l.getInt32(~0U));
  bits = l.CreateAnd(bits, shift(l, Instruction::Shl, window, start));
  Value* wanted =
      l.CreateSelect(exact, l.getInt32(1), l.intrinsic(Intrinsic::abs, {offset, l.getFalse()}));
  Value* position = l.getInt32(0);
  for (unsigned step = 16; step > 0; step /= 2) {
    Value* further = l.CreateAdd(position, l.getInt32(step));
    Value* before =
        l.intrinsic(Intrinsic::ctpop, {l.CreateAnd(bits, lowBits(l, bits->getType(), further))});
    position = l.CreateSelect(l.CreateICmpULT(before, wanted), further, position);
  }
  Value* found = l.CreateICmpULE(wanted, l.intrinsic(Intrinsic::ctpop, {bits}));
  l.output(l.CreateSelect(found, l.CreateXor(position, flip), l.getInt32(~0U)));
}

void lowerFieldExtract(Lifter& l) {
  Value* value = l.input(1);
  Value* position = fieldOperand(l, 2);
  value = shift(l, l.isSigned() ? Instruction::AShr : Instruction::LShr, value, position);
  l.output(extendField(l, value, fieldOperand(l, 3)));
}

void lowerFieldInsert(Lifter& l) {
  Value* position = fieldOperand(l, 3);
  Value* field = shift(l, Instruction::Shl, l.input(1), position);
  Value* mask = fieldMask(l, field->getType(), position, fieldOperand(l, 4));
  Value* kept = l.CreateNot(mask);
  kept = l.CreateAnd(l.input(2), kept);
  l.output(l.CreateOr(kept, l.CreateAnd(field, mask)));
}

void lowerFieldMask(Lifter& l) {
  Value* position = wrapped(l, 1);
  l.output(fieldMask(l, l.getInt32Ty(), position, wrapped(l, 2)));
}

void lowerFieldExtend(Lifter& l) {
  Value* value = l.input(1);
  l.output(extendField(l, value, wrapped(l, 2)));
}

void lowerPermute(Lifter& l) {
  Value* selectors = byteSelectors(l);
  Value* low = l.input(1);
  Value* high = l.input(2);
  Value* result = l.getInt32(0);
  for (unsigned i = 0; i < 4; ++i) {
    Value* selector = l.CreateLShr(selectors, 4 * i);
    Value* word = l.CreateSelect(l.CreateIsNull(l.CreateAnd(selector, 4)), low, high);
    Value* byte = l.CreateLShr(word, l.CreateShl(l.CreateAnd(selector, 3), 3));
    Value* sign = l.CreateAShr(l.CreateShl(byte, 24), 31);
    byte = l.CreateSelect(l.CreateIsNull(l.CreateAnd(selector, 8)), byte, sign);
    result = l.CreateOr(l.CreateShl(l.CreateAnd(byte, 0xFF), 8 * i), result);
  }
  l.output(result);
}

}  // namespace heddle::codegen
