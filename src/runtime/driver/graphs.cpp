// The driver API's graph functions that are the runtime API's under another name.

#include "runtime/driver/entry.h"

using namespace heddle::runtime;

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  return forward(cudaThreadExchangeStreamCaptureMode, mode);
}

CUresult cuGraphCreate(CUgraph* graph, unsigned flags) {
  return forward(cudaGraphCreate, graph, flags);
}

CUresult cuGraphClone(CUgraph* clone, CUgraph graph) {
  return forward(cudaGraphClone, clone, graph);
}

CUresult cuGraphDestroy(CUgraph graph) { return forward(cudaGraphDestroy, graph); }

CUresult cuGraphDestroyNode(CUgraphNode node) { return forward(cudaGraphDestroyNode, node); }

CUresult cuGraphDebugDotPrint(CUgraph graph, const char* path, unsigned flags) {
  return forward(cudaGraphDebugDotPrint, graph, path, flags);
}

CUresult cuGraphNodeFindInClone(CUgraphNode* node, CUgraphNode original, CUgraph clone) {
  return forward(cudaGraphNodeFindInClone, node, original, clone);
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  return forward(cudaGraphNodeGetType, node, type);
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return forward(cudaGraphGetNodes, graph, nodes, count);
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return forward(cudaGraphGetRootNodes, graph, nodes, count);
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* data,
                         size_t* count) {
  return forward(cudaGraphGetEdges, graph, from, to, data, count);
}

CUresult cuGraphGetEdges_v1(CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count) {
  return cuGraphGetEdges(graph, from, to, nullptr, count);
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* data,
                                    size_t* count) {
  return forward(cudaGraphNodeGetDependencies, node, nodes, data, count);
}

CUresult cuGraphNodeGetDependencies_v1(CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  return cuGraphNodeGetDependencies(node, nodes, nullptr, count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* data,
                                      size_t* count) {
  return forward(cudaGraphNodeGetDependentNodes, node, nodes, data, count);
}

CUresult cuGraphNodeGetDependentNodes_v1(CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  return cuGraphNodeGetDependentNodes(node, nodes, nullptr, count);
}

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                const CUgraphEdgeData* data, size_t count) {
  return forward(cudaGraphAddDependencies, graph, from, to, data, count);
}

CUresult cuGraphAddDependencies_v1(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                   size_t count) {
  return cuGraphAddDependencies(graph, from, to, nullptr, count);
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                   const CUgraphEdgeData* data, size_t count) {
  return forward(cudaGraphRemoveDependencies, graph, from, to, data, count);
}

CUresult cuGraphRemoveDependencies_v1(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                      size_t count) {
  return cuGraphRemoveDependencies(graph, from, to, nullptr, count);
}

CUresult cuGraphAddNode_v1(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                           size_t count, CUgraphNodeParams* parameters) {
  return cuGraphAddNode(node, graph, dependencies, nullptr, count, parameters);
}

CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* fill) {
  return forward(cudaGraphMemsetNodeGetParams, node, fill);
}

CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* fill) {
  return forward(cudaGraphMemsetNodeSetParams, node, fill);
}

CUresult cuGraphAddHostNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                            size_t count, const CUDA_HOST_NODE_PARAMS* call) {
  return forward(cudaGraphAddHostNode, node, graph, dependencies, count, call);
}

CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS* call) {
  return forward(cudaGraphHostNodeGetParams, node, call);
}

CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS* call) {
  return forward(cudaGraphHostNodeSetParams, node, call);
}

CUresult cuGraphExecHostNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                      const CUDA_HOST_NODE_PARAMS* call) {
  return forward(cudaGraphExecHostNodeSetParams, executable, node, call);
}

CUresult cuGraphAddEventRecordNode(CUgraphNode* node, CUgraph graph,
                                   const CUgraphNode* dependencies, size_t count, CUevent event) {
  return forward(cudaGraphAddEventRecordNode, node, graph, dependencies, count, event);
}

CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent* event) {
  return forward(cudaGraphEventRecordNodeGetEvent, node, event);
}

CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event) {
  return forward(cudaGraphEventRecordNodeSetEvent, node, event);
}

CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec executable, CUgraphNode node,
                                            CUevent event) {
  return forward(cudaGraphExecEventRecordNodeSetEvent, executable, node, event);
}

CUresult cuGraphAddEventWaitNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                 size_t count, CUevent event) {
  return forward(cudaGraphAddEventWaitNode, node, graph, dependencies, count, event);
}

CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent* event) {
  return forward(cudaGraphEventWaitNodeGetEvent, node, event);
}

CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event) {
  return forward(cudaGraphEventWaitNodeSetEvent, node, event);
}

CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec executable, CUgraphNode node, CUevent event) {
  return forward(cudaGraphExecEventWaitNodeSetEvent, executable, node, event);
}

CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                             size_t count) {
  return forward(cudaGraphAddEmptyNode, node, graph, dependencies, count);
}

CUresult cuGraphAddChildGraphNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                  size_t count, CUgraph child) {
  return forward(cudaGraphAddChildGraphNode, node, graph, dependencies, count, child);
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* child) {
  return forward(cudaGraphChildGraphNodeGetGraph, node, child);
}

CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                            CUgraph child) {
  return forward(cudaGraphExecChildGraphNodeSetParams, executable, node, child);
}

CUresult cuGraphAddMemAllocNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                size_t count, CUDA_MEM_ALLOC_NODE_PARAMS* allocation) {
  return forward(cudaGraphAddMemAllocNode, node, graph, dependencies, count, allocation);
}

CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS* allocation) {
  return forward(cudaGraphMemAllocNodeGetParams, node, allocation);
}

CUresult cuGraphAddMemFreeNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                               size_t count, CUdeviceptr address) {
  return forward(cudaGraphAddMemFreeNode, node, graph, dependencies, count, address);
}

CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr* address) {
  return forward(cudaGraphMemFreeNodeGetParams, node, address);
}

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       CUkernelNodeAttrValue* value) {
  return forward(cudaGraphKernelNodeGetAttribute, node, attribute, value);
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       const CUkernelNodeAttrValue* value) {
  return forward(cudaGraphKernelNodeSetAttribute, node, attribute, value);
}

CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from) {
  return forward(cudaGraphKernelNodeCopyAttributes, to, from);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph,
                                     unsigned long long flags) {
  return forward(cudaGraphInstantiateWithFlags, executable, graph, flags);
}

CUresult cuGraphInstantiate_v2(CUgraphExec* executable, CUgraph graph, CUgraphNode* errorNode,
                               char* log, size_t logBytes) {
  CUDA_GRAPH_INSTANTIATE_PARAMS options{};
  const CUresult error = cuGraphInstantiateWithParams(executable, graph, &options);
  if (errorNode != nullptr) *errorNode = options.hErrNode_out;
  if (log != nullptr && logBytes != 0) *log = '\0';
  return error;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  return forward(cudaGraphExecDestroy, executable);
}

CUresult cuGraphExecGetFlags(CUgraphExec executable, cuuint64_t* flags) {
  return forward(cudaGraphExecGetFlags, executable, flags);
}

CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph,
                           CUgraphExecUpdateResultInfo* outcome) {
  return forward(cudaGraphExecUpdate, executable, graph, outcome);
}

CUresult cuGraphExecUpdate_v1(CUgraphExec executable, CUgraph graph, CUgraphNode* errorNode,
                              CUgraphExecUpdateResult* result) {
  CUgraphExecUpdateResultInfo outcome{};
  const CUresult error = cuGraphExecUpdate(executable, graph, &outcome);
  if (errorNode != nullptr) *errorNode = outcome.errorNode;
  if (result != nullptr) *result = outcome.result;
  return error;
}

CUresult cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode node, unsigned enabled) {
  return forward(cudaGraphNodeSetEnabled, executable, node, enabled);
}

CUresult cuGraphNodeGetEnabled(CUgraphExec executable, CUgraphNode node, unsigned* enabled) {
  return forward(cudaGraphNodeGetEnabled, executable, node, enabled);
}

CUresult cuDeviceGraphMemTrim(CUdevice device) { return forward(cudaDeviceGraphMemTrim, device); }

CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                      void* value) {
  return forward(cudaDeviceGetGraphMemAttribute, device, attribute, value);
}

CUresult cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                      void* value) {
  return forward(cudaDeviceSetGraphMemAttribute, device, attribute, value);
}

CUresult cuUserObjectCreate(CUuserObject* object, void* pointer, CUhostFn destroy, unsigned count,
                            unsigned flags) {
  return forward(cudaUserObjectCreate, object, pointer, destroy, count, flags);
}

CUresult cuUserObjectRetain(CUuserObject object, unsigned count) {
  return forward(cudaUserObjectRetain, object, count);
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned count) {
  return forward(cudaUserObjectRelease, object, count);
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count,
                                 unsigned flags) {
  return forward(cudaGraphRetainUserObject, graph, object, count, flags);
}

CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count) {
  return forward(cudaGraphReleaseUserObject, graph, object, count);
}
