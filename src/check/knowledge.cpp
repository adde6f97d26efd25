#include "check/knowledge.h"

#include <algorithm>
#include <utility>

namespace heddle::check {

Node Knowledge::add(const Fact& fact) {
  facts_.push_back(fact);
  return facts_.size() - 1;
}

Node Knowledge::join(Node a, Node b) {
  const auto [older, newer] = std::minmax(a, b);
  if (older == 0 || older == newer || std::ranges::count(facts_[newer].parents, older) != 0)
    return newer;
  // Taking the latest time of all keeps the nodes in order of time.
  return add({.time = facts_.back().time, .parents = {a, b}});
}

void Knowledge::forgetIfLarge() {
  constexpr std::size_t kMostKeptFacts = 1 << 16;
  if (facts_.size() + published.size() < kMostKeptFacts) return;
  facts_.resize(1);
  published.clear();
}

void Search::restart(Node root) {
  if (root == std::exchange(root_, root)) return;
  unread_ = {root};
}

void Search::clear() {
  root_ = 0;
  unread_.clear();
  reached_.clear();
}

bool Search::covers(const Knowledge& knowledge, const Access& access, bool quickly) {
  if (root_ == 0) return false;
  const auto hasReached = [&](unsigned part) {
    const auto found = reached_.find({access.block, part});
    return found != reached_.end() && access.time < found->second;
  };
  const auto isCovered = [&] {
    return hasReached(Knowledge::kWholeBlock) || hasReached(access.warp) ||
           (access.isRead && hasReached(Knowledge::kReadsOfBlock));
  };
  if (isCovered()) return true;
  constexpr unsigned kQuickSteps = 8;
  for (unsigned step = 0; !unread_.empty() && (!quickly || step < kQuickSteps); ++step) {
    const Knowledge::Fact& fact = knowledge[*unread_.rbegin()];
    if (fact.time <= access.time) return false;
    unread_.erase(std::prev(unread_.end()));
    for (const Node parent : fact.parents) {
      if (parent != 0) unread_.insert(parent);
    }
    if (fact.barrier == 0) continue;
    const auto reach = [&](unsigned part, Time until) {
      Time& reached = reached_[{fact.block, part}];
      reached = std::max(reached, until);
    };
    if (fact.warp == Knowledge::kReadsOfBlock) {
      reach(fact.warp, fact.barrier);
    } else {
      reach(fact.warp, fact.time);
      reach(Knowledge::kWholeBlock, fact.barrier);
    }
    if (fact.block == access.block && isCovered()) return true;
  }
  return false;
}

}  // namespace heddle::check
