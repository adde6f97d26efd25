// A swizzled access is a plain one with the lanes of its mask and values swapped.
#include <llvm/Support/SaveAndRestore.h>

#include "codegen/vector/group.h"

namespace heddle::codegen {
namespace {

Value* swapBits(Group& g, Value* bits, unsigned distance) {
  APInt lower(g.width, 0);
  for (const unsigned lane : seq(g.width)) lower.setBitVal(lane, (lane & distance) == 0);
  return g.CreateOr(g.CreateShl(g.CreateAnd(bits, lower), distance),
                    g.CreateAnd(g.CreateLShr(bits, distance), lower));
}

Value* swapElements(Group& g, Value* vector, unsigned distance) {
  SmallVector<int> picks;
  for (const unsigned lane : seq(g.width)) picks.push_back(int(lane ^ distance));
  return g.CreateShuffleVector(vector, picks);
}

// Gives lane l of a vector or a mask what lane l ^ swizzle has.
Value* swapLanes(Group& g, Value* lanes, Value* swizzle) {
  if (lanes == g.allLanes()) return lanes;
  const auto swapAll = [&] {
    Value* result = lanes;
    for (unsigned distance = 1; distance < g.chunkLanes; distance *= 2) {
      const auto swap = [&] {
        return (lanes->getType()->isVectorTy() ? swapElements : swapBits)(g, result, distance);
      };
      result =
          g.choose(g.CreateIsNull(g.CreateAnd(swizzle, distance)), [&] { return result; }, swap);
    }
    return result;
  };
  return g.choose(g.CreateIsNull(swizzle), [&] { return lanes; }, swapAll);
}

}  // namespace

Lanes emitSwizzled(Group& g, const CallInst& call, ArrayRef<Lanes> operands) {
  const auto swap = [&](Value* lanes) {
    return swapLanes(g, lanes, operands[Access::kSwizzleOperand].parts[0]);
  };
  const SaveAndRestore<Value*> swapped(g.mask, swap(g.mask));
  if (primitiveOf(&call) == Primitive::Load) {
    const Lanes loaded = emitLoad(g, call, operands);
    return loaded.shape.isVarying() ? g.varying(swap(loaded.parts[0])) : loaded;
  }
  SmallVector<Lanes, 8> stored(operands);
  stored.back() = g.varying(swap(g.vectorOf(stored.back())));
  emitStore(g, call, stored);
  return {};
}

}  // namespace heddle::codegen
