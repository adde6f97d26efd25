// What threads learn of other blocks and warps, through fences and atomics.
//
// A vector clock would need an entry for every block, and be copied at every atomic. Here a fence
// makes one small node, "this warp has come this far, and knew those nodes", and an atomic passes a
// node on. A thread searches its nodes only when an access needs the answer, newest first.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "check/page.h"

namespace heddle::check {

using Node = std::uint32_t;  // 0 for no knowledge.

struct BlockId {
  std::uint64_t operation = 0;
  std::uint64_t block = 0;
  auto operator<=>(const BlockId&) const = default;
};

class Knowledge {
 public:
  // In place of a warp's number. A fact with the first covers only reads, before its `barrier`.
  static constexpr unsigned kReadsOfBlock = 32;
  static constexpr unsigned kWholeBlock = 33;

  struct Fact {
    BlockId block;
    unsigned warp = 0;
    Time time = 0;  // The warp's accesses before this, or the latest such time among the parents.
    Time barrier = 0;  // The whole block's before this. 0 in a node that only joins its parents.
    std::array<Node, 2> parents{};
  };

  // What the writes to one address have published.
  struct Published {
    Node toDevice = 0;
    Node toBlock = 0;
    BlockId block;
  };

  Node add(const Fact& fact);
  Node join(Node a, Node b);
  [[nodiscard]] const Fact& operator[](Node node) const { return facts_[node]; }
  // No launch may be running.
  void forgetIfLarge();

  std::unordered_map<Address, Published> published;

 private:
  std::vector<Fact> facts_{1};
};

// A search of all that one node stands for, which keeps what it has found.
class Search {
 public:
  struct Access {
    BlockId block;
    unsigned warp;
    Time time;
    bool isRead;
  };

  [[nodiscard]] Node root() const { return root_; }
  // `root` stands for all that the last one did.
  void restart(Node root);
  void clear();
  // Whether an access is known to be over. With `quickly`, it may give up and say no.
  bool covers(const Knowledge& knowledge, const Access& access, bool quickly);

 private:
  Node root_ = 0;
  std::set<Node> unread_;
  std::map<std::pair<BlockId, unsigned>, Time> reached_;
};

}  // namespace heddle::check
