// The order of whole operations: launches, copies and calls, on streams, with events between them.
//
// Each stream has a vector clock, which gives for every stream the last operation that is sure to
// be over first. An operation that the host has waited for precedes everything later, and is
// forgotten. The host's threads count as one, since their own locks can't be seen.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/kernel_facts.h"
#include "check/record.h"
#include "device/observer.h"

namespace heddle::check {

using StreamClock = std::map<std::uint64_t, std::uint64_t>;

struct Operation {
  struct Turn {
    Time start;
    std::uint64_t block;
  };

  std::string name;  // "blur<<<4, 64>>>", "a copy"
  HostStack stack;
  std::shared_ptr<const KernelFacts> kernel;  // Null unless it is a launch.
  device::Dim3 grid{};
  device::Dim3 block{};

  std::uint64_t number = 0;
  device::StreamId stream;
  StreamClock clock;
  Time start = 0;            // 0 until it has had a turn.
  Time horizon = 0;          // Whatever happened before this precedes it.
  bool signalsHost = false;  // It has fenced and raised a flag that the host may be watching.
  bool finished = false;
  bool awaited = false;
  std::vector<Turn> turns;  // Dropped when it is old.

  [[nodiscard]] bool precedes(const Operation& other) const;
  [[nodiscard]] std::optional<std::uint64_t> blockAt(Time time) const;
};

class Timeline {
 public:
  std::shared_ptr<Operation> add(std::string name, device::StreamId stream, const HostStack& stack);
  void finish(Operation& operation);
  [[nodiscard]] bool isIdle() const { return unfinished_ == 0; }
  [[nodiscard]] std::uint64_t nextNumber() const { return nextNumber_; }

  void record(const device::Event& event, device::StreamId stream);
  void makeWait(device::StreamId stream, const device::Event& event);
  void awaitDevice(int device);
  void awaitStream(device::StreamId stream);
  void awaitEvent(const device::Event& event);
  void await(const StreamClock& clock);

  [[nodiscard]] Time now() const { return now_; }
  // Returns a time that is later than every access so far.
  Time tick();
  void beginTurn(const std::shared_ptr<Operation>& operation, std::uint64_t block = 0);
  // Since when the operation whose turn it is has had every turn.
  [[nodiscard]] Time runStart() const { return runs_.back().start; }
  // Null if the host has waited for it.
  [[nodiscard]] const Operation* operationAt(Time time) const;

 private:
  struct Stream {
    device::StreamId id;
    StreamClock clock;
    std::deque<std::shared_ptr<Operation>> pending;
  };
  struct Run {
    Time start;
    std::shared_ptr<Operation> operation;
  };

  Stream& enter(device::StreamId id);
  [[nodiscard]] Time horizonOf(const Operation& operation) const;

  std::map<std::uint64_t, Stream> streams_;
  std::map<const device::Event*, StreamClock> events_;
  std::deque<Run> runs_;
  std::uint64_t nextNumber_ = 1;
  std::uint64_t unfinished_ = 0;
  Time now_ = 1;
};

}  // namespace heddle::check
