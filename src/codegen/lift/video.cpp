// The video instructions, which work on bytes or halves that a selector picks out of a register.
//
//   vadd.u32.u32.s32.sat d.b1, a.h0, b.b2, c     one sum, saturated to a byte, and merged into c
//   vmin4.s32.s32.s32 d.b31, a.b0123, b, c       four minima, of which two replace bytes of c
//
// Recent GPUs have no scalar video instructions, and NVIDIA's compiler stands in for them with code
// that departs from the PTX ISA in corners. This follows an H100 there, and marks each departure.
#include "codegen/lift/lifter.h"

namespace heddle::codegen {
namespace {

struct Field {
  unsigned position = 0;
  unsigned bits = 32;
};

// The digits of an operand's selector, last first. Each names a part of `bits` bits.
SmallVector<unsigned, 4> partsSelected(Lifter& l, size_t operand, unsigned bits, unsigned limit) {
  const StringRef selector = l.operand(operand).selector;
  SmallVector<unsigned, 4> parts;
  for (const char digit : reverse(selector.drop_front())) parts.push_back(digit - '0');
  if (selector[0] != (bits == 8 ? 'b' : 'h') || parts.empty() ||
      any_of(parts, [&](unsigned part) { return part >= limit; })) {
    l.fail("the selector '." + selector + "' does not suit this instruction");
  }
  return parts;
}

Field fieldSelected(Lifter& l, size_t operand) {
  if (l.operand(operand).selector.empty()) return {};
  const unsigned bits = l.operand(operand).selector[0] == 'b' ? 8 : 16;
  const auto parts = partsSelected(l, operand, bits, 32 / bits);
  if (parts.size() > 1) l.fail("this instruction selects one part of an operand");
  return {parts[0] * bits, bits};
}

// The last two types are those of a and b.
bool isSignedInput(const Lifter& l, size_t operand) {
  return ptx::isSigned(l.type(l.instruction().types.size() - 3 + operand));
}

Value* extractField(Lifter& l, Value* word, Field field, bool isSigned, Type* type) {
  Value* top = l.CreateShl(word, 32 - field.position - field.bits);
  Value* part = isSigned ? l.CreateAShr(top, 32 - field.bits) : l.CreateLShr(top, 32 - field.bits);
  return l.extend(part, type, isSigned);
}

Value* insertField(Lifter& l, Value* word, Field field, Value* value) {
  const std::uint32_t mask = maskTrailingOnes<std::uint32_t>(field.bits) << field.position;
  Value* part = l.CreateShl(l.CreateTrunc(value, l.getInt32Ty()), field.position);
  return l.CreateOr(l.CreateAnd(word, ~mask), l.CreateAnd(part, mask));
}

// Without the sign that vmad's operands may have.
Value* plainInput(Lifter& l, size_t operand) {
  ptx::Operand plain = l.operand(operand);
  plain.negated = false;
  return l.read(plain, ptx::Type::B32);
}

Value* scalarInput(Lifter& l, size_t operand) {
  return extractField(l, plainInput(l, operand), fieldSelected(l, operand),
                      isSignedInput(l, operand), l.getInt64Ty());
}

Value* clampTo(Lifter& l, Value* value, unsigned bits, bool isSigned) {
  if (!l.has(Modifier::Sat)) return value;
  value = l.intrinsic(Intrinsic::smax, {value, Lifter::like(value, isSigned ? minIntN(bits) : 0)});
  const std::int64_t highest = isSigned ? maxIntN(bits) : std::int64_t(maxUIntN(bits));
  return l.intrinsic(Intrinsic::smin, {value, Lifter::like(value, highest)});
}

// The low `bits` of 64, as a signed number.
Value* keepLow(Lifter& l, Value* value, unsigned bits) {
  return l.CreateAShr(l.CreateShl(value, 64 - bits), 64 - bits);
}

bool isShift(const Lifter& l) { return l.is(Opcode::Vshl) || l.is(Opcode::Vshr); }

// On an H100, a shift keeps 34 bits and saturates to a word whatever its destination. Otherwise an
// unsigned word has no upper limit, and a byte or half takes negative numbers for large ones.
Value* saturateScalar(Lifter& l, Value* value, unsigned bits) {
  if (!l.has(Modifier::Sat)) return value;
  if (isShift(l)) return clampTo(l, keepLow(l, value, 34), 32, l.isSigned());
  if (bits < 32) {
    Value* highest = l.getInt64(maxUIntN(l.isSigned() ? bits - 1 : bits));
    return l.intrinsic(Intrinsic::umin, {value, highest});
  }
  if (l.isSigned()) return clampTo(l, value, 32, true);
  return l.intrinsic(Intrinsic::smax, {value, l.getInt64(0)});
}

// The operands are wide enough to be taken as signed, and for the result to be exact.
Value* operate(Lifter& l, Value* a, Value* b) {
  using enum Opcode;
  using P = CmpInst;
  switch (l.instruction().opcode) {
    case Vadd:
    case Vadd2:
    case Vadd4: return l.CreateAdd(a, b);
    case Vsub:
    case Vsub2:
    case Vsub4: return l.CreateSub(a, b);
    case Vmin:
    case Vmin2:
    case Vmin4: return l.intrinsic(Intrinsic::smin, {a, b});
    case Vmax:
    case Vmax2:
    case Vmax4: return l.intrinsic(Intrinsic::smax, {a, b});
    case Vabsdiff:
    case Vabsdiff2:
    case Vabsdiff4: return l.intrinsic(Intrinsic::abs, {l.CreateSub(a, b), l.getFalse()});
    case Vavrg2:
    case Vavrg4: {  // A half rounds away from zero.
      Value* sum = l.CreateAdd(a, b);
      return l.CreateAShr(l.CreateAdd(sum, l.CreateZExt(l.CreateIsNotNeg(sum), sum->getType())), 1);
    }
    case Vshl:
    case Vshr:
      b = l.has(Modifier::Wrap) ? l.CreateAnd(b, 31)
                                : l.intrinsic(Intrinsic::umin, {b, Lifter::like(b, 32)});
      return l.is(Vshl) ? l.CreateShl(a, b) : l.CreateAShr(a, b);
    default:
      const auto predicate = l.choose<P::Predicate>({{Modifier::Eq, P::ICMP_EQ},
                                                     {Modifier::Ne, P::ICMP_NE},
                                                     {Modifier::Lt, P::ICMP_SLT},
                                                     {Modifier::Le, P::ICMP_SLE},
                                                     {Modifier::Gt, P::ICMP_SGT},
                                                     {Modifier::Ge, P::ICMP_SGE}});
      return l.CreateZExt(l.CreateICmp(predicate, a, b), a->getType());
  }
}

}  // namespace

void lowerVideo(Lifter& l) {
  const Field result = fieldSelected(l, 0);
  Value* a = scalarInput(l, 1);
  Value* value = saturateScalar(l, operate(l, a, scalarInput(l, 2)), result.bits);
  if (l.operandCount() == 3) return l.output(value);

  // On an H100, these lose their upper bits before they are compared with c.
  if (l.is(Opcode::Vadd) || l.is(Opcode::Vsub) || (isShift(l) && l.has(Modifier::Sat))) {
    value = keepLow(l, value, 32);
  }
  Value* c = l.extend(l.input32(3), l.getInt64Ty(), l.isSigned());
  if (l.has(Modifier::Add)) value = l.CreateAdd(value, c);
  if (l.has(Modifier::Min))
    value = l.intrinsic(l.isSigned() ? Intrinsic::smin : Intrinsic::umin, {value, c});
  if (l.has(Modifier::Max))
    value = l.intrinsic(l.isSigned() ? Intrinsic::smax : Intrinsic::umax, {value, c});
  // On an H100, .h1 gets the result's own upper half.
  if (result.bits == 16) value = l.CreateLShr(value, result.position);
  l.output(insertField(l, l.input32(3), result, value));
}

// An H100 takes every operand of 32 bits as signed.
void lowerVideoMultiply(Lifter& l) {
  const bool subtractsProduct = l.operand(1).negated != l.operand(2).negated;
  const bool subtractsC = l.operand(3).negated;
  const bool isSigned =
      isSignedInput(l, 1) || isSignedInput(l, 2) || subtractsProduct || subtractsC;
  Value* a = keepLow(l, scalarInput(l, 1), 32);
  Value* product = l.CreateMul(a, keepLow(l, scalarInput(l, 2), 32));
  Value* c = l.CreateSExt(plainInput(l, 3), l.getInt64Ty());
  Value* value = l.CreateAdd(subtractsProduct ? l.CreateNeg(product) : product,
                             subtractsC ? l.CreateNeg(c) : c);
  if (l.has(Modifier::PlusOne)) value = l.CreateAdd(value, l.getInt64(1));
  const unsigned shift = l.has(Modifier::Shr7) ? 7 : (l.has(Modifier::Shr15) ? 15 : 0);
  value = isSigned ? l.CreateAShr(value, shift) : l.CreateLShr(value, shift);
  l.output(clampTo(l, value, 32, isSigned));
}

// A source's selector counts through the parts of a and then those of b.
void lowerPackedVideo(Lifter& l) {
  const unsigned count = l.instruction().opcode >= Opcode::Vadd4 ? 4 : 2;
  const unsigned bits = 32 / count;
  const auto selected = [&](size_t operand, unsigned first, unsigned limit) {
    if (!l.operand(operand).selector.empty()) return partsSelected(l, operand, bits, limit);
    return to_vector<4>(seq(first, first + count));
  };
  const auto source = [&](size_t operand, unsigned index) {
    const auto parts = selected(operand, operand == 1 ? 0 : count, 2 * count);
    if (parts.size() != count) l.fail("a source's selector must name every part");
    return extractField(l, l.input32(1 + parts[index] / count), {parts[index] % count * bits, bits},
                        isSignedInput(l, operand), l.getInt32Ty());
  };
  Value* result = l.input32(3);
  for (const unsigned index : selected(0, 0, count)) {
    Value* a = source(1, index);
    Value* value = clampTo(l, operate(l, a, source(2, index)), bits, l.isSigned());
    result = l.has(Modifier::Add) ? l.CreateAdd(result, value)
                                  : insertField(l, result, {index * bits, bits}, value);
  }
  l.output(result);
}

}  // namespace heddle::codegen
