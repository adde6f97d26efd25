#include "check/block_order.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace heddle::check {

using namespace record;

BlockOrder::BlockOrder(Timeline& timeline, Knowledge& knowledge, const Operation& launch,
                       unsigned warps)
    : Order(timeline, launch), knowledge_(knowledge), warps_(warps) {}

void BlockOrder::beginBlock(std::uint64_t block) {
  id_ = {operation_.number, block};
  blockStart_ = turnStart_ = barrier_ = timeline_.now();
  learnt_.clear();
  namedBarriers_ = {};
  for (Warp& warp : warps_) {
    warp.learnt.clear();
    warp.lastAcquired = warp.blockFence = warp.deviceFence = 0;
  }
}

// If nothing else has run meanwhile, the last turn simply goes on.
void BlockOrder::resumeBlock() {
  turnStart_ = std::max(operation_.turns.back().start, timeline_.runStart());
}

QuickOrder BlockOrder::lookFrom(unsigned warp, bool inShared) {
  inShared_ = inShared;
  const Warp& own = warps_[warp];
  const bool isPlain = own.learnt.root() == 0 &&
                       own.partlySynchronized <= std::max(barrier_, own.synchronized) &&
                       (inShared || (learnt_.root() == 0 && turnStart_ == blockStart_));
  const Time launch = inShared ? blockStart_ : timeline_.runStart();
  return {.horizon = at(inShared ? barrier_ : operation_.horizon),
          .turn = at(inShared ? blockStart_ : turnStart_),
          .barrier = at(barrier_),
          .warpSync = at(own.synchronized),
          .launch = isPlain ? at(launch) : std::numeric_limits<Record>::max()};
}

Distance BlockOrder::distanceInBlock(Record earlier, unsigned thread) const {
  const Time time = timeOf(earlier);
  const unsigned other = threadOf(earlier);
  if (time < barrier_) return Distance::Ordered;
  if (other / kLanes != thread / kLanes) return Distance::OtherWarp;
  const Warp& warp = warps_[thread / kLanes];
  const bool isOrdered =
      (other == thread && (earlier & kSeveral) == 0) || time < warp.synchronized ||
      (time < warp.partlySynchronized && time < (*warp.laneTimes)[thread % kLanes][other % kLanes]);
  return isOrdered ? Distance::Ordered : Distance::OtherLane;
}

Distance BlockOrder::distanceTo(const Question& question) {
  const auto [earlier, isRead, thread, quickly] = question;
  const Time time = timeOf(earlier);
  BlockId block = id_;
  Distance distance = Distance::OtherBlock;
  if (!inShared_ && time < turnStart_) {
    if (time < operation_.horizon) return Distance::Ordered;
    const Operation* other =
        time >= timeline_.runStart() ? &operation_ : timeline_.operationAt(time);
    if (other == nullptr || other->precedes(operation_)) return Distance::Ordered;
    if (other != &operation_) distance = Distance::OtherOperation;
    const bool knowsOthers = learnt_.root() != 0 || warps_[thread / kLanes].learnt.root() != 0;
    if (!knowsOthers && (other != &operation_ || time < blockStart_)) return distance;
    const auto number = other->blockAt(time);
    if (!number) return distance;
    block = {other->number, *number};
  }
  if (block == id_) distance = distanceInBlock(earlier, thread);
  const Search::Access access = {block, threadOf(earlier) / kLanes, time, isRead};
  const bool isOrdered = distance == Distance::Ordered ||
                         learnt_.covers(knowledge_, access, quickly) ||
                         warps_[thread / kLanes].learnt.covers(knowledge_, access, quickly);
  return isOrdered ? Distance::Ordered : distance;
}

// Programs often fence in every thread, pass a barrier, and then let one thread raise the flag.
void BlockOrder::synchronizeBlock() {
  barrier_ = timeline_.tick();
  Node learnt = learnt_.root();
  Node fenced = 0;
  Node last = 0;
  for (Warp& warp : warps_) {
    if (warp.learnt.root() != 0) learnt = knowledge_.join(learnt, warp.learnt.root());
    warp.learnt.clear();
    if (warp.deviceFence != std::exchange(last, warp.deviceFence))
      fenced = knowledge_.join(fenced, warp.deviceFence);
  }
  learnt_.restart(learnt);
  for (Warp& warp : warps_) warp.blockFence = warp.deviceFence = fenced;
}

void BlockOrder::synchronizeLanes(unsigned warp, LaneMask lanes, bool isWholeWarp) {
  Warp& own = warps_[warp];
  if (isWholeWarp) {
    own.synchronized = timeline_.tick();
    return;
  }
  own.partlySynchronized = timeline_.tick();
  if (!own.laneTimes) own.laneTimes = std::make_unique<LaneTimes>();
  std::array<Time, kLanes> known{};
  forEachLane(lanes, [&](unsigned lane) {
    std::ranges::transform(known, (*own.laneTimes)[lane], known.begin(), std::ranges::max);
  });
  forEachLane(lanes, [&](unsigned lane) { known[lane] = own.partlySynchronized; });
  forEachLane(lanes, [&](unsigned lane) { (*own.laneTimes)[lane] = known; });
}

Node BlockOrder::presentOf(unsigned warp) {
  return knowledge_.add({.block = id_,
                         .warp = warp,
                         .time = timeline_.tick(),
                         .barrier = barrier_,
                         .parents = {learnt_.root(), warps_[warp].learnt.root()}});
}

void BlockOrder::learn(unsigned warp, Node node) {
  Warp& own = warps_[warp];
  if (node == 0 || node == std::exchange(own.lastAcquired, node)) return;
  own.learnt.restart(knowledge_.join(own.learnt.root(), node));
}

void BlockOrder::arriveAtNamedBarrier(unsigned warp, unsigned barrier) {
  Node& arrived = namedBarriers_[barrier % namedBarriers_.size()];
  arrived = knowledge_.join(arrived, presentOf(warp));
}

void BlockOrder::leaveNamedBarrier(unsigned warp, unsigned barrier) {
  learn(warp, namedBarriers_[barrier % namedBarriers_.size()]);
}

void BlockOrder::fence(unsigned warp, bool blockScope) {
  Warp& own = warps_[warp];
  own.blockFence = presentOf(warp);
  if (!blockScope) own.deviceFence = own.blockFence;
}

void BlockOrder::release(unsigned warp, Address address, bool blockScope) {
  const Warp& own = warps_[warp];
  if (own.blockFence == 0) return;
  Knowledge::Published& published = knowledge_.published[address];
  if (!blockScope) published.toDevice = knowledge_.join(published.toDevice, own.deviceFence);
  if (id_ != std::exchange(published.block, id_)) published.toBlock = 0;
  published.toBlock = knowledge_.join(published.toBlock, own.blockFence);
}

// A load has its value by the time its thread passes a barrier. CUB's in-place algorithms count on
// that, and publish a block's progress with no fence.
void BlockOrder::releaseReads(unsigned warp, Address address) {
  if (barrier_ == blockStart_) return;
  const Node reads = knowledge_.add({.block = id_,
                                     .warp = Knowledge::kReadsOfBlock,
                                     .time = timeline_.tick(),
                                     .barrier = barrier_,
                                     .parents = {learnt_.root(), warps_[warp].learnt.root()}});
  Node& published = knowledge_.published[address].toDevice;
  published = knowledge_.join(published, reads);
}

void BlockOrder::acquire(unsigned warp, Address address, bool blockScope) {
  const auto found = knowledge_.published.find(address);
  if (found == knowledge_.published.end()) return;
  const Knowledge::Published published = found->second;
  if (published.block == id_) learn(warp, published.toBlock);
  if (!blockScope) learn(warp, published.toDevice);
}

}  // namespace heddle::check
