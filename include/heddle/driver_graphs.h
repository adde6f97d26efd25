/* The driver API's graphs. Part of cuda.h. */
#ifndef HEDDLE_DRIVER_GRAPHS_H
#define HEDDLE_DRIVER_GRAPHS_H

#include "driver_graph_types.h"

/* Capture. */
__HEDDLE_DRIVER_STREAM_API_V2(cuStreamBeginCapture, CUstream stream, CUstreamCaptureMode mode);
__HEDDLE_DRIVER_STREAM_API(cuStreamBeginCaptureToGraph, CUstream stream, CUgraph graph,
                           const CUgraphNode* dependencies, const CUgraphEdgeData* data,
                           size_t count, CUstreamCaptureMode mode);
__HEDDLE_DRIVER_STREAM_API(cuStreamEndCapture, CUstream stream, CUgraph* graph);
__HEDDLE_DRIVER_STREAM_API(cuStreamIsCapturing, CUstream stream, CUstreamCaptureStatus* status);
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_STREAM_NAME, cuStreamGetCaptureInfo, CUstream stream,
                           CUstreamCaptureStatus* status, cuuint64_t* id);
__HEDDLE_DRIVER_STREAM_API(cuStreamGetCaptureInfo_v2, CUstream stream,
                           CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
                           const CUgraphNode** dependencies, size_t* count);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_STREAM_NAME, cuStreamGetCaptureInfo, _v3,
                            CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                            CUgraph* graph, const CUgraphNode** dependencies,
                            const CUgraphEdgeData** data, size_t* count);
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_STREAM_NAME, cuStreamUpdateCaptureDependencies,
                           CUstream stream, CUgraphNode* dependencies, size_t count,
                           unsigned int flags);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_STREAM_NAME, cuStreamUpdateCaptureDependencies, _v2,
                            CUstream stream, CUgraphNode* dependencies, const CUgraphEdgeData* data,
                            size_t count, unsigned int flags);
__HEDDLE_DRIVER_API(cuThreadExchangeStreamCaptureMode, CUstreamCaptureMode* mode);

/* Graphs and their edges. */
__HEDDLE_DRIVER_API(cuGraphCreate, CUgraph* graph, unsigned int flags);
__HEDDLE_DRIVER_API(cuGraphClone, CUgraph* clone, CUgraph graph);
__HEDDLE_DRIVER_API(cuGraphDestroy, CUgraph graph);
__HEDDLE_DRIVER_API(cuGraphDestroyNode, CUgraphNode node);
__HEDDLE_DRIVER_API(cuGraphDebugDotPrint, CUgraph graph, const char* path, unsigned int flags);
__HEDDLE_DRIVER_API(cuGraphNodeFindInClone, CUgraphNode* node, CUgraphNode original, CUgraph clone);
__HEDDLE_DRIVER_API(cuGraphNodeGetType, CUgraphNode node, CUgraphNodeType* type);
__HEDDLE_DRIVER_API(cuGraphGetNodes, CUgraph graph, CUgraphNode* nodes, size_t* count);
__HEDDLE_DRIVER_API(cuGraphGetRootNodes, CUgraph graph, CUgraphNode* nodes, size_t* count);
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_NAME, cuGraphGetEdges, CUgraph graph, CUgraphNode* from,
                           CUgraphNode* to, size_t* count);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_NAME, cuGraphGetEdges, _v2, CUgraph graph,
                            CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* data,
                            size_t* count);
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_NAME, cuGraphNodeGetDependencies, CUgraphNode node,
                           CUgraphNode* nodes, size_t* count);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_NAME, cuGraphNodeGetDependencies, _v2, CUgraphNode node,
                            CUgraphNode* nodes, CUgraphEdgeData* data, size_t* count);
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_NAME, cuGraphNodeGetDependentNodes, CUgraphNode node,
                           CUgraphNode* nodes, size_t* count);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_NAME, cuGraphNodeGetDependentNodes, _v2,
                            CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* data,
                            size_t* count);
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_NAME, cuGraphAddDependencies, CUgraph graph,
                           const CUgraphNode* from, const CUgraphNode* to, size_t count);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_NAME, cuGraphAddDependencies, _v2, CUgraph graph,
                            const CUgraphNode* from, const CUgraphNode* to,
                            const CUgraphEdgeData* data, size_t count);
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_NAME, cuGraphRemoveDependencies, CUgraph graph,
                           const CUgraphNode* from, const CUgraphNode* to, size_t count);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_NAME, cuGraphRemoveDependencies, _v2, CUgraph graph,
                            const CUgraphNode* from, const CUgraphNode* to,
                            const CUgraphEdgeData* data, size_t count);

/* Nodes. */
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_NAME, cuGraphAddNode, CUgraphNode* node, CUgraph graph,
                           const CUgraphNode* dependencies, size_t count,
                           CUgraphNodeParams* parameters);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_NAME, cuGraphAddNode, _v2, CUgraphNode* node,
                            CUgraph graph, const CUgraphNode* dependencies,
                            const CUgraphEdgeData* data, size_t count,
                            CUgraphNodeParams* parameters);
__HEDDLE_DRIVER_API(cuGraphNodeSetParams, CUgraphNode node, CUgraphNodeParams* parameters);
__HEDDLE_DRIVER_API(cuGraphExecNodeSetParams, CUgraphExec executable, CUgraphNode node,
                    CUgraphNodeParams* parameters);
__HEDDLE_DRIVER_API_V2(cuGraphAddKernelNode, CUgraphNode* node, CUgraph graph,
                       const CUgraphNode* dependencies, size_t count,
                       const CUDA_KERNEL_NODE_PARAMS* kernel);
__HEDDLE_DRIVER_API_V2(cuGraphKernelNodeGetParams, CUgraphNode node,
                       CUDA_KERNEL_NODE_PARAMS* kernel);
__HEDDLE_DRIVER_API_V2(cuGraphKernelNodeSetParams, CUgraphNode node,
                       const CUDA_KERNEL_NODE_PARAMS* kernel);
__HEDDLE_DRIVER_API_V2(cuGraphExecKernelNodeSetParams, CUgraphExec executable, CUgraphNode node,
                       const CUDA_KERNEL_NODE_PARAMS* kernel);
__HEDDLE_DRIVER_API(cuGraphAddMemcpyNode, CUgraphNode* node, CUgraph graph,
                    const CUgraphNode* dependencies, size_t count, const CUDA_MEMCPY3D* copy,
                    CUcontext context);
__HEDDLE_DRIVER_API(cuGraphMemcpyNodeGetParams, CUgraphNode node, CUDA_MEMCPY3D* copy);
__HEDDLE_DRIVER_API(cuGraphMemcpyNodeSetParams, CUgraphNode node, const CUDA_MEMCPY3D* copy);
__HEDDLE_DRIVER_API(cuGraphExecMemcpyNodeSetParams, CUgraphExec executable, CUgraphNode node,
                    const CUDA_MEMCPY3D* copy, CUcontext context);
__HEDDLE_DRIVER_API(cuGraphAddMemsetNode, CUgraphNode* node, CUgraph graph,
                    const CUgraphNode* dependencies, size_t count,
                    const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext context);
__HEDDLE_DRIVER_API(cuGraphMemsetNodeGetParams, CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* fill);
__HEDDLE_DRIVER_API(cuGraphMemsetNodeSetParams, CUgraphNode node,
                    const CUDA_MEMSET_NODE_PARAMS* fill);
__HEDDLE_DRIVER_API(cuGraphExecMemsetNodeSetParams, CUgraphExec executable, CUgraphNode node,
                    const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext context);
__HEDDLE_DRIVER_API(cuGraphAddHostNode, CUgraphNode* node, CUgraph graph,
                    const CUgraphNode* dependencies, size_t count,
                    const CUDA_HOST_NODE_PARAMS* call);
__HEDDLE_DRIVER_API(cuGraphHostNodeGetParams, CUgraphNode node, CUDA_HOST_NODE_PARAMS* call);
__HEDDLE_DRIVER_API(cuGraphHostNodeSetParams, CUgraphNode node, const CUDA_HOST_NODE_PARAMS* call);
__HEDDLE_DRIVER_API(cuGraphExecHostNodeSetParams, CUgraphExec executable, CUgraphNode node,
                    const CUDA_HOST_NODE_PARAMS* call);
__HEDDLE_DRIVER_API(cuGraphAddEventRecordNode, CUgraphNode* node, CUgraph graph,
                    const CUgraphNode* dependencies, size_t count, CUevent event);
__HEDDLE_DRIVER_API(cuGraphEventRecordNodeGetEvent, CUgraphNode node, CUevent* event);
__HEDDLE_DRIVER_API(cuGraphEventRecordNodeSetEvent, CUgraphNode node, CUevent event);
__HEDDLE_DRIVER_API(cuGraphExecEventRecordNodeSetEvent, CUgraphExec executable, CUgraphNode node,
                    CUevent event);
__HEDDLE_DRIVER_API(cuGraphAddEventWaitNode, CUgraphNode* node, CUgraph graph,
                    const CUgraphNode* dependencies, size_t count, CUevent event);
__HEDDLE_DRIVER_API(cuGraphEventWaitNodeGetEvent, CUgraphNode node, CUevent* event);
__HEDDLE_DRIVER_API(cuGraphEventWaitNodeSetEvent, CUgraphNode node, CUevent event);
__HEDDLE_DRIVER_API(cuGraphExecEventWaitNodeSetEvent, CUgraphExec executable, CUgraphNode node,
                    CUevent event);
__HEDDLE_DRIVER_API(cuGraphAddEmptyNode, CUgraphNode* node, CUgraph graph,
                    const CUgraphNode* dependencies, size_t count);
__HEDDLE_DRIVER_API(cuGraphAddChildGraphNode, CUgraphNode* node, CUgraph graph,
                    const CUgraphNode* dependencies, size_t count, CUgraph child);
__HEDDLE_DRIVER_API(cuGraphChildGraphNodeGetGraph, CUgraphNode node, CUgraph* child);
__HEDDLE_DRIVER_API(cuGraphExecChildGraphNodeSetParams, CUgraphExec executable, CUgraphNode node,
                    CUgraph child);
__HEDDLE_DRIVER_API(cuGraphAddMemAllocNode, CUgraphNode* node, CUgraph graph,
                    const CUgraphNode* dependencies, size_t count,
                    CUDA_MEM_ALLOC_NODE_PARAMS* allocation);
__HEDDLE_DRIVER_API(cuGraphMemAllocNodeGetParams, CUgraphNode node,
                    CUDA_MEM_ALLOC_NODE_PARAMS* allocation);
__HEDDLE_DRIVER_API(cuGraphAddMemFreeNode, CUgraphNode* node, CUgraph graph,
                    const CUgraphNode* dependencies, size_t count, CUdeviceptr address);
__HEDDLE_DRIVER_API(cuGraphMemFreeNodeGetParams, CUgraphNode node, CUdeviceptr* address);
__HEDDLE_DRIVER_API(cuGraphKernelNodeGetAttribute, CUgraphNode node, CUkernelNodeAttrID attribute,
                    CUkernelNodeAttrValue* value);
__HEDDLE_DRIVER_API(cuGraphKernelNodeSetAttribute, CUgraphNode node, CUkernelNodeAttrID attribute,
                    const CUkernelNodeAttrValue* value);
__HEDDLE_DRIVER_API(cuGraphKernelNodeCopyAttributes, CUgraphNode to, CUgraphNode from);
__HEDDLE_DRIVER_API(cuGraphConditionalHandleCreate, CUgraphConditionalHandle* handle, CUgraph graph,
                    CUcontext context, unsigned int defaultValue, unsigned int flags);

/* Executable graphs. */
__HEDDLE_DRIVER_API(cuGraphInstantiateWithFlags, CUgraphExec* executable, CUgraph graph,
                    unsigned long long flags);
__HEDDLE_DRIVER_NAME(cuGraphInstantiate, cuGraphInstantiateWithFlags, CUgraphExec* executable,
                     CUgraph graph, unsigned long long flags);
__HEDDLE_DRIVER_NAME(cuGraphInstantiate_v2, cuGraphInstantiate, CUgraphExec* executable,
                     CUgraph graph, CUgraphNode* errorNode, char* log, size_t logBytes);
__HEDDLE_DRIVER_STREAM_API(cuGraphInstantiateWithParams, CUgraphExec* executable, CUgraph graph,
                           CUDA_GRAPH_INSTANTIATE_PARAMS* options);
__HEDDLE_DRIVER_STREAM_API(cuGraphUpload, CUgraphExec executable, CUstream stream);
__HEDDLE_DRIVER_STREAM_API(cuGraphLaunch, CUgraphExec executable, CUstream stream);
__HEDDLE_DRIVER_API(cuGraphExecDestroy, CUgraphExec executable);
__HEDDLE_DRIVER_API(cuGraphExecGetFlags, CUgraphExec executable, cuuint64_t* flags);
__HEDDLE_DRIVER_FIRST_FORM(__HEDDLE_DRIVER_NAME, cuGraphExecUpdate, CUgraphExec executable,
                           CUgraph graph, CUgraphNode* errorNode, CUgraphExecUpdateResult* result);
__HEDDLE_DRIVER_LATEST_FORM(__HEDDLE_DRIVER_NAME, cuGraphExecUpdate, _v2, CUgraphExec executable,
                            CUgraph graph, CUgraphExecUpdateResultInfo* outcome);
__HEDDLE_DRIVER_API(cuGraphNodeSetEnabled, CUgraphExec executable, CUgraphNode node,
                    unsigned int enabled);
__HEDDLE_DRIVER_API(cuGraphNodeGetEnabled, CUgraphExec executable, CUgraphNode node,
                    unsigned int* enabled);

/* The memory of allocation nodes, and user objects. */
__HEDDLE_DRIVER_API(cuDeviceGraphMemTrim, CUdevice device);
__HEDDLE_DRIVER_API(cuDeviceGetGraphMemAttribute, CUdevice device, CUgraphMem_attribute attribute,
                    void* value);
__HEDDLE_DRIVER_API(cuDeviceSetGraphMemAttribute, CUdevice device, CUgraphMem_attribute attribute,
                    void* value);
__HEDDLE_DRIVER_API(cuUserObjectCreate, CUuserObject* object, void* pointer, CUhostFn destroy,
                    unsigned int count, unsigned int flags);
__HEDDLE_DRIVER_API(cuUserObjectRetain, CUuserObject object, unsigned int count);
__HEDDLE_DRIVER_API(cuUserObjectRelease, CUuserObject object, unsigned int count);
__HEDDLE_DRIVER_API(cuGraphRetainUserObject, CUgraph graph, CUuserObject object, unsigned int count,
                    unsigned int flags);
__HEDDLE_DRIVER_API(cuGraphReleaseUserObject, CUgraph graph, CUuserObject object,
                    unsigned int count);

/* These changed their parameters in CUDA 11, 12 or 13. A call gets the form that its arguments fit:
   the suffixes are those for seven arguments down to three. */
#define __HEDDLE_EIGHTH(a, b, c, d, e, f, g, h, ...) h
#define __HEDDLE_FORM(name, seven, six, five, four, three, ...)                                   \
  __HEDDLE_EIGHTH(__VA_ARGS__, name##seven, name##six, name##five, name##four, name##three, 0, 0, \
                  0)(__VA_ARGS__)
#define cuStreamGetCaptureInfo(...) \
  __HEDDLE_FORM(cuStreamGetCaptureInfo, _v3, _v2, _v2, _v2, _v1, __VA_ARGS__)
#define cuStreamUpdateCaptureDependencies(...) \
  __HEDDLE_FORM(cuStreamUpdateCaptureDependencies, _v2, _v2, _v2, _v1, _v1, __VA_ARGS__)
#define cuGraphGetEdges(...) __HEDDLE_FORM(cuGraphGetEdges, _v2, _v2, _v2, _v1, _v1, __VA_ARGS__)
#define cuGraphNodeGetDependencies(...) \
  __HEDDLE_FORM(cuGraphNodeGetDependencies, _v2, _v2, _v2, _v2, _v1, __VA_ARGS__)
#define cuGraphNodeGetDependentNodes(...) \
  __HEDDLE_FORM(cuGraphNodeGetDependentNodes, _v2, _v2, _v2, _v2, _v1, __VA_ARGS__)
#define cuGraphAddDependencies(...) \
  __HEDDLE_FORM(cuGraphAddDependencies, _v2, _v2, _v2, _v1, _v1, __VA_ARGS__)
#define cuGraphRemoveDependencies(...) \
  __HEDDLE_FORM(cuGraphRemoveDependencies, _v2, _v2, _v2, _v1, _v1, __VA_ARGS__)
#define cuGraphAddNode(...) __HEDDLE_FORM(cuGraphAddNode, _v2, _v2, _v1, _v1, _v1, __VA_ARGS__)
#define cuGraphInstantiate(...) \
  __HEDDLE_FORM(cuGraphInstantiate, _v2, _v2, _v2, _v2, WithFlags, __VA_ARGS__)
#define cuGraphExecUpdate(...) \
  __HEDDLE_FORM(cuGraphExecUpdate, _v1, _v1, _v1, _v1, _v2, __VA_ARGS__)

#endif
