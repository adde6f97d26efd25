// Shuffles, votes, matches and reductions. The group is a whole warp here.
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "codegen/vector/group.h"

namespace heddle::codegen {
namespace {

// A lane that takes no part gives zero, as on an H100.
Lanes shuffle(Group& g, const Lanes& value, const Lanes& source, Value* present) {
  Value* vector = g.vectorOf(value);
  vector = g.blend(present, vector, Constant::getNullValue(vector->getType()));
  const auto inWarp = [&](Value* lane) { return g.CreateAnd(lane, kWarpLanes - 1); };
  if (source.shape.isLevel()) {
    Lanes result{value.type, {source.shape.rowLanes}};
    for (Value* lane : source.parts)
      result.parts.push_back(g.CreateExtractElement(vector, inWarp(lane)));
    return result;
  }
  Value* sources = inWarp(g.vectorOf(source));
  if (const auto* known = dyn_cast<Constant>(sources)) {
    SmallVector<int> picks;
    ShuffleVectorInst::getShuffleMask(known, picks);
    return g.varying(g.CreateShuffleVector(vector, picks));
  }
  Value* values = g.spill(vector);
  Value* lanes = g.spill(sources);
  Value* results = g.scratch();
  g.repeat(g.getInt32(g.width), g.chunkLanes, [&](Value* first) {
    Value* chunk = PoisonValue::get(FixedVectorType::get(value.type, g.chunkLanes));
    Value* own = g.elementAt(lanes, source.type, first);
    for (const unsigned lane : seq(g.chunkLanes)) {
      Value* from = g.CreateLoad(source.type, g.elementAt(own, source.type, g.getInt32(lane)));
      chunk = g.CreateInsertElement(
          chunk, g.CreateLoad(value.type, g.elementAt(values, value.type, from)), lane);
    }
    g.storeUnaligned(chunk, g.elementAt(results, value.type, first));
  });
  return g.varying(g.loadUnaligned(vector->getType(), results));
}

Lanes matchLanes(Group& g, const Lanes& value, Value* present) {
  Value* vector = g.vectorOf(value);
  const LaneReader values(g, value);
  return mapLanes(g, g.getInt32Ty(), [&](Value* lane) {
    Value* same = g.CreateICmpEQ(vector, g.CreateVectorSplat(g.width, values.at(lane)));
    return g.CreateAnd(g.packBits(same), present);
  });
}

Lanes reduceMembers(Group& g, Intrinsic::ID reduction, const Lanes& value, const Lanes& members,
                    Value* present) {
  Value* vector = g.vectorOf(value);
  const auto among = [&](Value* bits) {
    return reduceLanes(g, reduction, vector, g.CreateAnd(bits, present));
  };
  if (members.shape.isUniform(g.width)) return g.uniform(among(members.parts[0]));
  const LaneReader masks(g, members);
  return mapLanes(g, value.type, [&](Value* lane) { return among(masks.at(lane)); });
}

}  // namespace

Value* reduceLanes(Group& g, Intrinsic::ID reduction, Value* vector, Value* bits) {
  Value* identity = getReductionIdentity(reduction, vector->getType()->getScalarType(), {});
  return g.CreateUnaryIntrinsic(reduction,
                                g.blend(bits, vector, g.CreateVectorSplat(g.width, identity)));
}

Lanes emitCollective(Group& g, const CallInst& call, ArrayRef<Lanes> operands) {
  Lanes value = operands[1];
  Value* present = g.mask;
  if (g.posted != nullptr) {
    present = g.CreateLoad(g.getInt32Ty(), g.present);
    Value* posted = g.loadUnaligned(FixedVectorType::get(g.getInt64Ty(), g.width), g.posted);
    value = g.varying(g.convertLanes(posted, value.type, false));
  }
  switch (primitiveOf(&call)) {
    case Primitive::Shuffle: return shuffle(g, value, operands[2], present);
    case Primitive::Ballot: return g.uniform(g.CreateAnd(g.bitsOf(value), present));
    case Primitive::Match: return matchLanes(g, value, present);
    case Primitive::WarpReduce:
      return reduceMembers(g, Intrinsic::ID(constantArgument(call, 2)), value, operands[0],
                           present);
    default: return {};
  }
}

}  // namespace heddle::codegen
