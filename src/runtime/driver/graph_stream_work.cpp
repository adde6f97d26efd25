// The driver API's graph functions that take a stream. This file is compiled twice: see entry.h.

#include "runtime/driver/entry.h"

using namespace heddle::runtime;

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return forward(cudaStreamBeginCapture, stream, mode);
}

CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
                                     const CUgraphNode* dependencies, const CUgraphEdgeData* data,
                                     size_t count, CUstreamCaptureMode mode) {
  return forward(cudaStreamBeginCaptureToGraph, stream, graph, dependencies, data, count, mode);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  return forward(cudaStreamEndCapture, stream, graph);
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return forward(cudaStreamIsCapturing, stream, status);
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                CUgraph* graph, const CUgraphNode** dependencies,
                                const CUgraphEdgeData** data, size_t* count) {
  return forward(cudaStreamGetCaptureInfo, stream, status, id, graph, dependencies, data, count);
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                   CUgraph* graph, const CUgraphNode** dependencies,
                                   size_t* count) {
  return cuStreamGetCaptureInfo(stream, status, id, graph, dependencies, nullptr, count);
}

CUresult cuStreamGetCaptureInfo_v1(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id) {
  return cuStreamGetCaptureInfo_v2(stream, status, id, nullptr, nullptr, nullptr);
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* dependencies,
                                           const CUgraphEdgeData* data, size_t count,
                                           unsigned flags) {
  return forward(cudaStreamUpdateCaptureDependencies, stream, dependencies, data, count, flags);
}

CUresult cuStreamUpdateCaptureDependencies_v1(CUstream stream, CUgraphNode* dependencies,
                                              size_t count, unsigned flags) {
  return cuStreamUpdateCaptureDependencies(stream, dependencies, nullptr, count, flags);
}

CUresult cuGraphInstantiateWithParams(CUgraphExec* executable, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS* options) {
  return forward(cudaGraphInstantiateWithParams, executable, graph, options);
}

CUresult cuGraphUpload(CUgraphExec executable, CUstream stream) {
  return forward(cudaGraphUpload, executable, stream);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  return forward(cudaGraphLaunch, executable, stream);
}
