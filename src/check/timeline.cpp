#include "check/timeline.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace heddle::check {
namespace {

// A report on an older launch than this names no block.
constexpr std::size_t kRunsWithTurns = 256;

void join(StreamClock& into, const StreamClock& from) {
  for (const auto& [stream, number] : from) into[stream] = std::max(into[stream], number);
}

std::uint64_t lastKnown(const StreamClock& clock, std::uint64_t stream) {
  const auto found = clock.find(stream);
  return found != clock.end() ? found->second : 0;
}

}  // namespace

bool Operation::precedes(const Operation& other) const {
  return awaited || (this != &other && number <= lastKnown(other.clock, stream.number));
}

std::optional<std::uint64_t> Operation::blockAt(Time time) const {
  const auto after = std::ranges::upper_bound(turns, time, {}, &Turn::start);
  return after == turns.begin() ? std::nullopt : std::optional(std::prev(after)->block);
}

// The legacy stream and the blocking ones each wait for the other's earlier work.
Timeline::Stream& Timeline::enter(device::StreamId id) {
  Stream& stream = streams_.try_emplace(id.number, id).first->second;
  for (const auto& [number, other] : streams_) {
    if (other.id.device == id.device && id.blocking && other.id.blocking &&
        id.isLegacy != other.id.isLegacy) {
      join(stream.clock, other.clock);
    }
  }
  return stream;
}

std::shared_ptr<Operation> Timeline::add(std::string name, device::StreamId stream,
                                         const HostStack& stack) {
  Stream& queue = enter(stream);
  queue.clock[stream.number] = nextNumber_;
  ++unfinished_;
  return queue.pending.emplace_back(std::make_shared<Operation>(Operation{.name = std::move(name),
                                                                          .stack = stack,
                                                                          .number = nextNumber_++,
                                                                          .stream = stream,
                                                                          .clock = queue.clock}));
}

void Timeline::finish(Operation& operation) {
  if (!std::exchange(operation.finished, true)) --unfinished_;
}

void Timeline::record(const device::Event& event, device::StreamId stream) {
  events_[&event] = enter(stream).clock;
}

void Timeline::makeWait(device::StreamId stream, const device::Event& event) {
  join(enter(stream).clock, events_[&event]);
}

void Timeline::awaitDevice(int device) {
  StreamClock all;
  for (const auto& [number, stream] : streams_) {
    if (stream.id.device == device) join(all, stream.clock);
  }
  await(all);
}

void Timeline::awaitStream(device::StreamId stream) {
  await(StreamClock(stream.isLegacy
                        ? enter(stream).clock
                        : streams_.try_emplace(stream.number, stream).first->second.clock));
}

void Timeline::awaitEvent(const device::Event& event) { await(StreamClock(events_[&event])); }

// Another host thread may have queued more since the wait began, so only finished work counts.
void Timeline::await(const StreamClock& clock) {
  for (auto& [number, stream] : streams_) {
    auto& pending = stream.pending;
    while (!pending.empty() && pending.front()->finished &&
           pending.front()->number <= lastKnown(clock, number)) {
      pending.front()->awaited = true;
      pending.pop_front();
    }
  }
  for (auto& [number, stream] : streams_) {
    std::erase_if(stream.clock, [&](const auto& entry) {
      const auto other = streams_.find(entry.first);
      return other == streams_.end() || other->second.pending.empty() ||
             other->second.pending.front()->number > entry.second;
    });
  }
  std::erase_if(streams_, [](const auto& entry) { return entry.second.clock.empty(); });
  if (streams_.empty()) events_.clear();
  while (!runs_.empty() && runs_.front().operation->awaited) runs_.pop_front();
}

Time Timeline::tick() {
  if (now_ == record::kLastTime) {
    device::report("check can't follow more than 2^38 blocks, barriers and warp functions");
    std::_Exit(EXIT_FAILURE);
  }
  return ++now_;
}

Time Timeline::horizonOf(const Operation& operation) const {
  Time horizon = operation.start;
  for (const auto& [number, stream] : streams_) {
    const auto first = std::ranges::upper_bound(stream.pending, lastKnown(operation.clock, number),
                                                {}, &Operation::number);
    if (first != stream.pending.end() && (*first)->start != 0)
      horizon = std::min(horizon, (*first)->start);
  }
  return horizon;
}

void Timeline::beginTurn(const std::shared_ptr<Operation>& operation, std::uint64_t block) {
  tick();
  if (operation->start == 0) {
    operation->start = now_;
    operation->horizon = horizonOf(*operation);
  }
  if (runs_.empty() || runs_.back().operation != operation) {
    runs_.push_back({now_, operation});
    if (runs_.size() > kRunsWithTurns) {
      Operation& old = *runs_[runs_.size() - kRunsWithTurns].operation;
      if (old.finished) old.turns = std::vector<Operation::Turn>();
    }
  }
  if (operation->turns.empty() || operation->turns.back().block != block)
    operation->turns.push_back({now_, block});
}

const Operation* Timeline::operationAt(Time time) const {
  const auto after = std::ranges::upper_bound(runs_, time, {}, &Run::start);
  if (after == runs_.begin()) return nullptr;
  const Operation* operation = std::prev(after)->operation.get();
  return operation->awaited ? nullptr : operation;
}

}  // namespace heddle::check
