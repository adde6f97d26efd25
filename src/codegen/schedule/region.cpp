// Masks, only where lanes have really parted.
//
// Each block has a full copy, in which all lanes run and nothing is masked. A branch on which lanes
// may disagree tests for agreement first, and stays among the full copies if they do. Otherwise the
// lanes are left pending at the two targets, and masked copies run in Flow's order until all meet.
//
//     full:   A --all--> B --> D          masked:   B' --> C' --> (D, full again)
//             A --none-> C --> D                    each is skipped if no lane is pending there
//             A --some-> B'
//
// A masked copy belongs to the loop in which the lanes parted, and gives way to the enclosing
// loop's copy if lanes go round while others wait outside. So every emitted loop has one entry.
#include "codegen/schedule/region.h"

#include <map>
#include <set>

namespace heddle::codegen {
namespace {

constexpr int kFull = -2;
constexpr int kOutermost = -1;

// A copy of the block at `place`. A masked one's version is the place of its loop's header.
struct NodeId {
  unsigned place;
  int version;

  auto operator<=>(const NodeId&) const = default;
  [[nodiscard]] bool isFull() const { return version == kFull; }
};

struct Node {
  // Where other lanes may be pending. It has the end if some may have finished.
  BlockSet waiting;
  BasicBlock* check = nullptr;  // Skips the body if no lane is pending.
  BasicBlock* body = nullptr;
};

class RegionEmitter {
 public:
  RegionEmitter(Group& g, const Plan& plan, Values& values, const Region& region)
      : g_(g),
        plan_(plan),
        flow_(plan.flow),
        values_(values),
        region_(region),
        hasFullCopies_(g.job.allows(Optimisation::AllLanesOn) || g.width == 1) {}

  void run() {
    const unsigned start = flow_.placeOf(region_.start);
    const BlockSet whole = BlockSet().with(start);
    const BlockSet partial = whole.with(flow_.end());
    Value* isWhole = g_.getInt1(hasFullCopies_);
    if (hasFullCopies_ && g_.width > 1)
      isWhole = g_.CreateICmpEQ(region_.initialMask, g_.allLanes());
    if (isWhole != g_.getFalse()) reach(whole, kOutermost);
    if (isWhole != g_.getTrue()) reach(partial, kOutermost);
    findWaitingSets();

    values_.beginBlock();
    g_.mask = region_.initialMask;
    if (region_.from != nullptr) values_.copyPhis(region_.from, {{region_.start, g_.mask}});
    g_.CreateStore(g_.mask, pending(start));
    branch(
        isWhole, [&] { jump(whole, kOutermost, true); }, [&] { jump(partial, kOutermost, true); });
    while (!work_.empty()) emitNode(work_.extract(work_.begin()).value());
  }

 private:
  // The version for lanes that part inside `loop`. One with a barrier is no loop within a region.
  int versionOf(const Loop* loop) {
    if (loop == nullptr) return kOutermost;
    const auto [known, isNew] = versions_.try_emplace(loop, flow_.placeOf(loop->getHeader()));
    if (isNew && hasBarrier(loop->getBlocks())) {
      known->second = kOutermost;
    }
    return known->second;
  }

  int versionAt(unsigned place) { return versionOf(flow_.loops.getLoopFor(flow_.blocks[place])); }
  int versionAfter(NodeId id) { return id.isFull() ? versionAt(id.place) : id.version; }

  // The node that runs next when lanes are pending at `places`.
  NodeId resolve(const BlockSet& places, int version) {
    const unsigned place = places.first();
    if (places.end() - places.begin() == 1) return {place, kFull};
    while (version != kOutermost) {
      const Loop* loop = flow_.loops.getLoopFor(flow_.blocks[version]);
      if (loop->contains(flow_.blocks[place]) && int(place) != version) break;
      version = versionOf(loop->getParentLoop());
    }
    return {place, version};
  }

  // Whether all the lanes may turn out to be together again there.
  bool mayRefill(NodeId id) {
    return hasFullCopies_ && !id.isFull() && plan_.group.isJoin(id.place) &&
           versionAt(id.place) == id.version;
  }

  void reach(const BlockSet& places, int version) {
    if (places.first() == flow_.end()) return;
    const NodeId id = resolve(places, version);
    const auto [node, isNew] = nodes_.try_emplace(id);
    if (node->second.waiting.addRestOf(places) || isNew) work_.insert(id);
  }

  void findWaitingSets() {
    while (!work_.empty()) {
      const NodeId id = work_.extract(work_.begin()).value();
      const BasicBlock& block = *flow_.blocks[id.place];
      const BlockSet waiting = nodes_[id].waiting;
      auto outcomes = flow_.outcomes(block, waiting, plan_.group.diverges(block));
      if (!id.isFull()) {
        outcomes.push_back(waiting);
      } else if (plan_.group.diverges(block)) {
        outcomes.append(flow_.outcomes(block, waiting, false));
      }
      if (mayRefill(id)) outcomes.push_back(BlockSet().with(id.place));
      for (const BlockSet& outcome : outcomes) reach(outcome, versionAfter(id));
    }
  }

  AllocaInst* pending(unsigned place) {
    AllocaInst*& variable = pending_[place];
    if (variable == nullptr) variable = g_.newVariable(g_.allLanes()->getType());
    return variable;
  }

  Value* loadPending(unsigned place) {
    return g_.CreateLoad(g_.allLanes()->getType(), pending(place));
  }

  // Ends the current block. `isCertain` says that some lane is pending at the first of `places`.
  void jump(const BlockSet& places, int version, bool isCertain) {
    if (places.first() == flow_.end()) {
      g_.CreateBr(region_.done);
      return;
    }
    const NodeId id = resolve(places, version);
    Node& node = nodes_.at(id);
    for (const unsigned other : node.waiting) {
      if (places.contains(other) || other == flow_.end()) continue;
      g_.CreateStore(g_.noLanes(), pending(other));
      for (const PHINode& phi : flow_.blocks[other]->phis()) values_.forget(phi);
    }
    if (node.body == nullptr) {
      Function* function = g_.GetInsertBlock()->getParent();
      node.check = BasicBlock::Create(g_.getContext(), "check", function);
      node.body = BasicBlock::Create(
          g_.getContext(), (id.isFull() ? "full." : "masked.") + Twine(id.place), function);
      work_.insert(id);
    }
    g_.CreateBr(isCertain || id.isFull() ? node.body : node.check);
  }

  // Both sides end their blocks.
  void branch(Value* condition, function_ref<void()> first, function_ref<void()> second,
              bool isLikely = true) {
    if (auto* known = dyn_cast<ConstantInt>(condition)) return known->isOne() ? first() : second();
    BasicBlock* otherwise = g_.newBlock();
    BasicBlock* then = g_.newBlock();
    if (isLikely) {
      g_.branchLikely(condition, then, otherwise);
    } else {
      g_.CreateCondBr(condition, then, otherwise);
    }
    g_.SetInsertPoint(then);
    first();
    g_.SetInsertPoint(otherwise);
    second();
  }

  void emitNode(NodeId id) {
    const Node& node = nodes_.at(id);
    const BasicBlock& block = *flow_.blocks[id.place];
    g_.SetInsertPoint(node.check);
    if (id.isFull()) {
      g_.CreateBr(node.body);
    } else {
      branch(
          g_.CreateIsNotNull(loadPending(id.place)), [&] { g_.CreateBr(node.body); },
          [&] { jump(node.waiting, id.version, false); }, false);
    }
    g_.SetInsertPoint(node.body);
    g_.mask = id.isFull() ? g_.allLanes() : loadPending(id.place);
    const auto emitBlock = [&] {
      if (flow_.loops.isLoopHeader(&block)) forgetLastTrip(*flow_.loops.getLoopFor(&block));
      values_.emitBody(block);
      emitTerminator(id, block, node.waiting);
    };
    if (!mayRefill(id)) return emitBlock();
    branch(
        g_.CreateICmpEQ(g_.mask, g_.allLanes()),
        [&] { jump(BlockSet().with(id.place), id.version, true); }, emitBlock, false);
  }

  // A skipped block would otherwise seem to hand on its values from the trip before.
  void forgetLastTrip(const Loop& loop) {
    for (const BasicBlock* block : loop.blocks()) {
      const Loop* owner = flow_.loops.getLoopFor(block);
      for (const Instruction& value : *block) {
        const bool isCarried = isa<PHINode>(value) && block == owner->getHeader();
        if ((isCarried ? owner->getParentLoop() : owner) == &loop) values_.forget(value);
      }
    }
  }

  void takeEdges(NodeId id, const BlockSet& waiting,
                 ArrayRef<std::pair<const BasicBlock*, Value*>> targets, bool allHaveLanes) {
    SmallVector<Values::Edge, 2> edges;
    BlockSet places = waiting;
    for (const auto& [target, bits] : targets) {
      const unsigned place = flow_.placeOf(target);
      places = places.with(place);
      if (place == flow_.end()) continue;
      edges.push_back({target, bits, waiting.contains(place)});
      g_.CreateStore(waiting.contains(place) ? g_.CreateOr(loadPending(place), bits) : bits,
                     pending(place));
    }
    values_.copyPhis(flow_.blocks[id.place], edges);
    const bool runsNext = any_of(
        targets, [&](const auto& target) { return flow_.placeOf(target.first) == places.first(); });
    jump(places, versionAfter(id), allHaveLanes && runsNext);
  }

  void emitTerminator(NodeId id, const BasicBlock& block, const BlockSet& waiting) {
    if (endsInBarrier(block)) {
      region_.reachBarrier(block);
      return jump(waiting.with(flow_.end()), versionAfter(id), false);
    }
    const auto& terminator = *cast<BranchInst>(block.getTerminator());
    const auto takeAll = [&](unsigned successor) {
      return [&, successor] {
        takeEdges(id, waiting, {{terminator.getSuccessor(successor), g_.mask}}, true);
      };
    };
    if (terminator.isUnconditional()) return takeAll(0)();
    const Lanes condition = values_.read(terminator.getCondition());
    if (!plan_.group.diverges(block)) {
      // LLVM cannot see that this closes a loop if the way back leads through masked copies.
      const Loop* loop = flow_.loops.getLoopFor(&block);
      const auto stays = [&](unsigned successor) {
        return loop != nullptr && !loop->contains(terminator.getSuccessor(1 - successor));
      };
      if (stays(1)) return branch(g_.CreateNot(condition.parts[0]), takeAll(1), takeAll(0));
      return branch(condition.parts[0], takeAll(0), takeAll(1), stays(0));
    }
    const auto part = [&](Value* bits) {
      takeEdges(id, waiting,
                {{terminator.getSuccessor(0), bits},
                 {terminator.getSuccessor(1), g_.CreateXor(bits, g_.mask)}},
                id.isFull());
    };
    if (!id.isFull()) return part(g_.CreateAnd(g_.bitsOf(condition), g_.mask));

    const auto orFalse = [&](Value* test) { return test != nullptr ? test : g_.getFalse(); };
    const auto lookAtLanes = [&] {
      Value* bits = g_.bitsOf(condition);
      branch(
          g_.CreateICmpEQ(bits, g_.allLanes()), takeAll(0),
          [&] { branch(g_.CreateIsNull(bits), takeAll(1), [&] { part(bits); }); }, false);
    };
    branch(
        orFalse(condition.surelyAll), takeAll(0),
        [&] { branch(orFalse(condition.surelyNone), takeAll(1), lookAtLanes); }, false);
  }

  Group& g_;
  const Plan& plan_;
  const Flow& flow_;
  Values& values_;
  const Region& region_;
  const bool hasFullCopies_;
  std::map<NodeId, Node> nodes_;
  std::set<NodeId> work_;
  DenseMap<const Loop*, int> versions_;
  DenseMap<unsigned, AllocaInst*> pending_;
};

}  // namespace

SmallVector<const BasicBlock*> findRegionBlocks(const BasicBlock* start) {
  SetVector<const BasicBlock*, SmallVector<const BasicBlock*>> blocks;
  blocks.insert(start);
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (!endsInBarrier(*blocks[i])) blocks.insert_range(successors(blocks[i]));
  }
  return blocks.takeVector();
}

void emitRegion(Group& g, const Plan& plan, Values& values, const Region& region) {
  RegionEmitter(g, plan, values, region).run();
}

}  // namespace heddle::codegen
