// An event is heddle.observe(header, offset, value, offset, value...), with the offsets of its
// fields in a WarpEvent.
#include "codegen/observe/events.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace heddle::codegen {

using device::WarpEvent;

void createEvent(IRBuilderBase& builder, EventHeader header, const EventFields& fields) {
  header.site = siteOf(builder.getCurrentDebugLocation());
  SmallVector<Value*> arguments = {builder.getInt64(bit_cast<std::uint64_t>(header))};
  const auto add = [&](size_t offset, Value* value, Type* type = nullptr) {
    if (value == nullptr) return;
    arguments.push_back(builder.getInt32(offset));
    arguments.push_back(type != nullptr ? builder.CreateZExt(value, type) : value);
  };
  add(offsetof(WarpEvent, addresses), fields.addresses, builder.getInt64Ty());
  add(offsetof(WarpEvent, values), fields.values);
  add(offsetof(WarpEvent, shadows), fields.shadows);
  add(offsetof(WarpEvent, taken), fields.taken);
  createPrimitive(builder, Primitive::Observe, builder.getVoidTy(), arguments);
}

Value* createReply(IRBuilderBase& builder, Type* type, size_t offset) {
  return createPrimitive(builder, Primitive::Observe, type, {builder.getInt32(offset)});
}

EventHeader headerOf(const CallInst& event) {
  return bit_cast<EventHeader>(constantArgument(event, 0));
}

std::uint32_t siteOf(const DebugLoc& location) {
  return location && location.getLine() != 0 ? location.getLine() - 1 : 0;
}

DISubprogram& createSiteScope(LLVMContext& context) {
  return *DISubprogram::getDistinct(context, nullptr, "sites", "", nullptr, 0, nullptr, 0, nullptr,
                                    0, 0, DINode::FlagZero, DISubprogram::SPFlagDefinition,
                                    nullptr);
}

DebugLoc locationOf(DISubprogram& scope, std::uint32_t site) {
  return DILocation::get(scope.getContext(), site + 1, 0, &scope);
}

EventKind kindOfAccess(const CallInst& access) {
  if (primitiveOf(&access) == Primitive::Load) return EventKind::Load;
  return primitiveOf(&access) == Primitive::Store ? EventKind::Store : EventKind::Atomic;
}

}  // namespace heddle::codegen
