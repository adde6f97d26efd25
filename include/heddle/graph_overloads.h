// C++ forms of the graph functions: those of CUDA 11 and 12, and those that take typed arguments.
// Part of cuda_runtime.h.
#pragma once

// The older forms are templates, so that the current one wins a call that would fit either.
#define __HEDDLE_OLDER \
  template <int = 0>   \
  static inline cudaError_t

extern "C++" {

__HEDDLE_OLDER cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                        unsigned long long* id, cudaGraph_t* graph,
                                        const cudaGraphNode_t** dependencies, size_t* count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, nullptr, count);
}

__HEDDLE_OLDER cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                   cudaGraphNode_t* dependencies, size_t count,
                                                   unsigned int flags = 0) {
  return cudaStreamUpdateCaptureDependencies(stream, dependencies, nullptr, count, flags);
}

__HEDDLE_OLDER cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                 size_t* count) {
  return cudaGraphGetEdges(graph, from, to, nullptr, count);
}

__HEDDLE_OLDER cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                            size_t* count) {
  return cudaGraphNodeGetDependencies(node, nodes, nullptr, count);
}

__HEDDLE_OLDER cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                              size_t* count) {
  return cudaGraphNodeGetDependentNodes(node, nodes, nullptr, count);
}

__HEDDLE_OLDER cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, nullptr, count);
}

__HEDDLE_OLDER cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                           const cudaGraphNode_t* to, size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, nullptr, count);
}

__HEDDLE_OLDER cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                const cudaGraphNode_t* dependencies, size_t count,
                                cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode(node, graph, dependencies, nullptr, count, parameters);
}

__HEDDLE_OLDER cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                    cudaGraphNode_t* errorNode, char* log, size_t logBytes) {
  cudaGraphInstantiateParams options = {};
  const cudaError_t error = cudaGraphInstantiateWithParams(executable, graph, &options);
  if (errorNode != nullptr) *errorNode = options.errNode_out;
  if (log != nullptr && logBytes != 0) *log = '\0';
  return error;
}

__HEDDLE_OLDER cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                   cudaGraphNode_t* errorNode, cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo outcome = {};
  const cudaError_t error = cudaGraphExecUpdate(executable, graph, &outcome);
  if (errorNode != nullptr) *errorNode = outcome.errorNode;
  if (result != nullptr) *result = outcome.result;
  return error;
}

#undef __HEDDLE_OLDER

// Variables.

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                         const cudaGraphNode_t* dependencies,
                                                         size_t count, const T& symbol,
                                                         const void* from, size_t bytes,
                                                         size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count, (const void*)&symbol,
                                          from, bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                           const cudaGraphNode_t* dependencies,
                                                           size_t count, void* to, const T& symbol,
                                                           size_t bytes, size_t offset,
                                                           cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, to,
                                            (const void*)&symbol, bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node,
                                                               const T& symbol, const void* from,
                                                               size_t bytes, size_t offset,
                                                               cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void*)&symbol, from, bytes, offset,
                                                kind);
}

template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                                 const T& symbol, size_t bytes,
                                                                 size_t offset,
                                                                 cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, (const void*)&symbol, bytes, offset,
                                                  kind);
}

template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(
    cudaGraphExec_t executable, cudaGraphNode_t node, const T& symbol, const void* from,
    size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, node, (const void*)&symbol, from,
                                                    bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable,
                                                                     cudaGraphNode_t node, void* to,
                                                                     const T& symbol, size_t bytes,
                                                                     size_t offset,
                                                                     cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, to, (const void*)&symbol,
                                                      bytes, offset, kind);
}

// An object that was made with new.
template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, T* wrapped,
                                               unsigned int count, unsigned int flags) {
  const cudaHostFn_t destroy = [](void* pointer) { delete static_cast<T*>(pointer); };
  return ::cudaUserObjectCreate(object, wrapped, destroy, count, flags);
}

}  // extern "C++"
