/* The functions of graphs and stream capture. Part of cuda_runtime_api.h. */
#ifndef HEDDLE_GRAPH_API_H
#define HEDDLE_GRAPH_API_H

/* Capture. */
__HEDDLE_STREAM_API(cudaStreamBeginCapture, cudaStream_t stream, enum cudaStreamCaptureMode mode);
__HEDDLE_STREAM_API(cudaStreamBeginCaptureToGraph, cudaStream_t stream, cudaGraph_t graph,
                    const cudaGraphNode_t* dependencies, const cudaGraphEdgeData* data,
                    size_t count, enum cudaStreamCaptureMode mode);
__HEDDLE_STREAM_API(cudaStreamEndCapture, cudaStream_t stream, cudaGraph_t* graph);
__HEDDLE_STREAM_API(cudaStreamIsCapturing, cudaStream_t stream,
                    enum cudaStreamCaptureStatus* status);
__HEDDLE_STREAM_API(cudaStreamGetCaptureInfo, cudaStream_t stream,
                    enum cudaStreamCaptureStatus* status, unsigned long long* id __HEDDLE_OR(0),
                    cudaGraph_t* graph __HEDDLE_OR(0),
                    const cudaGraphNode_t** dependencies __HEDDLE_OR(0),
                    const cudaGraphEdgeData** data __HEDDLE_OR(0), size_t* count __HEDDLE_OR(0));
__HEDDLE_STREAM_API(cudaStreamUpdateCaptureDependencies, cudaStream_t stream,
                    cudaGraphNode_t* dependencies, const cudaGraphEdgeData* data, size_t count,
                    unsigned int flags __HEDDLE_OR(0));
__HEDDLE_API cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode* mode);

/* Graphs and their edges. */
__HEDDLE_API cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned int flags);
__HEDDLE_API cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph);
__HEDDLE_API cudaError_t cudaGraphDestroy(cudaGraph_t graph);
__HEDDLE_API cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
__HEDDLE_API cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path,
                                                unsigned int flags);
__HEDDLE_API cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original,
                                                  cudaGraph_t clone);
__HEDDLE_API cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType* type);
__HEDDLE_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes,
                                           size_t* count);
__HEDDLE_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes,
                                               size_t* count);
__HEDDLE_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from,
                                           cudaGraphNode_t* to, cudaGraphEdgeData* data,
                                           size_t* count);
__HEDDLE_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                      cudaGraphEdgeData* data, size_t* count);
__HEDDLE_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                                        cudaGraphNode_t* nodes,
                                                        cudaGraphEdgeData* data, size_t* count);
__HEDDLE_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                  const cudaGraphNode_t* to,
                                                  const cudaGraphEdgeData* data, size_t count);
__HEDDLE_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                     const cudaGraphNode_t* to,
                                                     const cudaGraphEdgeData* data, size_t count);

/* Nodes. Most types have three functions with the same last parameters: one adds a node, one
   changes it, and one changes its counterpart in an executable graph. */
#define __HEDDLE_ADD_NODE(name, ...)                                      \
  __HEDDLE_API cudaError_t name(cudaGraphNode_t* node, cudaGraph_t graph, \
                                const cudaGraphNode_t* dependencies, size_t count, __VA_ARGS__)
#define __HEDDLE_NODE_API(add, set, setInExecutable, ...)                                    \
  __HEDDLE_ADD_NODE(add, __VA_ARGS__);                                                       \
  __HEDDLE_API cudaError_t set(cudaGraphNode_t node, __VA_ARGS__);                           \
  __HEDDLE_API cudaError_t setInExecutable(cudaGraphExec_t executable, cudaGraphNode_t node, \
                                           __VA_ARGS__)

__HEDDLE_NODE_API(cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams,
                  cudaGraphExecKernelNodeSetParams, const struct cudaKernelNodeParams* kernel);
__HEDDLE_NODE_API(cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams,
                  cudaGraphExecMemcpyNodeSetParams, const struct cudaMemcpy3DParms* copy);
__HEDDLE_NODE_API(cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D,
                  cudaGraphExecMemcpyNodeSetParams1D, void* to, const void* from, size_t bytes,
                  enum cudaMemcpyKind kind);
__HEDDLE_NODE_API(cudaGraphAddMemcpyNodeToSymbol, cudaGraphMemcpyNodeSetParamsToSymbol,
                  cudaGraphExecMemcpyNodeSetParamsToSymbol, const void* symbol, const void* from,
                  size_t bytes, size_t offset, enum cudaMemcpyKind kind);
__HEDDLE_NODE_API(cudaGraphAddMemcpyNodeFromSymbol, cudaGraphMemcpyNodeSetParamsFromSymbol,
                  cudaGraphExecMemcpyNodeSetParamsFromSymbol, void* to, const void* symbol,
                  size_t bytes, size_t offset, enum cudaMemcpyKind kind);
__HEDDLE_NODE_API(cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams,
                  cudaGraphExecMemsetNodeSetParams, const struct cudaMemsetParams* fill);
__HEDDLE_NODE_API(cudaGraphAddHostNode, cudaGraphHostNodeSetParams, cudaGraphExecHostNodeSetParams,
                  const struct cudaHostNodeParams* call);
__HEDDLE_NODE_API(cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent,
                  cudaGraphExecEventRecordNodeSetEvent, cudaEvent_t event);
__HEDDLE_NODE_API(cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent,
                  cudaGraphExecEventWaitNodeSetEvent, cudaEvent_t event);
__HEDDLE_ADD_NODE(cudaGraphAddChildGraphNode, cudaGraph_t child);
__HEDDLE_ADD_NODE(cudaGraphAddMemAllocNode, struct cudaMemAllocNodeParams* allocation);
__HEDDLE_ADD_NODE(cudaGraphAddMemFreeNode, void* pointer);
__HEDDLE_API cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* dependencies, size_t count);
__HEDDLE_API cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* data, size_t count,
                                          struct cudaGraphNodeParams* parameters);
__HEDDLE_API cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node,
                                                struct cudaGraphNodeParams* parameters);
__HEDDLE_API cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable,
                                                    cudaGraphNode_t node,
                                                    struct cudaGraphNodeParams* parameters);
__HEDDLE_API cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable,
                                                              cudaGraphNode_t node,
                                                              cudaGraph_t child);

__HEDDLE_API cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                                      struct cudaKernelNodeParams* kernel);
__HEDDLE_API cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node,
                                                      struct cudaMemcpy3DParms* copy);
__HEDDLE_API cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node,
                                                      struct cudaMemsetParams* fill);
__HEDDLE_API cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node,
                                                    struct cudaHostNodeParams* call);
__HEDDLE_API cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
__HEDDLE_API cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
__HEDDLE_API cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child);
__HEDDLE_API cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                                        struct cudaMemAllocNodeParams* allocation);
__HEDDLE_API cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointerOut);
__HEDDLE_API cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node,
                                                         cudaKernelNodeAttrID attribute,
                                                         cudaKernelNodeAttrValue* value);
__HEDDLE_API cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node,
                                                         cudaKernelNodeAttrID attribute,
                                                         const cudaKernelNodeAttrValue* value);
__HEDDLE_API cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to,
                                                           cudaGraphNode_t from);

/* Conditional nodes. A handle is the address of its value. */
__HEDDLE_API cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle,
                                                          cudaGraph_t graph,
                                                          unsigned int defaultValue __HEDDLE_OR(0),
                                                          unsigned int flags __HEDDLE_OR(0));
#ifdef __CUDA__
static __inline__ __device__ void cudaGraphSetConditional(cudaGraphConditionalHandle __handle,
                                                          unsigned int __value) {
  *(unsigned int*)__handle = __value;
}
#endif

/* Executable graphs. */
__HEDDLE_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                              unsigned long long flags __HEDDLE_OR(0));
__HEDDLE_API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable,
                                                       cudaGraph_t graph,
                                                       unsigned long long flags __HEDDLE_OR(0));
__HEDDLE_STREAM_API(cudaGraphInstantiateWithParams, cudaGraphExec_t* executable, cudaGraph_t graph,
                    cudaGraphInstantiateParams* options);
__HEDDLE_STREAM_API(cudaGraphUpload, cudaGraphExec_t executable, cudaStream_t stream);
__HEDDLE_STREAM_API(cudaGraphLaunch, cudaGraphExec_t executable, cudaStream_t stream);
__HEDDLE_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
__HEDDLE_API cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable,
                                               unsigned long long* flags);
__HEDDLE_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                             cudaGraphExecUpdateResultInfo* outcome);
__HEDDLE_API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 unsigned int enabled);
__HEDDLE_API cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 unsigned int* enabled);

/* The memory of allocation nodes. */
__HEDDLE_API cudaError_t cudaDeviceGraphMemTrim(int device);
__HEDDLE_API cudaError_t cudaDeviceGetGraphMemAttribute(int device,
                                                        enum cudaGraphMemAttributeType attribute,
                                                        void* value);
__HEDDLE_API cudaError_t cudaDeviceSetGraphMemAttribute(int device,
                                                        enum cudaGraphMemAttributeType attribute,
                                                        void* value);

/* User objects. */
__HEDDLE_API cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* pointer,
                                              cudaHostFn_t destroy, unsigned int count,
                                              unsigned int flags);
__HEDDLE_API cudaError_t cudaUserObjectRetain(cudaUserObject_t object,
                                              unsigned int count __HEDDLE_OR(1));
__HEDDLE_API cudaError_t cudaUserObjectRelease(cudaUserObject_t object,
                                               unsigned int count __HEDDLE_OR(1));
__HEDDLE_API cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                   unsigned int count __HEDDLE_OR(1),
                                                   unsigned int flags __HEDDLE_OR(0));
__HEDDLE_API cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                    unsigned int count __HEDDLE_OR(1));

/* CUDA 11's and 12's names for forms that are now the only ones, or that cuda_runtime.h adds. */
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo
#define cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo
#define cudaStreamUpdateCaptureDependencies_v2 cudaStreamUpdateCaptureDependencies
#define cudaGraphGetEdges_v2 cudaGraphGetEdges
#define cudaGraphNodeGetDependencies_v2 cudaGraphNodeGetDependencies
#define cudaGraphNodeGetDependentNodes_v2 cudaGraphNodeGetDependentNodes
#define cudaGraphAddDependencies_v2 cudaGraphAddDependencies
#define cudaGraphRemoveDependencies_v2 cudaGraphRemoveDependencies
#define cudaGraphAddNode_v2 cudaGraphAddNode

#endif
