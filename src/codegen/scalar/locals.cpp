// Lays out local memory. If no local address is ever made generic, the words of a group's threads
// are interleaved, as on a GPU, so that `array[i]` with the same i in all lanes is one vector.
// Otherwise each thread has a frame of its own, at an address that any access can use.
#include "codegen/primitives.h"
#include "codegen/scalar/passes.h"

namespace heddle::codegen {
namespace {

class LocalPlacer {
 public:
  LocalPlacer(Function& function, const LocalLayout& layout)
      : function_(function), layout_(layout) {}

  void run() {
    const auto bases = findPrimitives(function_, Primitive::LocalBase);
    for (CallInst* base : bases) {
      IRBuilder<> builder(base);
      base->replaceAllUsesWith(frameStart(builder, slot(builder)));
      base->eraseFromParent();
    }
    const bool interleaves = layout_.mayInterleave && bases.empty() && layout_.width > 1;
    const auto bytesOf = [](const CallInst* call) {
      return accessedType(*call)->getScalarSizeInBits() / 8;
    };
    const auto isLong = [&](const CallInst* call) { return bytesOf(call) == 8; };
    const auto accesses = localAccesses();
    const bool oneSize = !accesses.empty() && all_equal(map_range(accesses, bytesOf));
    const unsigned wordBytes = oneSize ? bytesOf(accesses[0]) : 4;
    if (interleaves && wordBytes == 4) {
      for (CallInst* call : localAccesses()) {
        if (isLong(call)) splitInWords(*call);
      }
    }
    for (CallInst* call : localAccesses()) {
      IRBuilder<> builder(call);
      Value* address = Access::of(*call).base;
      const bool wholeWord = accessedType(*call)->getScalarSizeInBits() == 8 * wordBytes;
      address = interleaves ? interleave(builder, address, wordBytes, wholeWord)
                            : builder.CreateAdd(frameStart(builder, slot(builder)), address);
      call->setArgOperand(Access::kBaseOperand, address);
    }
  }

 private:
  SmallVector<CallInst*> localAccesses() {
    SmallVector<CallInst*> calls;
    for (Instruction& each : instructions(function_)) {
      auto* call = dyn_cast<CallInst>(&each);
      if (Access::is(&each) && Access::of(*call).space == ptx::Space::Local) calls.push_back(call);
    }
    return calls;
  }

  // Which of the frames in use is this thread's.
  Value* slot(IRBuilderBase& builder) const {
    Value* thread = createPrimitive(builder, Primitive::Thread, builder.getInt32Ty());
    return layout_.allThreadsLive ? thread : builder.CreateAnd(thread, layout_.width - 1);
  }

  Value* frameStart(IRBuilderBase& builder, Value* frame) const {
    return builder.CreateMul(frame,
                             layout_.frameBytes != 0
                                 ? builder.getInt32(layout_.frameBytes)
                                 : createContextRead(builder, builder.getInt32Ty(),
                                                     offsetof(BlockContext, threadLocalBytes)));
  }

  Value* interleave(IRBuilderBase& builder, Value* address, unsigned wordBytes,
                    bool wholeWord) const {
    Value* thread = slot(builder);
    Value* lane = builder.CreateAnd(thread, layout_.width - 1);
    Value* start = builder.CreateMul(lane, builder.getInt32(wordBytes));
    if (layout_.allThreadsLive) {
      start =
          builder.CreateAdd(start, frameStart(builder, builder.CreateAnd(thread, -layout_.width)));
    }
    if (!wholeWord) {
      start = builder.CreateAdd(start, builder.CreateAnd(address, wordBytes - 1));
      address = builder.CreateAnd(address, -wordBytes);
    }
    return builder.CreateAdd(start, builder.CreateMul(address, builder.getInt32(layout_.width)));
  }

  static void splitInWords(CallInst& call) {
    IRBuilder<> builder(&call);
    const Access whole = Access::of(call);
    Value* loaded = builder.getInt64(0);
    for (const unsigned half : {0, 1}) {
      Access word = whole;
      word.base = builder.CreateAdd(whole.base, builder.getInt32(4 * half));
      if (whole.values.empty()) {
        Value* value = word.create(builder, Primitive::Load, builder.getInt32Ty());
        loaded = builder.CreateOr(
            builder.CreateShl(builder.CreateZExt(value, call.getType()), 32 * half), loaded);
      } else {
        word.values = {builder.CreateTrunc(builder.CreateLShr(whole.values[0], 32 * half),
                                           builder.getInt32Ty())};
        word.create(builder, Primitive::Store, builder.getVoidTy());
      }
    }
    if (whole.values.empty()) call.replaceAllUsesWith(loaded);
    call.eraseFromParent();
  }

  Function& function_;
  const LocalLayout& layout_;
};

}  // namespace

void placeLocals(Function& function, const LocalLayout& layout) {
  LocalPlacer(function, layout).run();
}

}  // namespace heddle::codegen
