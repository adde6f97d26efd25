// Entry points about whole graphs: their edges, executable graphs, memory and user objects.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "runtime/graph/capture.h"
#include "runtime/graph/executable.h"
#include "runtime/graph/lock.h"
#include "runtime/graph/nodes.h"
#include "runtime/platform.h"

using namespace heddle::runtime;
using namespace heddle::runtime::graph;

namespace {

// Answers a query: with no array, how many there are; otherwise as many as fit, and then nulls.
void list(const Edges& found, cudaGraphNode_t* nodes, cudaGraphEdgeData* data, size_t* count) {
  const size_t room = required(count);
  require(nodes != nullptr ? room != 0 || found.empty() : data == nullptr);
  *count = nodes != nullptr ? std::min(room, found.size()) : found.size();
  if (nodes == nullptr) return;
  for (size_t i = 0; i < room; ++i) {
    const Edge edge = i < found.size() ? found[i] : Edge{};
    require(data != nullptr || isPlain(edge.data), cudaErrorLossyQuery);
    nodes[i] = edge.node != nullptr ? edge.node->handle : nullptr;
    if (data != nullptr) data[i] = edge.data;
  }
}

Edges nodesOf(cudaGraph_t graph, bool onlyRoots) {
  Edges found;
  for (const auto& node : findGraph(graph).nodes) {
    if (!onlyRoots || node->dependencies.empty()) found.push_back({node.get()});
  }
  return found;
}

}  // namespace

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return answer(mode, [&] { return exchangeCaptureMode(*mode); });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return answerLocked(graph, [&] {
    require(flags == 0);
    return giveToProgram(std::make_unique<Graph>()).handle;
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return answerLocked(clone, [&] { return giveToProgram(findGraph(graph).clone()).handle; });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return guardLocked([&] { takeFromProgram(graph); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return guardLocked([&] { findNode(node).graph.remove(findNode(node)); });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned flags) {
  return guardLocked([&] { writeDot(findGraph(graph), path, flags); });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return answerLocked(node, [&] {
    const auto& nodes = findGraph(clone).nodes;
    const auto found = std::ranges::find(nodes, findNode(original).handle, &Node::original);
    require(found != nodes.end());
    return (*found)->handle;
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return guardLocked([&] { list(nodesOf(graph, false), nodes, nullptr, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return guardLocked([&] { list(nodesOf(graph, true), nodes, nullptr, count); });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* data, size_t* count) {
  return guardLocked([&] {
    require((from == nullptr) == (to == nullptr));
    Edges sources;
    Edges targets;
    for (const auto& node : findGraph(graph).nodes) {
      sources.insert(sources.end(), node->dependents.size(), {node.get()});
      targets.insert(targets.end(), node->dependents.begin(), node->dependents.end());
    }
    size_t room = required(count);
    list(sources, from, nullptr, &room);
    list(targets, to, data, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* data, size_t* count) {
  return guardLocked([&] { list(findNode(node).dependencies, nodes, data, count); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* data, size_t* count) {
  return guardLocked([&] { list(findNode(node).dependents, nodes, data, count); });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* data,
                                     size_t count) {
  return guardLocked([&] {
    const Graph& found = findGraph(graph);
    connect(found.edgesTo(from, data, count), found.edgesTo(to, data, count));
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* data,
                                        size_t count) {
  return guardLocked([&] {
    const Graph& found = findGraph(graph);
    disconnect(found.edgesTo(from, data, count), found.edgesTo(to, data, count));
  });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned defaultValue, unsigned flags) {
  return answerLocked(handle,
                      [&] { return createCondition(findGraph(graph), defaultValue, flags); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return answer(executable, [&] {
    require((flags & cudaGraphInstantiateFlagUpload) == 0);  // That needs a stream.
    cudaGraphInstantiateParams options = {.flags = flags};
    return instantiate(graph, options);
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return guard([&] { destroyExecutable(executable); });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return answer(flags, [&] { return findExecutable(executable)->flags(); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  cudaGraphExecUpdateResultInfo found = {cudaGraphExecUpdateError};
  const cudaError_t error = guard([&] {
    found = findExecutable(executable)->update(graph);
    require(found.result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
  });
  if (outcome != nullptr) *outcome = found;
  return error;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned enabled) {
  return guard([&] { findExecutable(executable)->setEnabled(node, enabled != 0); });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* enabled) {
  return answer(enabled, [&] { return findExecutable(executable)->isEnabled(node) ? 1U : 0U; });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return guard([&] { trimBlocks(contextAt(device)); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return answer(static_cast<std::uint64_t*>(value),
                [&] { return memoryAttribute(contextAt(device), attribute); });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return guard([&] {
    setMemoryAttribute(contextAt(device), attribute, required(static_cast<std::uint64_t*>(value)));
  });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* pointer, cudaHostFn_t destroy,
                                 unsigned count, unsigned flags) {
  return answerLocked(object, [&] {
    require(flags == cudaUserObjectNoDestructorSync);
    return createUserObject(pointer, destroy, count);
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return guardLocked([&] { References::ofProgram().retain(object, count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return guardLocked([&] { References::ofProgram().release(object, count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  return guardLocked([&] {
    requireFlags(flags, cudaGraphUserObjectMove);
    References& references = findGraph(graph).userObjects;
    if (flags == cudaGraphUserObjectMove) return references.adopt(object, count);
    references.retain(object, count);
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return guardLocked([&] { findGraph(graph).userObjects.release(object, count); });
}
