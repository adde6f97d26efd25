#include "codegen/schedule/values.h"

#include <map>

namespace heddle::codegen {
namespace {

constexpr std::uint64_t kSlotAlignment = 64;

}  // namespace

Values::Values(Group& g, const Plan& plan) : g_(g), plan_(plan) {
  std::multimap<std::uint64_t, const Value*> slots;  // By size, so that little is lost to padding.
  for (const BasicBlock* block : plan.flow.blocks) {
    for (const Instruction& value : *block) {
      if (plan.storageOf(&value) != Storage::Slot || plan.slotOwner(&value) != &value) continue;
      const Shape shape = g.shapes.shapeOf(&value);
      const std::uint64_t partBytes =
          block->getDataLayout().getTypeAllocSize(g.partType(value.getType(), shape));
      slots.emplace(bit_ceil(partBytes * g.partCount(shape)), &value);
    }
  }
  for (const auto& [bytes, value] : slots) {
    slotEnd_ = alignTo(slotEnd_, std::min(bytes, kSlotAlignment));
    slotOffsets_[value] = slotEnd_;
    slotEnd_ += bytes;
  }
  if (!slots.empty())
    slotEnd_ =
        alignTo(slotEnd_, std::clamp<std::uint64_t>(slots.rbegin()->first, 8, kSlotAlignment));
}

std::uint64_t Values::slotBytes() const { return slotEnd_; }

void Values::beginRegion(ArrayRef<const BasicBlock*> blocks) {
  regionBlocks_.assign(blocks);
  for (const BasicBlock* block : blocks) {
    for (const Instruction& value : *block) {
      if (plan_.storageOf(&value) != Storage::Shared) continue;
      Value* before = load(&value).parts[0];
      changed_[&value] = {before, g_.newVariable(value.getType())};
    }
  }
}

void Values::beginGroup(Instruction* prologue, Value* slots) {
  groupPrologue_ = prologue;
  slots_ = slots;
  for (const auto& [value, changed] : changed_) g_.CreateStore(changed.before, changed.own);
  for (const BasicBlock* block : regionBlocks_) {
    for (const Instruction& value : *block) forget(value);
  }
}

void Values::endRegion() {
  changed_.clear();
  ofGroup_.clear();
  if (isa<Constant>(g_.firstThread)) constants_.clear();  // They were one group's.
  groupPrologue_ = nullptr;
}

void Values::reachBarrier() {
  for (const auto& [value, changed] : changed_) {
    g_.CreateStore(g_.CreateLoad(value->getType(), changed.own), variables_[value][0]);
  }
}

SmallVector<Value*, 4> Values::placesOf(const Value* value) {
  if (const auto* changed = changed_.find(value); changed != changed_.end())
    return {changed->second.own};
  const Shape shape = g_.shapes.shapeOf(value);
  Type* type = g_.partType(value->getType(), shape);
  if (plan_.storageOf(value) == Storage::Slot) {
    Value* slot = g_.CreatePtrAdd(slots_, g_.getInt64(slotOffsets_.at(plan_.slotOwner(value))));
    SmallVector<Value*, 4> places;
    for (const unsigned part : seq(g_.partCount(shape)))
      places.push_back(g_.CreateConstGEP1_32(type, slot, part));
    return places;
  }
  SmallVector<Value*, 4>& variables = variables_[value];
  while (variables.size() < g_.partCount(shape)) variables.push_back(g_.newVariable(type));
  return variables;
}

Lanes Values::load(const Value* value) {
  if (plan_.storageOf(value) == Storage::None) internalError("a value was not kept", value);
  Lanes lanes{value->getType(), g_.shapes.shapeOf(value)};
  for (Value* place : placesOf(value)) {
    lanes.parts.push_back(g_.loadUnaligned(g_.partType(lanes.type, lanes.shape), place));
  }
  return lanes;
}

void Values::store(const Value* value, const Lanes& lanes) {
  for (auto [part, place] : zip_equal(lanes.parts, placesOf(value))) g_.storeUnaligned(part, place);
}

void Values::forget(const Instruction& value) {
  if (plan_.storageOf(&value) != Storage::Variable) return;
  for (Value* place : placesOf(&value)) {
    g_.CreateStore(UndefValue::get(cast<AllocaInst>(place)->getAllocatedType()), place);
  }
}

Lanes Values::compute(const Instruction& value, function_ref<Lanes(const Value*)> operandOf) {
  SmallVector<Lanes, 8> operands;
  for (const Value* operand : dataOperands(value)) operands.push_back(operandOf(operand));
  const Lanes result = g_.emit(value, operands);
  if (plan_.isTimeless(&value) && !value.getType()->isVoidTy() &&
      all_of(result.parts, IsaPred<Constant>) && result.surelyAll == nullptr &&
      result.surelyNone == nullptr) {
    constants_[&value] = result;
  }
  return result;
}

Lanes Values::recompute(const Value* value) {
  if (const auto* constant = dyn_cast<Constant>(value)) return g_.constant(*constant);
  const bool isCommon = plan_.block.isUniform(value);
  const bool varies = g_.shapes.shapeOf(value).isVarying();
  Memo& memo = isCommon ? ofBlock_ : (varies ? local_ : ofGroup_);
  if (const auto known = memo.find(value); known != memo.end()) return known->second;

  const IRBuilderBase::InsertPointGuard guard(g_);
  if (!varies) g_.SetInsertPoint(isCommon ? blockPrologue_ : groupPrologue_);
  const Lanes result =
      compute(*cast<Instruction>(value), [&](const Value* x) { return recompute(x); });
  return memo[value] = result;
}

Lanes Values::read(const Value* value) {
  if (const auto* constant = dyn_cast<Constant>(value)) return g_.constant(*constant);
  for (const Memo* memo : {&local_, &constants_}) {
    if (const auto known = memo->find(value); known != memo->end()) return known->second;
  }
  Lanes result;
  if (plan_.storageOf(value) != Storage::Recomputed) {
    result = load(value);
  } else if (plan_.isTimeless(value)) {
    result = recompute(value);
  } else {
    result = compute(*cast<Instruction>(value), [&](const Value* x) { return read(x); });
  }
  return local_[value] = result;
}

void Values::emitBody(const BasicBlock& block) {
  beginBlock();
  for (const Instruction& value : make_range(block.getFirstNonPHIIt(), std::prev(block.end()))) {
    const Storage storage = plan_.storageOf(&value);
    if (storage == Storage::Recomputed || primitiveOf(&value) == Primitive::Barrier) continue;
    const Lanes result = compute(value, [&](const Value* x) { return read(x); });
    local_[&value] = result;
    if (storage != Storage::None) store(&value, result);
  }
}

void Values::copyPhis(const BasicBlock* from, ArrayRef<Edge> edges) {
  // What is read here is not at hand on the block's other edges.
  const Memo before = local_;
  SmallVector<std::tuple<const PHINode*, const Edge*, Lanes>> copies;
  for (const Edge& edge : edges) {
    for (const PHINode& phi : edge.to->phis()) {
      const Value* incoming = phi.getIncomingValueForBlock(from);
      if (!plan_.copies(phi, from) || (edge.othersWait && isa<UndefValue>(incoming))) continue;
      copies.emplace_back(&phi, &edge, g_.reshape(read(incoming), g_.shapes.shapeOf(&phi)));
    }
  }
  for (auto& [phi, edge, lanes] : copies) {
    // Other lanes may still need the value with which this one shares a slot.
    const bool keepsOthers = edge->othersWait || plan_.slotOwner(phi) != phi;
    if (keepsOthers && lanes.shape.isVarying()) {
      lanes.parts[0] = g_.blend(edge->bits, lanes.parts[0], load(phi).parts[0]);
    }
    store(phi, lanes);
  }
  local_ = before;
}

}  // namespace heddle::codegen
