// Makes and checks one running block's loads and stores, and checks its atomics.
#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "check/block_order.h"
#include "check/wording.h"

namespace heddle::check {

using device::WarpEvent;

// What a launch's blocks have in common.
struct LaunchFacts {
  std::shared_ptr<Operation> operation;
  device::LaunchView view;

  [[nodiscard]] const KernelFacts& kernel() const { return *operation->kernel; }
  [[nodiscard]] unsigned threads() const { return view.block[0] * view.block[1] * view.block[2]; }
};

class BlockMemory {
 public:
  BlockMemory(State& state, LaunchFacts& launch, BlockOrder& order)
      : state_(state), launch_(launch), order_(order) {}

  void beginBlock(const device::BlockView& block);
  void access(WarpEvent& event);
  void allocate(const WarpEvent& event);
  void free(WarpEvent& event);
  // Reports each of the lanes whose shadow is not 0.
  void useShadows(const WarpEvent& event, std::string_view outcome);
  // Counts the last atomic as a change, if it was one.
  void settleAtomic();
  [[nodiscard]] bool hasUnsettledAtomic() const { return !lastAtomic_.empty(); }

  [[nodiscard]] Actor actorAt(const WarpEvent& event, unsigned lane) const;
  [[nodiscard]] bool hasPolledHost() const { return hasPolledHost_; }

 private:
  // One event's accesses.
  struct Step {
    WarpEvent& event;
    const SiteFacts& site;
    Record record;  // Of lane 0.
    unsigned bytes;
    bool writes;
    Object* object = nullptr;
    bool mayRace = false;
    QuickOrder quick{};
    std::uint64_t hostOffset = 0;

    [[nodiscard]] std::uint8_t* bytesAt(Address address) const {
      return reinterpret_cast<std::uint8_t*>(address + hostOffset);
    }
  };

  void makeObjects();
  Address makeGeneric(WarpEvent& event) const;
  Object* find(Address address, std::uint32_t site);
  void select(Step& step, Object& object);
  [[nodiscard]] bool isOwn(const Step& step, unsigned lane) const;
  [[nodiscard]] Identity localExtentOf(const Step& step, unsigned lane) const;
  bool accessTogether(Step& step);
  void accessAlone(Step& step, unsigned lane);
  void moveUnchecked(Step& step, unsigned lane);
  bool accessRun(const Step& step, Page& page, unsigned lane, unsigned count);
  bool readAsOne(const Step& step, Page& page, unsigned lane, unsigned count);
  void accessLane(const Step& step, Page& page, unsigned lane);
  void checkCells(const Step& step, Page& page, unsigned lane, bool changes);
  void passOn(const Step& step, Page* page, unsigned lane);

  std::uint32_t shadowOf(const Step& step, const Page& page, unsigned lane);
  void storeShadow(const Step& step, Page& page, unsigned lane);
  Tag originOf(std::uint32_t shadow);

  State& state_;
  LaunchFacts& launch_;
  BlockOrder& order_;
  device::BlockView block_;
  std::vector<Object> own_;           // Shared arrays, local memory and parameters.
  std::vector<Object*> lastObjects_;  // For each site.
  bool hasPolledHost_ = false;

  struct Sample {
    const std::uint8_t* place;
    std::array<std::uint8_t, 16> value{};
    unsigned bytes;
  };
  std::vector<Sample> lastAtomic_;
};

}  // namespace heddle::check
