// Two racy-looking loads are the accepted way to write what they do:
//
//   while (*(volatile int*)flag == 0) {}               waits for another thread
//   old = *p; do { ... atomicCAS(p, old, ...) } ...    only guesses; the swap checks the guess
//
// And a thread that never comes to a barrier is at fault only if it goes past it. One that returns
// early is not waited for.
#include "codegen/observe/idioms.h"

#include <llvm/Analysis/PostDominators.h>

namespace heddle::codegen {
namespace {

constexpr size_t kLongestSearch = 64;

// The uses of a value, and of what is computed from it close by.
SmallVector<const Use*> usesDownstream(const Value& source) {
  SmallVector<const Use*> uses;
  SmallSetVector<const Value*, 16> reached;
  reached.insert(&source);
  for (size_t i = 0; i < std::min(reached.size(), kLongestSearch); ++i) {
    for (const Use& use : reached[i]->uses()) {
      uses.push_back(&use);
      if (!Access::is(use.getUser())) reached.insert(use.getUser());
    }
  }
  return uses;
}

SmallVector<const User*> branchesOn(const Value& source) {
  SmallVector<const User*> branches;
  for (const Use* use : usesDownstream(source)) {
    if (cast<Instruction>(use->getUser())->isTerminator()) branches.push_back(use->getUser());
  }
  return branches;
}

bool seedsSwap(const Value& load) {
  return any_of(usesDownstream(load), [](const Use* use) {
    return primitiveOf(use->getUser()) == Primitive::Atomic &&
           Access::of(*cast<CallInst>(use->getUser())).op == AtomicOp::CompareExchange &&
           use->getOperandNo() == Access::kFirstValueOperand;
  });
}

// Whether some path round the loop leaves a variable as it is.
bool mayKeepItsValue(const PHINode& variable) {
  SmallSetVector<const Value*, 8> sources;
  sources.insert_range(variable.incoming_values());
  for (size_t i = 0; i < std::min(sources.size(), kLongestSearch); ++i) {
    if (const auto* phi = dyn_cast<PHINode>(sources[i]); phi != nullptr && phi != &variable)
      sources.insert_range(phi->incoming_values());
  }
  return sources.contains(&variable);
}

bool mayRepeatOnNextTrip(const Value* address, const Loop& loop) {
  SmallSetVector<const Value*, 16> parts;
  parts.insert(address);
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto* part = dyn_cast<Instruction>(parts[i]);
    if (part == nullptr || !loop.contains(part)) continue;
    const auto* phi = dyn_cast<PHINode>(part);
    if (parts.size() > kLongestSearch || (phi != nullptr && !mayKeepItsValue(*phi))) return false;
    if (phi == nullptr) parts.insert_range(part->operand_values());
  }
  return true;
}

bool writesMemory(const Instruction& each) {
  return primitiveOf(&each) == Primitive::Store || primitiveOf(&each) == Primitive::Atomic;
}

bool onlyLooks(const Loop& loop) {
  return loop.getHeader()->phis().empty() && none_of(loop.blocks(), [](const BasicBlock* block) {
           return any_of(*block, writesMemory);
         });
}

DenseSet<const BasicBlock*> findBlocksBeforeWrites(const Function& function) {
  DenseSet<const BasicBlock*> found;
  SmallVector<const BasicBlock*> work;
  for (const BasicBlock& block : function) {
    if (any_of(block, writesMemory)) work.push_back(&block);
  }
  while (!work.empty()) {
    const BasicBlock* block = work.pop_back_val();
    if (found.insert(block).second) append_range(work, predecessors(block));
  }
  return found;
}

}  // namespace

DenseMap<const Value*, std::uint8_t> findWaitingLoads(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  const auto loads = findPrimitives(function, Primitive::Load);
  const bool hasAtomics = !findPrimitives(function, Primitive::Atomic).empty();
  DenseMap<const Value*, std::uint8_t> flags;
  DenseSet<const User*> waitingBranches;
  for (const CallInst* load : loads) {
    const Access access = Access::of(*load);
    const Loop* loop = loops.getLoopFor(load->getParent());
    if (hasAtomics && seedsSwap(*load)) flags[load] |= EventHeader::Polls;
    if (loop == nullptr || !(access.ordered || onlyLooks(*loop)) ||
        !mayRepeatOnNextTrip(access.base, *loop)) {
      continue;
    }
    // Without `volatile` the wait is a race, but other threads must still get their turn.
    flags[load] |= EventHeader::Waits;
    if (access.ordered) waitingBranches.insert_range(branchesOn(*load));
  }
  // The first look often comes before the loop.
  for (const CallInst* load : loads) {
    if (Access::of(*load).ordered && any_of(branchesOn(*load), [&](const User* branch) {
          return waitingBranches.contains(branch) &&
                 (flags.lookup(load) != 0 ||
                  loops.getLoopFor(load->getParent()) !=
                      loops.getLoopFor(cast<Instruction>(branch)->getParent()));
        })) {
      flags[load] |= EventHeader::Polls;
    }
  }
  return flags;
}

void addBypassEvents(Function& kernel) {
  const auto barriers = findPrimitives(kernel, Primitive::Barrier);
  if (barriers.empty()) return;
  const DominatorTree dominators(kernel);
  const PostDominatorTree after(kernel);
  const LoopInfo loops(dominators);
  const DenseSet<const BasicBlock*> beforeWrites = findBlocksBeforeWrites(kernel);
  for (const CallInst* barrier : barriers) {
    const BasicBlock* home = barrier->getParent();
    const Loop* loop = loops.getLoopFor(home);
    for (const auto* node = after.getNode(home); node && beforeWrites.contains(node->getBlock());
         node = node->getIDom()) {
      BasicBlock* block = node->getBlock();
      if (loop != nullptr ? loop->getOutermostLoop()->contains(block)
                          : dominators.dominates(home, block)) {
        continue;
      }
      IRBuilder<> builder(block, block->getFirstInsertionPt());
      builder.SetCurrentDebugLocation(barrier->getDebugLoc());
      createEvent(builder, {.kind = EventKind::BarrierBypass});
      break;
    }
  }
}

}  // namespace heddle::codegen
