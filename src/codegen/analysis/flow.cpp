#include "codegen/analysis/flow.h"

#include <llvm/ADT/PostOrderIterator.h>

#include <queue>

#include "codegen/primitives.h"

namespace heddle::codegen {
namespace {

// A topological sort in which a block that is ready waits in the queue of its loop.
class Sorter {
 public:
  Sorter(Function& function, Flow& flow) : flow_(flow) {
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
      const int rank = int(ranks_.size());
      ranks_[block] = rank;
    }
    for (const auto& [block, rank] : ranks_) {
      for (BasicBlock* next : successors(block)) {
        if (ranks_.lookup(next) > rank) {
          ++unplacedPredecessors_[next];
        } else if (!flow.dominators.dominates(next, block)) {
          flow.reducible = false;
        }
      }
    }
    placeFrom(&function.getEntryBlock(), nullptr);
  }

 private:
  void placeFrom(BasicBlock* header, const Loop* loop) {
    place(header);
    while (!ready_[loop].empty()) {
      BasicBlock* block = std::get<BasicBlock*>(ready_[loop].top());
      ready_[loop].pop();
      flow_.loops.isLoopHeader(block) ? placeFrom(block, flow_.loops.getLoopFor(block))
                                      : place(block);
    }
  }

  void place(BasicBlock* block) {
    flow_.blocks.push_back(block);
    for (BasicBlock* next : successors(block)) {
      if (ranks_[next] <= ranks_[block] || --unplacedPredecessors_[next] != 0) continue;
      const Loop* loop = flow_.loops.getLoopFor(next);
      if (flow_.loops.isLoopHeader(next)) loop = loop->getParentLoop();
      ready_[loop].emplace(flow_.dominators.getNode(next)->getLevel(), -ranks_[next], next);
    }
  }

  Flow& flow_;
  DenseMap<BasicBlock*, int> ranks_;
  DenseMap<BasicBlock*, unsigned> unplacedPredecessors_;
  // Deepest in the dominator tree first.
  DenseMap<const Loop*, std::priority_queue<std::tuple<unsigned, int, BasicBlock*>>> ready_;
};

}  // namespace

BlockSet BlockSet::with(unsigned place) const {
  BlockSet result = *this;
  if (!contains(place)) result.places_.insert(lower_bound(result.places_, place), place);
  return result;
}

bool BlockSet::addRestOf(const BlockSet& other) {
  SmallVector<unsigned, 4> merged;
  std::set_union(begin(), end(), other.begin() + 1, other.end(), std::back_inserter(merged));
  places_.swap(merged);
  return places_.size() != merged.size();
}

Flow::Flow(Function& function) : dominators(function), loops(dominators) {
  const Sorter sorter(function, *this);
  // The return comes last, even in a kernel that never reaches it.
  for (BasicBlock& block : function) {
    if (!isa<ReturnInst>(block.getTerminator())) continue;
    erase(blocks, &block);
    blocks.push_back(&block);
  }
  for (auto [place, block] : enumerate(blocks)) places_[block] = place;
}

SmallVector<BlockSet, 2> Flow::outcomes(const BasicBlock& block, const BlockSet& waiting,
                                        bool diverges) const {
  if (endsInBarrier(block)) return {waiting.with(end())};
  SmallVector<BlockSet, 2> sets;
  for (const BasicBlock* next : successors(&block)) {
    if (diverges && !sets.empty()) {
      sets[0] = sets[0].with(placeOf(next));
    } else {
      sets.push_back(waiting.with(placeOf(next)));
    }
  }
  return sets;
}

bool endsInBarrier(const BasicBlock& block) {
  const Instruction* last = block.getTerminator()->getPrevNode();
  return last != nullptr && primitiveOf(last) == Primitive::Barrier;
}

bool hasBarrier(ArrayRef<BasicBlock*> blocks) {
  return any_of(blocks, [](const BasicBlock* block) { return endsInBarrier(*block); });
}

}  // namespace heddle::codegen
