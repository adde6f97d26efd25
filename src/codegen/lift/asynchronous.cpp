// Asynchronous copies and mbarriers. A copy may finish at any time before it is waited for, so here
// it finishes at once, and its groups and waits mean nothing.
//
// An mbarrier is a BarrierWord in shared memory, to which each arrival adds a difference. A loop
// that waits on one reads it as volatile, which sends the kernel to the general schedule.
#include "codegen/lift/memory.h"

namespace heddle::codegen {
namespace {

constexpr unsigned kBulkBytes = 16;  // A bulk copy's addresses and size are multiples of this.

// The bytes are moved as words, which later passes join into vectors.
void copyWords(Lifter& l, Access to, Access from, unsigned bytes) {
  to.inVector = from.inVector = bytes > 4;
  SmallVector<Value*, 4> words;
  for (unsigned at = 0; at < bytes; at += 4) {
    words.push_back(after(l, from, at).create(l, Primitive::Load, l.getInt32Ty()));
  }
  for (auto [index, word] : enumerate(words)) store(l, after(l, to, std::int64_t(4 * index)), word);
}

// Reads nothing beyond `present` bytes, where there may be no memory.
void copyWithZeros(Lifter& l, Access to, const Access& from, unsigned bytes, Value* present) {
  to.inVector = bytes > 4;
  for (unsigned at = 0; at < bytes; at += 4) store(l, after(l, to, at), l.getInt32(0));
  to.inVector = false;
  l.repeat(present, 1, [&](Value* at) {
    store(l, after(l, to, at), after(l, from, at).create(l, Primitive::Load, l.getInt8Ty()));
  });
}

// How many bytes a cp.async reads. Its fourth operand is that number, or a predicate for none.
Value* bytesPresent(Lifter& l, unsigned bytes) {
  if (l.operandCount() == (l.has(Modifier::CacheHint) ? 4 : 3)) return l.getInt32(bytes);
  const ptx::Operand& given = l.operand(3);
  if (given.kind != OperandKind::Register || l.source.registers[given.index] != ptx::Type::Pred) {
    return l.input32(3);
  }
  return l.CreateSelect(l.input(3, ptx::Type::Pred), l.getInt32(0), l.getInt32(bytes));
}

Value* inField(Lifter& l, Value* count, unsigned field) {
  return l.CreateShl(l.CreateZExt(count, l.getInt64Ty()), field);
}

// Returns the word as it was.
Value* updateBarrier(Lifter& l, size_t operand, Value* difference) {
  Access word = sharedAccessAt(l, l.operand(operand), 8);
  word.op = AtomicOp::BarrierUpdate;
  word.ordered = true;
  word.values = {difference};
  return word.create(l, Primitive::Atomic, l.getInt64Ty());
}

}  // namespace

void lowerCopy(Lifter& l) {
  const std::int64_t bytes = l.operand(2).kind == OperandKind::Integer ? l.operand(2).value : 0;
  if (bytes != 4 && bytes != 8 && bytes != 16) l.fail("cp.async copies 4, 8 or 16 bytes");
  const Access to = accessAt(l, l.operand(0), ptx::Space::Shared, bytes);
  Value* present = bytesPresent(l, bytes);
  const auto source = [&](unsigned alignment) {
    return accessAt(l, l.operand(1), ptx::Space::Global, alignment);
  };
  l.when(
      l.CreateICmpUGE(present, l.getInt32(bytes)), [&] { copyWords(l, to, source(bytes), bytes); },
      [&] { copyWithZeros(l, to, source(1), bytes, present); });
}

void lowerBulkCopy(Lifter& l) {
  const Access to = accessAt(l, l.operand(0), l.instruction().space, kBulkBytes);
  const Access from = accessAt(l, l.operand(1), l.instruction().sourceSpace, kBulkBytes);
  Value* bytes = l.input32(2);
  if (l.is(Opcode::BulkCopy)) {
    l.repeat(bytes, kBulkBytes,
             [&](Value* at) { copyWords(l, after(l, to, at), after(l, from, at), kBulkBytes); });
  } else {
    const unsigned bits = ptx::bitsOf(l.type());
    l.repeat(bytes, bits / 8, [&](Value* at) {
      Value* element = after(l, from, at).create(l, Primitive::Load, l.getIntNTy(bits));
      applyAtomic(l, after(l, to, at), {l.CreateBitCast(element, l.typeOf(l.type()))});
    });
  }
  if (l.has(Modifier::CompleteTx)) {
    updateBarrier(l, 3, l.CreateNeg(inField(l, bytes, BarrierWord::kBytes)));
  }
}

void lowerBarrierInit(Lifter& l) {
  Value* count = l.CreateAnd(l.input32(1), BarrierWord::kCountMask);
  Value* expected = inField(l, count, BarrierWord::kExpected);
  Access word = sharedAccessAt(l, l.operand(0), 8);
  word.ordered = true;
  store(l, word, l.CreateOr(expected, inField(l, count, BarrierWord::kPending)));
}

void lowerBarrierArrive(Lifter& l) {
  if (l.is(Opcode::CopyArrive)) {  // Without .noinc, it first adds the arrival that it makes.
    Value* count = l.getInt32(l.has(Modifier::NoInc) ? 1 : 0);
    updateBarrier(l, 0, l.CreateNeg(inField(l, count, BarrierWord::kPending)));
    return;
  }
  const bool expectsBytes = l.has(Modifier::ExpectTx);
  Value* count = l.operandCount() > 2 && !expectsBytes ? l.input32(2) : l.getInt32(1);
  Value* difference = expectsBytes ? inField(l, l.input32(2), BarrierWord::kBytes) : l.getInt64(0);
  difference = l.CreateSub(difference, inField(l, count, BarrierWord::kPending));
  if (l.is(Opcode::BarDrop)) {
    difference = l.CreateSub(difference, inField(l, count, BarrierWord::kExpected));
  }
  l.output(updateBarrier(l, 1, difference));
}

void lowerBarrierBytes(Lifter& l) {
  Value* bytes = inField(l, l.input32(1), BarrierWord::kBytes);
  updateBarrier(l, 0, l.has(Modifier::ExpectTx) ? bytes : l.CreateNeg(bytes));
}

// A phase is over when the barrier's parity differs from its own. A parity, and the state that an
// arrival returns, both have that in their lowest bit.
void lowerBarrierTest(Lifter& l) {
  static_assert(BarrierWord::kPhase == 0);
  Access word = sharedAccessAt(l, l.operand(1), 8);
  word.ordered = true;
  Value* now = word.create(l, Primitive::Load, l.getInt64Ty());
  l.output(l.CreateIsNotNull(l.CreateAnd(l.CreateXor(now, l.input(2)), 1)));
}

void lowerBarrierPending(Lifter& l) {
  l.output(l.CreateAnd(l.CreateLShr(l.input(1), BarrierWord::kPending), BarrierWord::kCountMask));
}

}  // namespace heddle::codegen
