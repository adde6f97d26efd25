// Most types of node have three entry points in each API, which differ only in what they do with an
// action: add a node, change one, or change its counterpart in an executable graph.
#pragma once

#include "runtime/graph/executable.h"
#include "runtime/graph/lock.h"

namespace heddle::runtime::graph {

// `add` adds one node to a graph, after the given edges.
template <class Add>
void addNodeWith(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                 const cudaGraphEdgeData* data, std::size_t count, Add add) {
  const Lock lock;
  require(node != nullptr);
  Graph& found = findGraph(graph);
  *node = add(found, found.edgesTo(dependencies, data, count)).handle;
}

inline void addAction(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                      std::size_t count, Action action) {
  addNodeWith(node, graph, dependencies, nullptr, count,
              [&](Graph& found, const Edges& edges) -> Node& {
                return found.add(std::move(action), edges);
              });
}

inline void setAction(cudaGraphNode_t node, Action action) {
  const Lock lock;
  replace(findNode(node).action, std::move(action));
}

}  // namespace heddle::runtime::graph

// Defines the three. `run` is the API's guard, `action` an expression, and the rest its parameters.
#define HEDDLE_NODE_ENTRIES(Result, run, add, set, setInExecutable, action, ...)            \
  Result add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies, \
             size_t count, __VA_ARGS__) {                                                   \
    return run([&] { addAction(node, graph, dependencies, count, action); });               \
  }                                                                                         \
  Result set(cudaGraphNode_t node, __VA_ARGS__) {                                           \
    return run([&] { setAction(node, action); });                                           \
  }                                                                                         \
  Result setInExecutable(cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__) {   \
    return run([&] { findExecutable(executable)->setAction(node, action); });               \
  }
