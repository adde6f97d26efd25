#include "check/launches.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>
#include <utility>

#include "check/block_meetings.h"

namespace heddle::check {
namespace {

using device::EventHeader;
using device::EventKind;
using namespace std::chrono_literals;

// Threads that have only waited for this long, while the host waits for them, will wait for ever.
// The count of turns keeps a process that was merely held up from being accused.
constexpr auto kDeadlockTime = 3s;
constexpr std::uint64_t kDeadlockTurns = 10'000;
// Another host thread may be about to raise a flag in pinned or managed memory.
constexpr unsigned kPatienceWithHost = 5;
// Findings are held back for this long, so that most are printed with their whole count.
constexpr auto kLongestSilence = 1s;

// In the order of device::Purpose.
constexpr std::array kOutcomes = {"decides a branch", "is used as an index or a pointer",
                                  "is printed"};

class LaunchChecker final : public device::LaunchObserver {
 public:
  LaunchChecker(State& state, LaunchFacts facts) : state(state), facts(std::move(facts)) {}

  std::unique_ptr<device::BlockObserver> watchBlocks() override;

  void end() override {
    const std::lock_guard lock(state.turn);
    state.finish(*facts.operation);
  }

  // Called after each turn. Returns whether the launch seems stuck for good.
  bool isStuck(bool finished, bool pollsHost) {
    const auto now = State::Clock::now();
    if (now - lastFlush_ > kLongestSilence) {
      lastFlush_ = now;
      state.reporter.flush();
    }
    if (finished) {
      ++state.changes;
    } else if (!std::exchange(state.workHasWaited, true)) {
      state.progress.notify_all();
    }
    if (state.changes != std::exchange(changesSeen_, state.changes) ||
        state.hostThreadsWaiting == 0 || state.hostFunctions != 0) {
      quietSince_ = now;
      quietTurns_ = 0;
    }
    return ++quietTurns_ > kDeadlockTurns &&
           now - quietSince_ > kDeadlockTime * (pollsHost ? kPatienceWithHost : 1);
  }

  State& state;
  LaunchFacts facts;

 private:
  State::Clock::time_point lastFlush_ = State::Clock::now();
  State::Clock::time_point quietSince_;
  std::uint64_t quietTurns_ = 0;
  std::uint64_t changesSeen_ = 0;
};

class BlockChecker final : public device::BlockObserver {
 public:
  explicit BlockChecker(LaunchChecker& launch)
      : launch_(launch),
        state_(launch.state),
        order_(state_.timeline, state_.knowledge, *launch.facts.operation,
               (launch.facts.threads() + kLanes - 1) / kLanes),
        memory_(state_, launch.facts, order_),
        meetings_(state_, launch.facts, order_) {}

  void begin(const device::BlockView& block) override {
    block_ = block.number;
    isNew_ = true;
    ++state_.unendedBlocks;
    memory_.beginBlock(block);
    meetings_.beginBlock(block.number);
  }

  void end() override { --state_.unendedBlocks; }

  void resume() override {
    state_.turn.lock();
    const std::shared_ptr<Operation>& operation = launch_.facts.operation;
    const bool isFirst = operation->start == 0;
    state_.timeline.beginTurn(operation, block_);
    if (isFirst && operation->horizon == operation->start) state_.knowledge.forgetIfLarge();
    std::exchange(isNew_, false) ? order_.beginBlock(block_) : order_.resumeBlock();
    poller_.reset();
  }

  bool pause(bool finished) override {
    const std::lock_guard lock(state_.turn, std::adopt_lock);
    memory_.settleAtomic();
    return !launch_.isStuck(finished, memory_.hasPolledHost());
  }

  void deadlocked() override {
    const std::lock_guard lock(state_.turn);
    std::vector<Actor> actors = meetings_.waiting();
    if (poller_) actors.insert(actors.begin(), *poller_);
    if (actors.empty()) actors.push_back({launch_.facts.operation.get(), 0, 0, block_});
    state_.reporter.note(Kind::Deadlock, {keyOf(actors[0])}, [&] {
      Finding finding = findingAt(state_, actors[0], "waited at");
      for (const Actor& actor : std::span(actors).subspan(1))
        finding.locations.push_back(locate(state_, actor, "waited at by " + nameOfThread(actor)));
      finding.message = poller_ ? "threads wait for a value that nothing is left to change"
                                : "the threads of a block wait for each other at barriers";
      finding.help = poller_ ? "check that a lock is given back on every path, and that whoever "
                               "raises the flag can run: not all blocks of a large grid run at once"
                             : "check each barrier's thread count, and that those threads reach it";
      return finding;
    });
  }

  void observe(WarpEvent& event) override {
    const EventHeader header = event.header;
    if (memory_.hasUnsettledAtomic()) memory_.settleAtomic();
    switch (header.kind) {
      case EventKind::Load:
      case EventKind::Store:
      case EventKind::Atomic:
        if (header.kind != EventKind::Store && header.flags != 0)
          poller_ = memory_.actorAt(event, std::countr_zero(event.lanes));
        return memory_.access(event);
      case EventKind::Use: return memory_.useShadows(event, kOutcomes[header.bytes]);
      case EventKind::Fence:
        return order_.fence(event.firstThread / kLanes,
                            launch_.facts.kernel().sites[header.site].blockScope);
      case EventKind::BarrierArrive: return meetings_.arriveAtBarrier(event);
      case EventKind::BarrierLeave: return meetings_.leaveBarrier(event);
      case EventKind::BarrierBypass: return meetings_.bypassBarrier(event);
      case EventKind::WarpArrive: return meetings_.arriveInWarp(event);
      case EventKind::WarpLeave: return meetings_.leaveInWarp(event);
      case EventKind::Malloc: return memory_.allocate(event);
      case EventKind::Free: return memory_.free(event);
      case EventKind::Exit: return meetings_.exit(event);
      case EventKind::Enter:
      case EventKind::Branch: return;
    }
  }

 private:
  LaunchChecker& launch_;
  State& state_;
  BlockOrder order_;
  BlockMemory memory_;
  BlockMeetings meetings_;
  std::uint64_t block_ = 0;
  bool isNew_ = false;
  std::optional<Actor> poller_;  // The last thread that may have been waiting, in this turn.
};

std::unique_ptr<device::BlockObserver> LaunchChecker::watchBlocks() {
  return std::make_unique<BlockChecker>(*this);
}

}  // namespace

std::shared_ptr<device::LaunchObserver> checkLaunch(State& state,
                                                    std::shared_ptr<Operation> operation,
                                                    const device::LaunchView& view) {
  return std::make_shared<LaunchChecker>(state, LaunchFacts{std::move(operation), view});
}

}  // namespace heddle::check
