// Orders the nodes, deals them into lanes with vector clocks, and issues them.

#include "runtime/graph/schedule.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <unordered_map>
#include <utility>

namespace heddle::runtime::graph {
namespace {

void merge(std::vector<std::size_t>& clock, const std::vector<std::size_t>& other) {
  if (clock.size() < other.size()) clock.resize(other.size());
  for (std::size_t lane = 0; lane < other.size(); ++lane)
    clock[lane] = std::max(clock[lane], other[lane]);
}

// Waits for the stream, since only the host can choose what to queue next.
unsigned evaluate(Context& context, const Condition& condition, device::Stream* stream) {
  unsigned value = 0;
  constexpr std::size_t kBytes = sizeof value;
  issue(context,
        device::Copy{.to = {addressOf(&value), MemoryKind::Pageable, kBytes, kBytes},
                     .from = {condition.word->address, MemoryKind::Device, kBytes, kBytes},
                     .extent = {kBytes},
                     .wait = true},
        stream);
  return value;
}

void choose(Context& context, const Step& step, device::Stream* stream) {
  const Condition& condition = *step.action.condition;
  if (step.action.choice == cudaGraphCondTypeWhile) {
    while (evaluate(context, condition, stream) != 0) step.bodies.front().issue(stream);
    return;
  }
  unsigned body = evaluate(context, condition, stream);
  if (step.action.choice == cudaGraphCondTypeIf) body = body != 0 ? 0 : 1;
  if (body < step.bodies.size()) step.bodies[body].issue(stream);
}

// A device may read pageable memory as soon as a copy is queued, which is too early in a graph.
void copyInTurn(Context& context, device::Copy copy, device::Stream* stream) {
  if (copy.from.kind == MemoryKind::Pageable)
    context.check(context.device().synchronizeStream(stream));
  copy.wait = copy.to.kind == MemoryKind::Pageable;
  issue(context, copy, stream);
}

void perform(Context& context, const Step& step, device::Stream* stream) {
  const Action& action = step.action;
  if (const auto* kernel = action.as<KernelWork>()) {
    KernelWork work = *kernel;
    work.launch.arguments = action.arguments.pointers();
    issue(context, std::move(work), stream);
  } else if (const auto* copy = action.as<device::Copy>()) {
    copyInTurn(context, *copy, stream);
  } else if (action.work) {
    issue(context, *action.work, stream);
  } else if (action.type == cudaGraphNodeTypeEventRecord) {
    action.event->record(stream);
  } else if (action.type == cudaGraphNodeTypeWaitEvent) {
    context.check(context.device().waitForEvent(*action.event->native, stream));
  } else if (action.type == cudaGraphNodeTypeGraph) {
    step.bodies.front().issue(stream);
  } else if (action.type == cudaGraphNodeTypeConditional) {
    choose(context, step, stream);
  }
}

}  // namespace

// A depth-first walk back from each last node. It keeps its own stack, since chains can be long.
Schedule::Schedule(const Graph& graph) : steps_(1) {
  constexpr std::size_t kUnfinished = std::numeric_limits<std::size_t>::max();
  std::unordered_map<const Node*, std::size_t> indices;
  std::vector<std::pair<const Node*, std::size_t>> path;  // With the next edge to follow.
  const auto enter = [&](const Node* node) {
    const auto [entry, isNew] = indices.try_emplace(node, kUnfinished);
    if (isNew) {
      path.emplace_back(node, 0);
    } else if (entry->second == kUnfinished) {
      throw Flaw{cudaGraphInstantiateInvalidStructure, node->handle};
    }
  };
  const auto append = [&](const Node& node) {
    Step step = {.node = node.handle, .action = node.action};
    for (const Edge& edge : node.dependencies) step.after.push_back(indices[edge.node]);
    if (step.after.empty()) step.after = {0};
    for (const auto& body : node.bodies) step.bodies.emplace_back(*body);
    indices[&node] = steps_.size();
    steps_.push_back(std::move(step));
  };

  Step last;
  for (const auto& sink : graph.nodes) {
    if (!sink->dependents.empty()) continue;
    for (enter(sink.get()); !path.empty();) {
      const Node& node = *path.back().first;
      if (const std::size_t edge = path.back().second++; edge < node.dependencies.size()) {
        enter(node.dependencies[edge].node);
      } else {
        append(node);
        path.pop_back();
      }
    }
    last.after.push_back(steps_.size() - 1);
  }
  for (const auto& node : graph.nodes) {
    if (!indices.contains(node.get()))
      throw Flaw{cudaGraphInstantiateInvalidStructure, node->handle};
  }
  steps_.push_back(std::move(last));
}

std::size_t Schedule::chooseLane(std::size_t index, const Clock& known) {
  if (index == 0 || index + 1 == steps_.size()) return 0;
  const Step& step = steps_[index];
  const auto suits = [&](std::size_t lane) {
    return step.action.context == nullptr || step.action.context == lanes_[lane].context;
  };
  for (const std::size_t earlier : step.after) {
    const std::size_t lane = steps_[earlier].lane;
    if (lanes_[lane].last == earlier && suits(lane)) return lane;
  }
  std::optional<std::size_t> stalest;
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    if (!suits(lane)) continue;
    if (lane < known.size() && known[lane] > lanes_[lane].last) return lane;
    if (!stalest || lanes_[lane].last < lanes_[*stalest].last) stalest = lane;
  }
  if (stalest && lanes_.size() >= kMostLanes) return *stalest;
  Lane added = {step.action.context != nullptr ? step.action.context : lanes_.front().context};
  added.context->check(added.context->use().createStream({.blocking = false}, added.stream));
  lanes_.push_back(std::move(added));
  return lanes_.size() - 1;
}

void Schedule::plan(Context& home) {
  lanes_.clear();
  lanes_.push_back({&home});
  std::vector<Clock> clocks(steps_.size());
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    Step& step = steps_[index];
    Clock needed;
    for (const std::size_t earlier : step.after) merge(needed, clocks[earlier]);
    const std::size_t oldLanes = lanes_.size();
    step.lane = chooseLane(index, needed);
    Lane& lane = lanes_[step.lane];

    // Latest first, since waiting for one step may settle the earlier ones.
    Clock clock = step.lane < oldLanes ? clocks[lane.last] : Clock{};
    clock.resize(lanes_.size());
    std::vector<std::size_t> latestFirst = step.after;
    std::ranges::sort(latestFirst, std::greater{});
    step.awaited.clear();
    step.done.reset();
    for (const std::size_t earlier : latestFirst) {
      Step& source = steps_[earlier];
      if (clock[source.lane] > earlier) continue;
      if (!source.done) source.done = createMarker(*lanes_[source.lane].context);
      step.awaited.push_back(source.done.get());
      merge(clock, clocks[earlier]);
    }
    clock[step.lane] = index + 1;
    clocks[index] = std::move(clock);
    lane.last = index;
    for (Schedule& body : step.bodies) body.plan(*lane.context);
  }
}

void Schedule::issue(device::Stream* stream) const {
  for (const Step& step : steps_) {
    Context& context = *lanes_[step.lane].context;
    device::Stream* lane = step.lane == 0 ? stream : lanes_[step.lane].stream.get();
    for (device::Event* event : step.awaited)
      context.check(context.device().waitForEvent(*event, lane));
    if (step.enabled) perform(context, step, lane);
    if (step.done) context.check(context.device().recordEvent(*step.done, lane));
  }
}

void Schedule::forEachStep(const std::function<void(Step&)>& visit) {
  for (Step& step : steps_) {
    visit(step);
    for (Schedule& body : step.bodies) body.forEachStep(visit);
  }
}

}  // namespace heddle::runtime::graph
