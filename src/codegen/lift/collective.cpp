// Barriers and the instructions in which a warp's lanes exchange values.
#include "codegen/lift/lifter.h"

namespace heddle::codegen {
namespace {

Value* activeMask(Lifter& l) { return createPrimitive(l, Primitive::ActiveMask, l.getInt32Ty()); }

// The forms without .sync work on whichever lanes are there.
Value* membersOf(Lifter& l, size_t operand) {
  return l.has(Modifier::Sync) ? l.input32(operand) : activeMask(l);
}

Value* ballot(Lifter& l, Value* members, Value* predicate) {
  return l.CreateAnd(createPrimitive(l, Primitive::Ballot, l.getInt32Ty(), {members, predicate}),
                     members);
}

void barrier(Lifter& l, Value* id, Value* threads, bool waits) {
  createPrimitive(l, Primitive::Barrier, l.getVoidTy(), {id, threads, l.getInt1(waits)});
}

// Counts in the barrier's own word of the reserved start of shared memory. No thread can exit
// between the three barriers, so they let the same threads through as one would.
void reduceAtBarrier(Lifter& l) {
  Value* id = l.input32(1);
  Value* threads = l.operandCount() > 3 ? l.input32(2) : l.getInt32(0);
  Value* counted = l.input(l.operandCount() - 1, ptx::Type::Pred);
  if (l.has(Modifier::And)) counted = l.CreateNot(counted);

  Access word{.space = ptx::Space::Shared, .base = l.CreateShl(l.CreateAnd(id, 15), 2)};
  word.values = {l.getInt32(0)};
  word.create(l, Primitive::Store, l.getVoidTy());
  barrier(l, id, threads, true);
  word.values = {l.CreateZExt(counted, l.getInt32Ty())};
  word.create(l, Primitive::Atomic, l.getInt32Ty());
  barrier(l, id, threads, true);
  word.values = {};
  Value* count = word.create(l, Primitive::Load, l.getInt32Ty());
  barrier(l, id, threads, true);
  l.output(l.choose<Value*>({{Modifier::Popc, count},
                             {Modifier::And, l.CreateIsNull(count)},
                             {Modifier::Or, l.CreateIsNotNull(count)}}));
}

}  // namespace

void lowerBarrier(Lifter& l) {
  if (l.has(Modifier::Warp)) {
    createPrimitive(l, Primitive::WarpSync, l.getVoidTy(), {l.input32(0), l.getInt32(0)});
  } else if (l.has(Modifier::Red)) {
    reduceAtBarrier(l);
  } else {
    Value* id = l.input32(0);
    barrier(l, id, l.operandCount() > 1 ? l.input32(1) : l.getInt32(0), !l.has(Modifier::Arrive));
  }
}

// The source lane is worked out as in the PTX ISA's description of shfl.sync.
void lowerShuffle(Lifter& l) {
  Value* lane = l.lane();
  Value* b = l.CreateAnd(l.input32(2), 31);
  Value* c = l.input32(3);
  Value* segment = l.CreateAnd(l.CreateLShr(c, 8), 31);
  Value* withinSegment = l.CreateXor(segment, 31);
  Value* first = l.CreateAnd(lane, segment);
  Value* bound = l.CreateOr(first, l.CreateAnd(c, withinSegment));
  Value* source =
      l.choose<Value*>({{Modifier::Up, l.CreateSub(lane, b)},
                        {Modifier::Down, l.CreateAdd(lane, b)},
                        {Modifier::Bfly, l.CreateXor(lane, b)},
                        {Modifier::Idx, l.CreateOr(first, l.CreateAnd(b, withinSegment))}});
  Value* valid =
      l.has(Modifier::Up) ? l.CreateICmpSGE(source, bound) : l.CreateICmpSLE(source, bound);
  Value* members = membersOf(l, 4);
  l.output(createPrimitive(l, Primitive::Shuffle, l.getInt32Ty(),
                           {members, l.input32(1), l.CreateSelect(valid, source, lane)}),
           valid);
}

void lowerVote(Lifter& l) {
  Value* members = membersOf(l, 2);
  Value* predicate = l.input(1, ptx::Type::Pred);
  if (l.has(Modifier::Ballot)) return l.output(ballot(l, members, predicate));
  const auto nobody = [&](Value* votes) { return l.CreateIsNull(ballot(l, members, votes)); };
  if (l.has(Modifier::Any)) return l.output(l.CreateNot(nobody(predicate)));
  Value* all = nobody(l.CreateNot(predicate));
  l.output(l.has(Modifier::Uni) ? l.CreateOr(all, nobody(predicate)) : all);
}

void lowerMatch(Lifter& l) {
  Value* members = l.input32(2);
  Value* same = createPrimitive(l, Primitive::Match, l.getInt32Ty(), {members, l.input(1)});
  same = l.CreateAnd(same, members);
  if (!l.has(Modifier::All)) return l.output(same);
  Value* all = l.CreateICmpEQ(same, ballot(l, members, l.getTrue()));
  l.output(l.CreateSelect(all, same, l.getInt32(0)), all);
}

void lowerWarpReduce(Lifter& l) {
  using namespace Intrinsic;
  const auto id =
      l.choose<ID>({{Modifier::Add, vector_reduce_add},
                    {Modifier::Min, l.isSigned() ? vector_reduce_smin : vector_reduce_umin},
                    {Modifier::Max, l.isSigned() ? vector_reduce_smax : vector_reduce_umax},
                    {Modifier::And, vector_reduce_and},
                    {Modifier::Or, vector_reduce_or},
                    {Modifier::Xor, vector_reduce_xor}});
  l.output(createPrimitive(l, Primitive::WarpReduce, l.getInt32Ty(),
                           {l.input32(2), l.input(1), l.getInt32(id)}));
}

void lowerElect(Lifter& l) {
  Value* leader =
      l.intrinsic(Intrinsic::cttz, {ballot(l, l.input32(1), l.getTrue()), l.getFalse()});
  l.output(leader, l.CreateICmpEQ(leader, l.lane()));
}

void lowerActiveMask(Lifter& l) { l.output(activeMask(l)); }

}  // namespace heddle::codegen
