// Hands a whole warp's event to the observer, and reads its answers. See observe/events.h.
#include "codegen/observe/events.h"
#include "codegen/vector/group.h"

namespace heddle::codegen {

Lanes emitObserve(Group& g, const CallInst& call, ArrayRef<Lanes> operands) {
  using device::WarpEvent;
  Value* event = g.contextField(g.getPtrTy(), offsetof(BlockContext, event));
  const auto field = [&](size_t offset) { return g.CreatePtrAdd(event, g.getInt64(offset)); };
  if (!call.getType()->isVoidTy()) {
    return g.varying(g.loadUnaligned(FixedVectorType::get(call.getType(), g.width),
                                     field(constantArgument(call, 0))));
  }
  const auto send = [&] {
    for (unsigned i = 1; i < operands.size(); i += 2) {
      const Lanes& data = operands[i + 1];
      g.storeUnaligned(
          data.type->isIntegerTy(1) ? g.CreateAnd(g.bitsOf(data), g.mask) : g.vectorOf(data),
          field(constantArgument(call, i)));
    }
    g.CreateStore(call.getArgOperand(0), field(offsetof(WarpEvent, header)));
    g.CreateStore(g.firstThread, field(offsetof(WarpEvent, firstThread)));
    g.CreateStore(g.mask, field(offsetof(WarpEvent, lanes)));
    g.CreateCall(FunctionType::get(g.getVoidTy(), {g.getPtrTy()}, false),
                 g.contextField(g.getPtrTy(), offsetof(BlockContext, observe)), {g.context()});
  };
  if (headerOf(call).kind == EventKind::Use) {
    Value* undefined = g.packBits(g.CreateIsNotNull(g.vectorOf(operands[2])));
    g.when(g.CreateIsNotNull(g.CreateAnd(undefined, g.mask)), send);
  } else {
    send();
  }
  return {};
}

}  // namespace heddle::codegen
