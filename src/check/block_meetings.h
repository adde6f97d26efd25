// Follows one running block's barriers and warp functions: who meets, and who fails to.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "check/block_memory.h"

namespace heddle::check {

class BlockMeetings {
 public:
  BlockMeetings(State& state, const LaunchFacts& launch, BlockOrder& order);

  void beginBlock(std::uint64_t block);
  void arriveAtBarrier(const WarpEvent& event);
  void leaveBarrier(const WarpEvent& event);
  void bypassBarrier(const WarpEvent& event);
  void arriveInWarp(const WarpEvent& event);
  void leaveInWarp(WarpEvent& event);
  void exit(const WarpEvent& event);
  // A thread at each of the barriers that threads wait at.
  [[nodiscard]] std::vector<Actor> waiting() const;

 private:
  struct Lane {
    LaneMask members = 0;
    std::uint32_t site = 0;
    std::uint32_t source = 0;
    std::uint32_t shadow = 0;
  };
  struct Warp {
    LaneMask alive = 0;
    LaneMask atBarrier = 0;
    LaneMask atNamedBarrier = 0;
    std::uint32_t namedBarrierSite = 0;
    LaneMask arrived = 0;
    LaneMask shuffling = 0;
    std::array<Lane, kLanes> lanes;
    std::array<std::uint32_t, kLanes> results{};
  };

  [[nodiscard]] Actor actorAt(std::uint32_t site, unsigned thread) const;
  void openBarrier();
  void meet(unsigned number, unsigned lane);
  std::uint32_t shadowOfAbsentLane(const Actor& actor, unsigned source);
  void reportMask(const Actor& actor, LaneMask members, LaneMask absent);

  State& state_;
  const LaunchFacts& launch_;
  BlockOrder& order_;
  std::uint64_t block_ = 0;
  std::vector<Warp> warps_;
  // For each barrier's site, the first thread that waits there, or that has gone past it.
  std::vector<std::pair<std::uint32_t, unsigned>> arrivals_;
  std::map<std::uint32_t, unsigned> bypasses_;
};

}  // namespace heddle::check
