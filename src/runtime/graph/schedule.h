// A graph as a list of steps that can be given to a device's streams.
//
// The steps are dealt into lanes, each of which is a stream, and an edge between lanes is an event.
// A step joins a lane only if it depends on all that the lane holds, so the device sees the graph's
// order and no more. Lane 0 is the stream of the launch, and holds a first and a last step of ours.
//
//     a ─┬─ b ─┬─ d        lane 0:  a, record, b, wait, d
//        └─ c ─┘           lane 1:  wait, c, record
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "runtime/graph/graph.h"

namespace heddle::runtime::graph {

class Schedule;

struct Step {
  cudaGraphNode_t node = nullptr;
  Action action;
  bool enabled = true;
  std::vector<std::size_t> after;  // Its dependencies, which are earlier steps.
  std::vector<Schedule> bodies;

  std::size_t lane = 0;
  std::vector<device::Event*> awaited;
  std::unique_ptr<device::Event> done;  // Null unless another lane waits for it.
};

// Why a graph can't be instantiated.
struct Flaw {
  cudaGraphInstantiateResult result;
  cudaGraphNode_t node;
};

class Schedule {
 public:
  // Beyond this many lanes, independent steps share one.
  static constexpr std::size_t kMostLanes = 32;

  // Needs the graph lock, and throws a Flaw for a cycle. The order of the steps depends only on the
  // order of the graph's last nodes and of each node's edges, which is how CUDA pairs the nodes of
  // two graphs in an update.
  explicit Schedule(const Graph& graph);

  // Makes the lanes, for launches in streams of this device.
  void plan(Context& home);
  void issue(device::Stream* stream) const;

  std::vector<Step>& steps() { return steps_; }
  // Visits the steps of the bodies too, in the order in which they are issued.
  void forEachStep(const std::function<void(Step&)>& visit);

 private:
  struct Lane {
    Context* context;
    std::unique_ptr<device::Stream> stream;  // Null for lane 0.
    std::size_t last = 0;                    // Its latest step, while planning.
  };

  // For each lane, how many steps of the list are known to be over.
  using Clock = std::vector<std::size_t>;

  std::size_t chooseLane(std::size_t index, const Clock& known);

  std::vector<Step> steps_;
  std::vector<Lane> lanes_;
};

}  // namespace heddle::runtime::graph
