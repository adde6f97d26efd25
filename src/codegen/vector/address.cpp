#include "codegen/vector/address.h"

#include "codegen/analysis/regularity.h"

namespace heddle::codegen {
namespace {

// An index with a longer stride may wrap between lanes that are close in memory.
constexpr std::uint64_t kMaxIndexStride = 1 << 16;

unsigned fieldsOf(const CallInst& call) {
  if (call.getType()->isStructTy()) return call.getType()->getStructNumElements();
  return primitiveOf(&call) == Primitive::Store ? call.arg_size() - Access::kFirstValueOperand : 1;
}

}  // namespace

Value* Scattered::pointerAt(Group& g, Value* index) const {
  Value* wide = g.convertLanes(index, g.getInt64Ty(), !isUnsigned);
  if (scale > 0) return g.CreateGEP(ArrayType::get(g.getInt8Ty(), scale), origin, wide);
  return g.CreatePtrAdd(origin, g.CreateMul(wide, ConstantInt::getSigned(wide->getType(), scale)));
}

Address::Address(Group& g, const CallInst& call, ArrayRef<Lanes> operands)
    : access(Access::of(call)),
      type(accessedType(call)),
      fieldBytes(type->getScalarSizeInBits() / 8),
      fields(fieldsOf(call)),
      g_(g),
      base_(operands[Access::kBaseOperand]),
      index_(operands[Access::kIndexOperand]) {
  const std::uint64_t indexStride = AbsoluteValue(index_.shape.stride);
  const bool indexMayWrap = indexStride != 0 && (indexStride > kMaxIndexStride ||
                                                 !access.cannotWrap(g.job.request.spanLog2));
  const bool baseMayWrap = !access.isWide() && AbsoluteValue(base_.shape.stride) > kMaxIndexStride;
  if (indexMayWrap || baseMayWrap) return;
  rowLanes = std::min(base_.shape.rowLanes, index_.shape.rowLanes);
  stride = std::int64_t(base_.shape.stride + std::uint64_t(index_.shape.stride) * access.scale);
}

bool Address::rowsAreReadable() const {
  return rowLanes != 0 && AbsoluteValue(stride) < kSlackBytes &&
         AbsoluteValue(stride) * (rowLanes - 1) + laneBytes() <= kSlackBytes;
}

Value* Address::extendIndex(Value* index) {
  return g_.convertLanes(index, g_.getInt64Ty(), !access.unsignedIndex);
}

Value* Address::rowStart(unsigned lane) {
  Value* start = g_.pointerTo(access.space, g_.laneOf(base_, lane));
  if (access.index != nullptr) {
    Value* index = g_.laneOf(index_, lane);
    const bool mayHaveWrapped = !g_.isFull() && index_.shape.stride != 0 &&
                                !index_.shape.neverCarries() && index_.type->isIntegerTy(32);
    if (mayHaveWrapped) {  // With an unsigned `i - 1`, only the lanes that run are to be trusted.
      Value* distance = g_.CreateMul(g_.lowestBit(g_.bitsAt(g_.mask, lane, rowLanes)),
                                     ConstantInt::getSigned(index_.type, index_.shape.stride));
      index = g_.CreateSub(extendIndex(g_.CreateAdd(index, distance)),
                           g_.CreateSExt(distance, g_.getInt64Ty()));
    }
    start = g_.CreatePtrAdd(start, g_.CreateMul(extendIndex(index), g_.getInt64(access.scale)));
  }
  return g_.CreatePtrAdd(start, g_.getInt64(access.offset));
}

Value* Address::safeRowStart(unsigned lane) {
  Value* start = rowStart(lane);
  const bool sameAsOthers = all_equal(base_.parts) && access.index == nullptr;
  if (g_.isFull() || rowLanes == g_.width || sameAsOthers) return start;
  Value* slack = g_.originOf(ptx::Space::Local);
  return g_.CreateSelect(g_.CreateIsNull(g_.bitsAt(g_.mask, lane, rowLanes)), slack, start);
}

Scattered Address::scattered() {
  const bool hasOneBase = access.index != nullptr && base_.shape.isUniform(g_.width);
  Value* origin =
      hasOneBase ? g_.pointerTo(access.space, base_.parts[0]) : g_.originOf(access.space);
  origin = g_.CreatePtrAdd(origin, g_.getInt64(access.offset));
  if (access.index == nullptr) return {origin, base_, false, 1};
  if (hasOneBase) return {origin, index_, access.unsignedIndex, access.scale};
  Value* index = extendIndex(g_.vectorOf(index_));
  Value* bytes = g_.CreateMul(index, ConstantInt::getSigned(index->getType(), access.scale));
  return {origin, g_.varying(g_.CreateAdd(g_.vectorOf(base_), bytes)), false, 1};
}

bool Address::isWorthGuessing(const Scattered& places) const {
  const Request& request = g_.job.request;
  // Registered host memory has no slack around it.
  return g_.job.allows(Optimisation::GuessRuns) && rowLanes == 0 && g_.chunkLanes >= 4 &&
         places.scale > 0 && laneBytes() % places.scale == 0 && !request.translateAddresses &&
         access.cannotWrap(request.spanLog2) &&
         mayBeContiguous(access.index != nullptr ? access.index : access.base, g_.shapes);
}

Guess Address::guess(const Scattered& places, Value* array, Value* first, Value* bits) {
  Type* indexType = places.indices.type;
  const std::int64_t step = laneBytes() / places.scale;
  Value* chunk = g_.elementAt(array, indexType, first);
  Value* leader = g_.lowestBit(bits);
  Value* index = g_.CreateLoad(indexType, g_.elementAt(chunk, indexType, leader));
  Value* distance =
      g_.CreateMul(g_.CreateZExt(leader, indexType), ConstantInt::get(indexType, step));
  Value* expected = g_.CreateAdd(g_.CreateVectorSplat(g_.chunkLanes, g_.CreateSub(index, distance)),
                                 g_.steps(indexType, g_.chunkLanes, step));
  Value* differs =
      g_.packBits(g_.CreateICmpNE(g_.loadUnaligned(expected->getType(), chunk), expected));
  Value* back =
      g_.CreateMul(g_.CreateZExt(leader, g_.getInt64Ty()), g_.getInt64(-std::int64_t(laneBytes())));
  return {g_.CreateIsNull(g_.CreateAnd(differs, bits)),
          g_.CreatePtrAdd(places.pointerAt(g_, index), back)};
}

void forEachChunk(Group& g, function_ref<void(Value*, Value*)> body) {
  Type* chunkBits = g.getIntNTy(g.chunkLanes);
  g.repeat(g.getInt32(g.width), g.chunkLanes, [&](Value* first) {
    if (g.isFull()) return body(first, Constant::getAllOnesValue(chunkBits));
    if (g.chunkLanes == g.width) return body(first, g.mask);
    Value* bits = g.CreateTrunc(g.CreateLShr(g.mask, g.CreateZExtOrTrunc(first, g.mask->getType())),
                                chunkBits);
    g.when(g.CreateIsNotNull(bits), [&] { body(first, bits); });
  });
}

}  // namespace heddle::codegen
