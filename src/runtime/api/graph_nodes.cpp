// Entry points that add a graph's nodes, and read and change their parameters.

#include <cuda_runtime_api.h>

#include <utility>

#include "runtime/graph/executable.h"
#include "runtime/graph/lock.h"
#include "runtime/graph/nodes.h"

using namespace heddle::runtime;
using namespace heddle::runtime::graph;

namespace {

// `add` adds one node to a graph, after the given edges.
template <class Add>
void addNodeWith(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                 const cudaGraphEdgeData* data, std::size_t count, Add add) {
  const Lock lock;
  require(node != nullptr);
  Graph& found = findGraph(graph);
  *node = add(found, found.edgesTo(dependencies, data, count)).handle;
}

void addAction(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
               std::size_t count, Action action) {
  addNodeWith(node, graph, dependencies, nullptr, count,
              [&](Graph& found, const Edges& edges) -> Node& {
                return found.add(std::move(action), edges);
              });
}

void setAction(cudaGraphNode_t node, Action action) {
  const Lock lock;
  replace(findNode(node).action, std::move(action));
}

}  // namespace

// Three entry points that differ only in what they do with an action: add a node, change one, or
// change its counterpart in an executable graph. `action` is an expression of their last
// parameters.
#define NODE_ENTRIES(add, set, setInExecutable, action, ...)                                     \
  cudaError_t add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies, \
                  size_t count, __VA_ARGS__) {                                                   \
    return guard([&] { addAction(node, graph, dependencies, count, action); });                  \
  }                                                                                              \
  cudaError_t set(cudaGraphNode_t node, __VA_ARGS__) {                                           \
    return guard([&] { setAction(node, action); });                                              \
  }                                                                                              \
  cudaError_t setInExecutable(cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__) {   \
    return guard([&] { findExecutable(executable)->setAction(node, action); });                  \
  }

NODE_ENTRIES(cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams, cudaGraphExecKernelNodeSetParams,
             kernelAction(required(kernel)), const cudaKernelNodeParams* kernel)

NODE_ENTRIES(cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams, cudaGraphExecMemcpyNodeSetParams,
             copyAction(required(copy)), const cudaMemcpy3DParms* copy)

NODE_ENTRIES(cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D,
             cudaGraphExecMemcpyNodeSetParams1D,
             describe([&] { copyLinear(to, from, bytes, kind, kDiverted); }), void* to,
             const void* from, size_t bytes, cudaMemcpyKind kind)

NODE_ENTRIES(cudaGraphAddMemcpyNodeToSymbol, cudaGraphMemcpyNodeSetParamsToSymbol,
             cudaGraphExecMemcpyNodeSetParamsToSymbol,
             describe([&] { copyToSymbol(symbol, from, bytes, offset, kind, kDiverted); }),
             const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind)

NODE_ENTRIES(cudaGraphAddMemcpyNodeFromSymbol, cudaGraphMemcpyNodeSetParamsFromSymbol,
             cudaGraphExecMemcpyNodeSetParamsFromSymbol,
             describe([&] { copyFromSymbol(to, symbol, bytes, offset, kind, kDiverted); }),
             void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind)

NODE_ENTRIES(cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams, cudaGraphExecMemsetNodeSetParams,
             fillAction(required(fill)), const cudaMemsetParams* fill)

NODE_ENTRIES(cudaGraphAddHostNode, cudaGraphHostNodeSetParams, cudaGraphExecHostNodeSetParams,
             hostAction(required(call)), const cudaHostNodeParams* call)

NODE_ENTRIES(cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent,
             cudaGraphExecEventRecordNodeSetEvent, eventAction(cudaGraphNodeTypeEventRecord, event),
             cudaEvent_t event)

NODE_ENTRIES(cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent,
             cudaGraphExecEventWaitNodeSetEvent, eventAction(cudaGraphNodeTypeWaitEvent, event),
             cudaEvent_t event)

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                             const cudaGraphNode_t* dependencies, const cudaGraphEdgeData* data,
                             size_t count, cudaGraphNodeParams* parameters) {
  return guard([&] {
    addNodeWith(node, graph, dependencies, data, count,
                [&](Graph& found, const Edges& edges) -> Node& {
                  return addNode(found, edges, required(parameters));
                });
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* dependencies, size_t count) {
  return guard([&] { addAction(node, graph, dependencies, count, {}); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* dependencies, size_t count,
                                       cudaGraph_t child) {
  cudaGraphNodeParams parameters = {.type = cudaGraphNodeTypeGraph, .graph = {child}};
  return cudaGraphAddNode(node, graph, dependencies, nullptr, count, &parameters);
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count,
                                     cudaMemAllocNodeParams* allocation) {
  return guard([&] {
    addNodeWith(node, graph, dependencies, nullptr, count,
                [&](Graph& found, const Edges& edges) -> Node& {
                  return addAllocation(found, edges, required(allocation));
                });
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* dependencies, size_t count,
                                    void* pointer) {
  cudaGraphNodeParams parameters = {.type = cudaGraphNodeTypeMemFree, .free = {pointer}};
  return cudaGraphAddNode(node, graph, dependencies, nullptr, count, &parameters);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return guardLocked([&] { setParameters(findNode(node), required(parameters)); });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return guard([&] { findExecutable(executable)->setParameters(node, required(parameters)); });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return guard([&] { findExecutable(executable)->setChild(node, child); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return answerLocked(type, [&] { return findNode(node).action.type; });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* kernel) {
  return answerLocked(kernel, [&] { return kernelOf(findNode(node).action); });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* copy) {
  return answerLocked(copy, [&] { return copyOf(findNode(node).action); });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* fill) {
  return answerLocked(fill, [&] { return fillOf(findNode(node).action); });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* call) {
  return answerLocked(call, [&] { return hostCallOf(findNode(node).action); });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return answerLocked(
      event, [&] { return findNode(node, cudaGraphNodeTypeEventRecord).action.eventHandle; });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return answerLocked(
      event, [&] { return findNode(node, cudaGraphNodeTypeWaitEvent).action.eventHandle; });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return answerLocked(child,
                      [&] { return findNode(node, cudaGraphNodeTypeGraph).bodyHandles.front(); });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           cudaMemAllocNodeParams* allocation) {
  return answerLocked(allocation, [&] {
    const Block& block = *findNode(node, cudaGraphNodeTypeMemAlloc).action.block;
    cudaMemAllocNodeParams found = allocationOn(block.context, block.bytes);
    found.dptr = pointerTo(block.address);
    return found;
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointerOut) {
  return answerLocked(static_cast<void**>(pointerOut), [&] {
    return pointerTo(findNode(node, cudaGraphNodeTypeMemFree).action.block->address);
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* value) {
  return answerLocked(
      value, [&] { return kernelAttribute(findNode(node, cudaGraphNodeTypeKernel), attribute); });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return guardLocked([&] {
    setKernelAttribute(findNode(node, cudaGraphNodeTypeKernel), attribute, required(value));
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return guardLocked([&] {
    copyKernelAttributes(findNode(to, cudaGraphNodeTypeKernel),
                         findNode(from, cudaGraphNodeTypeKernel));
  });
}
