// An executable graph: a snapshot of a graph, which can be launched and have its parameters
// changed. A launch hands all its work to the device, so later changes leave it alone.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/graph/schedule.h"

namespace heddle::runtime::graph {

// Call its functions without the graph lock.
class Executable {
 public:
  // Needs the graph lock, and may throw a Flaw.
  Executable(Graph& graph, unsigned long long flags);

  [[nodiscard]] unsigned long long flags() const;
  [[nodiscard]] bool belongsTo(const Context& context, std::optional<Owner> owner);

  void upload(const Stream& stream);
  void launch(const Stream& stream);

  // Nodes are those of the graph that was instantiated, even after an update.
  void setAction(cudaGraphNode_t node, Action action);
  void setChild(cudaGraphNode_t node, cudaGraph_t child);
  void setParameters(cudaGraphNode_t node, const cudaGraphNodeParams& parameters);
  void setEnabled(cudaGraphNode_t node, bool enabled);
  bool isEnabled(cudaGraphNode_t node);
  // Changes nothing unless it succeeds.
  cudaGraphExecUpdateResultInfo update(cudaGraph_t graph);

 private:
  // What a graph and its bodies own apart from their nodes.
  struct Holdings {
    std::vector<std::shared_ptr<Condition>> conditions;
    References userObjects;

    void collect(const Graph& graph);
  };

  Step& findStep(cudaGraphNode_t node);
  Step& findSwitchable(cudaGraphNode_t node);
  void prepareFor(Context& context);

  std::mutex mutex_;
  unsigned long long flags_;
  Owner owner_ = currentOwner();
  Schedule schedule_;
  std::unordered_map<cudaGraphNode_t, Step*> steps_;
  std::vector<BlockUse> blockUses_;
  Holdings holdings_;
  std::shared_ptr<void> instance_;

  Context* home_ = nullptr;  // The device that the lanes were planned for.
  std::shared_ptr<device::Event> finished_;
  std::optional<std::uint64_t> lastStream_;
};

// Fills in the options' results, on failure too.
cudaGraphExec_t instantiate(cudaGraph_t graph, cudaGraphInstantiateParams& options);
std::shared_ptr<Executable> findExecutable(cudaGraphExec_t handle);
void destroyExecutable(cudaGraphExec_t handle);

// All that graphs hold of one context or of all, on a device that is idle.
void destroyGraphs(const Context& context, std::optional<Owner> owner = {});

}  // namespace heddle::runtime::graph
