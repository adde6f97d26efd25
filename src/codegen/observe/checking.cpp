// Adds the events of device::Watch::Checking to one function.
//
// Loads and stores are replaced by their events. The observer has to look at every lane's address
// anyway, so it moves the bytes too, and a bad access never reaches memory.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>

#include "codegen/observe/idioms.h"
#include "codegen/observe/shadows.h"

namespace heddle::codegen {
namespace {

using device::Purpose;
using device::WarpEvent;

// Unoptimised PTX keeps its constants in registers, which hides the masks and shifts of packing.
void foldConstants(ArrayRef<Instruction*> order) {
  for (Instruction* each : order) {
    if (any_of(each->operand_values(), IsaPred<UndefValue>)) continue;
    if (Constant* folded = ConstantFoldInstruction(each, each->getDataLayout());
        folded != nullptr && !isa<UndefValue>(folded)) {
      each->replaceAllUsesWith(folded);
    }
  }
}

// Some instructions are lowered to accesses of the device's own state.
bool accessesProgramMemory(const ptx::Instruction& instruction) {
  return instruction.opcode != ptx::Opcode::Bar && instruction.opcode != ptx::Opcode::Barrier;
}

class CheckingEvents : IRBuilder<> {
 public:
  CheckingEvents(Function& function, ArrayRef<ptx::Site> sites, bool isKernel)
      : IRBuilder(function.getContext()),
        sites_(sites),
        isKernel_(isKernel),
        shadows_(function, sites),
        loadFlags_(findWaitingLoads(function)) {}

  void run(ArrayRef<Instruction*> order) {
    for (Instruction* each : order) {
      SetInsertPoint(each);
      if (primitiveOf(each) != Primitive::None) {
        visitPrimitive(*cast<CallInst>(each));
      } else if (isa<ReturnInst>(each)) {
        if (isKernel_) createEvent(*this, {.kind = EventKind::Exit});
      } else if (each->isTerminator() && each->getNumSuccessors() > 1) {
        use(each->getOperand(0), Purpose::Branch);
      } else {
        shadows_.visit(*each);
      }
    }
    for (Instruction* each : replaced_) each->eraseFromParent();
    shadows_.finish();
  }

 private:
  void visitPrimitive(CallInst& call) {
    const Primitive primitive = primitiveOf(&call);
    if (Access::is(&call)) return visitAccess(call);
    if (isCollective(primitive)) return visitCollective(call);
    switch (primitive) {
      case Primitive::RequireAligned: alignments_[call.getArgOperand(0)] = &call; return;
      case Primitive::Exit: return createEvent(*this, {.kind = EventKind::Exit});
      case Primitive::Fence: return createEvent(*this, {.kind = EventKind::Fence});
      case Primitive::Barrier: return visitBarrier(call);
      case Primitive::Service: return visitService(call);
      default: return shadows_.visit(call);
    }
  }

  void use(Value* value, Purpose purpose) { useShadow(shadows_.of(value), purpose); }

  void useShadow(Value* shadow, Purpose purpose) {
    if (isAlwaysDefined(shadow)) return;
    createEvent(*this, {.kind = EventKind::Use, .bytes = std::uint8_t(purpose)},
                {.shadows = shadow});
  }

  void moveAfter(CallInst& call) {
    SetInsertPoint(call.getParent(), std::next(call.getIterator()));
  }

  // The observer tests the alignment in place of the code.
  std::uint8_t takeAlignment(Value* address) {
    using namespace PatternMatch;
    Value* tested = address;
    if (!alignments_.contains(address) && !match(address, m_Add(m_Value(tested), m_Zero())))
      return 0;
    CallInst* test = alignments_.lookup(tested);
    if (test == nullptr) return 0;
    alignments_.erase(tested);
    replaced_.push_back(test);
    return std::uint8_t(Log2_64(constantArgument(*test, 1)));
  }

  void visitAccess(CallInst& call) {
    if (!accessesProgramMemory(*sites_[siteOf(call.getDebugLoc())].instruction)) return;
    Access access = Access::of(call);
    use(access.base, Purpose::Address);
    Type* type = accessedType(call);
    const bool isAtomic = primitiveOf(&call) == Primitive::Atomic;
    const EventHeader header = {
        .kind = kindOfAccess(call),
        .space = access.space == ptx::Space::Local ? ptx::Space::Generic : access.space,
        .bytes = std::uint8_t(type->getScalarSizeInBits() / 8),
        .flags = std::uint8_t(
            (access.ordered ? EventHeader::Ordered : 0) | loadFlags_.lookup(&call) |
            (isAtomic && !call.use_empty() ? EventHeader::Polls : 0) |
            (isAtomic && access.op == AtomicOp::Exchange ? EventHeader::Exchanges : 0)),
        .alignmentLog2 = takeAlignment(access.base)};
    EventFields fields = {.addresses = access.base};
    if (access.space == ptx::Space::Local) {
      Value* offset =
          CreateAdd(access.base, createPrimitive(*this, Primitive::LocalBase, getInt32Ty()));
      fields.addresses =
          CreateAdd(CreateSExt(offset, getInt64Ty()),
                    createContextRead(*this, getInt64Ty(), offsetof(BlockContext, local)));
    }
    if (!access.values.empty()) {
      fields.shadows = shadows_.of(access.values.back());
      if (!isAtomic) fields.values = access.values[0];
    }
    createEvent(*this, header, fields);

    if (isAtomic) {
      Value* address = createReply(*this, getInt64Ty(), offsetof(WarpEvent, addresses));
      call.setArgOperand(Access::kBaseOperand, CreateTrunc(address, access.base->getType()));
      return;
    }
    if (access.values.empty()) {
      Value* value = createReply(*this, type, offsetof(WarpEvent, values));
      shadows_.set(value, createReply(*this, getInt32Ty(), offsetof(WarpEvent, shadows)));
      call.replaceAllUsesWith(value);
    } else {
      latestStores_.emplace_back(&call, fields.shadows);
    }
    replaced_.push_back(&call);
  }

  void visitCollective(CallInst& call) {
    const bool shuffles = primitiveOf(&call) == Primitive::Shuffle;
    const auto flags = std::uint8_t(shuffles ? EventHeader::Shuffles : 0);
    createEvent(*this, {.kind = EventKind::WarpArrive, .bytes = 4, .flags = flags},
                {.addresses = call.getArgOperand(0),
                 .values = shuffles ? call.getArgOperand(2) : nullptr,
                 .shadows = shuffles ? shadows_.of(call.getArgOperand(1)) : nullptr});
    if (!shuffles) shadows_.visit(call);
    moveAfter(call);
    createEvent(*this, {.kind = EventKind::WarpLeave, .flags = flags});
    if (shuffles)
      shadows_.set(&call, createReply(*this, getInt32Ty(), offsetof(WarpEvent, shadows)));
  }

  void visitBarrier(CallInst& call) {
    const bool waits = constantArgument(call, 2) != 0;
    createEvent(*this,
                {.kind = EventKind::BarrierArrive,
                 .bytes = 4,
                 .flags = std::uint8_t(waits ? EventHeader::Waits : 0)},
                {.addresses = call.getArgOperand(0), .values = call.getArgOperand(1)});
    moveAfter(call);
    if (waits) {
      createEvent(*this, {.kind = EventKind::BarrierLeave}, {.addresses = call.getArgOperand(0)});
    }
  }

  void visitService(CallInst& call) {
    Value* argument = call.getArgOperand(1);
    switch (Service(constantArgument(call, 0))) {
      case Service::Malloc:
        moveAfter(call);
        return createEvent(*this, {.kind = EventKind::Malloc, .bytes = 8},
                           {.addresses = &call, .values = argument});
      case Service::Free:
        createEvent(*this, {.kind = EventKind::Free}, {.addresses = argument});
        return call.setArgOperand(1,
                                  createReply(*this, getInt64Ty(), offsetof(WarpEvent, addresses)));
      case Service::Printf: return usePrinted(call);
      default: return shadows_.visit(call);
    }
  }

  // printf's arguments are stored in a buffer, on the line of the call.
  void usePrinted(const CallInst& call) {
    const auto lineOf = [&](const CallInst& each) {
      return sites_[siteOf(each.getDebugLoc())].line;
    };
    for (const auto& [store, shadow] : reverse(latestStores_)) {
      if (store->getParent() != call.getParent() || lineOf(*store) != lineOf(call)) break;
      useShadow(shadow, Purpose::Output);
    }
  }

  ArrayRef<ptx::Site> sites_;
  bool isKernel_;
  Shadows shadows_;
  DenseMap<const Value*, std::uint8_t> loadFlags_;
  DenseMap<Value*, CallInst*> alignments_;
  SmallVector<std::pair<const CallInst*, Value*>> latestStores_;
  SmallVector<Instruction*> replaced_;
};

}  // namespace

void addCheckingEvents(Function& function, ArrayRef<ptx::Site> sites, bool isKernel) {
  SmallVector<Instruction*> order;
  for (BasicBlock* block : ReversePostOrderTraversal(&function))
    append_range(order, make_pointer_range(*block));
  foldConstants(order);
  if (isKernel) addBypassEvents(function);
  CheckingEvents(function, sites, isKernel).run(order);
}

}  // namespace heddle::codegen
