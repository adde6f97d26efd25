// Chooses how each scalar instruction is emitted, and emits the simplest.
#include <llvm/IR/MDBuilder.h>

#include "codegen/small_floats.h"
#include "codegen/vector/group.h"

namespace heddle::codegen {
namespace {

void emitFaultIf(Group& g, const Lanes& condition, Value* fault) {
  Value* happens = condition.shape.isUniform(g.width)
                       ? condition.parts[0]
                       : g.CreateIsNotNull(g.CreateAnd(g.bitsOf(condition), g.mask));
  BasicBlock* stop = g.newBlock("fault");
  BasicBlock* after = g.newBlock();
  g.CreateCondBr(happens, stop, after, MDBuilder(g.getContext()).createUnlikelyBranchWeights());
  g.SetInsertPoint(stop);
  g.callService({g.getInt32(unsigned(Service::Fault)), g.CreateZExt(fault, g.getInt64Ty())});
  g.CreateUnreachable();
  g.SetInsertPoint(after);
}

Lanes emitService(Group& g, const CallInst& call, ArrayRef<Lanes> operands) {
  const auto service = Service(constantArgument(call, 0));
  if (service == Service::Clock || service == Service::Cycles) {  // A warp reads it once.
    return g.uniform(g.callService({operands[0].parts[0]}));
  }
  SmallVector<LaneReader> readers;
  for (const Lanes& operand : operands) readers.emplace_back(g, operand);
  return mapLanes(g, g.getInt64Ty(), [&](Value* lane) {
    SmallVector<Value*> arguments;
    for (const LaneReader& reader : readers) arguments.push_back(reader.at(lane));
    return g.callService(arguments);
  });
}

Lanes emitField(const ExtractValueInst& extract, const Lanes& structure) {
  const size_t count = structure.parts.size() / structure.type->getStructNumElements();
  const auto parts = ArrayRef(structure.parts).slice(extract.getIndices()[0] * count, count);
  return {extract.getType(), structure.shape, SmallVector<Value*, 4>(parts)};
}

Lanes emitHalf(Group& g, const CallInst& call, Lanes value) {
  value = g.reshape(value, g.shapes.shapeOf(&call));
  for (Value*& part : value.parts) part = convertHalf(g, part, g.machine.convertsHalves);
  value.type = call.getType();
  return value;
}

Lanes emitRowStart(Lanes value) {
  value.shape = {value.shape.rowLanes};
  return value;
}

Lanes emitEveryLane(Group& g, const Lanes& predicate) {
  if (predicate.shape.isUniform(g.width)) return predicate;
  const auto look = [&] {
    return g.CreateICmpEQ(g.CreateAnd(g.bitsOf(predicate), g.mask), g.mask);
  };
  if (predicate.surelyAll == nullptr) return g.uniform(look());
  // With all lanes running, the shortcut misses only where a row wraps around, and a miss is safe.
  if (g.isFull()) return g.uniform(predicate.surelyAll);
  return g.uniform(g.choose(predicate.surelyAll, [&] { return g.getTrue(); }, look));
}

Lanes threadNumbers(const Group& g, Value* first) {
  return {first->getType(), g.width == 1 ? Shape{1} : Shape{g.width, 1}, {first}};
}

Lanes dispatch(Group& g, const Instruction& instruction, ArrayRef<Lanes> x) {
  if (const auto* extract = dyn_cast<ExtractValueInst>(&instruction))
    return emitField(*extract, x[0]);
  if (instruction.isIntDivRem() && !isa<ConstantInt>(instruction.getOperand(1))) {
    return emitDivide(g, Instruction::BinaryOps(instruction.getOpcode()), x[0], x[1]);
  }
  const Primitive primitive = primitiveOf(&instruction);
  if (primitive == Primitive::None) return emitArithmetic(g, instruction, x);

  const auto& call = cast<CallInst>(instruction);
  if (isCollective(primitive)) return emitCollective(g, call, x);
  if (Access::is(&call) && accessedType(call)->isIntegerTy(128)) return emitAtomic(g, call, x);
  if (Access::is(&call) && Access::of(call).swizzle != nullptr) return emitSwizzled(g, call, x);
  switch (primitive) {
    case Primitive::Thread: return threadNumbers(g, g.firstThread);
    case Primitive::Lane: return threadNumbers(g, g.getInt32(0));
    case Primitive::Context:
      return g.uniform(g.contextField(call.getType(), constantArgument(call, 0)));
    case Primitive::Param: return g.uniform(g.parameter(call.getType(), constantArgument(call, 0)));
    case Primitive::Divide:
      return emitDivide(g, Instruction::BinaryOps(constantArgument(call, 2)), x[0], x[1]);
    case Primitive::Half: return emitHalf(g, call, x[0]);
    case Primitive::RowStart: return emitRowStart(x[0]);
    case Primitive::EveryLane: return emitEveryLane(g, x[0]);
    case Primitive::Prefetch: emitPrefetch(g, call, x); return {};
    case Primitive::Load: return emitLoad(g, call, x);
    case Primitive::Store: emitStore(g, call, x); return {};
    case Primitive::Atomic: return emitAtomic(g, call, x);
    case Primitive::Fence:
      g.CreateFence(AtomicOrdering::SequentiallyConsistent,
                    constantArgument(call, 0) != 0 ? SyncScope::System : SyncScope::SingleThread);
      return {};
    case Primitive::FaultIf: emitFaultIf(g, x[0], x[1].parts[0]); return {};
    case Primitive::Service: return emitService(g, call, x);
    case Primitive::Observe: return emitObserve(g, call, x);
    case Primitive::Texture: return emitTexture(g, call, x);
    case Primitive::Multiply: return emitMultiply(g, call, x);
    case Primitive::ActiveMask: return g.uniform(g.mask);
    default: internalError("the vectoriser has no rule for this", &instruction);
  }
}

}  // namespace

Lanes Group::emit(const Instruction& instruction, ArrayRef<Lanes> operands) {
  scratchInUse_ = 0;
  if (isa<AssumeInst>(instruction)) return {};
  Lanes result = dispatch(*this, instruction, operands);
  if (result.parts.empty() || result.type->isStructTy()) return result;
  return reshape(result, shapes.shapeOf(&instruction));
}

}  // namespace heddle::codegen
