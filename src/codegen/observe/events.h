// Events in scalar IR, and the passes that add them. See device/warp_event.h.
//
// The passes run straight after lifting, so events describe the PTX and not what LLVM makes of it.
// The lifter gives each instruction its site, plus one, as the line of its debug location.
#pragma once

#include "codegen/primitives.h"
#include "device/warp_event.h"
#include "ptx/layout.h"

namespace heddle::codegen {

using device::EventHeader;
using device::EventKind;

// Each is optional. Integers are widened to fit their array, and `values` keep their size.
struct EventFields {
  Value* addresses = nullptr;
  Value* values = nullptr;
  Value* shadows = nullptr;
  Value* taken = nullptr;
};

// The site is that of the builder's debug location.
void createEvent(IRBuilderBase& builder, EventHeader header, const EventFields& fields = {});
// Reads an array of the event just before it.
Value* createReply(IRBuilderBase& builder, Type* type, size_t offset);
EventHeader headerOf(const CallInst& event);

std::uint32_t siteOf(const DebugLoc& location);
DISubprogram& createSiteScope(LLVMContext& context);
DebugLoc locationOf(DISubprogram& scope, std::uint32_t site);
EventKind kindOfAccess(const CallInst& access);

void addCountingEvents(Function& function);
void addCheckingEvents(Function& function, ArrayRef<ptx::Site> sites, bool isKernel);

}  // namespace heddle::codegen
