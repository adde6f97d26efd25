// Stream capture: the work given to a stream becomes the nodes of a graph, and does not run.
//
// Each stream in a capture has a frontier: the nodes that its next one will depend on. Recording an
// event keeps the frontier, and waiting for that event adds it to the waiting stream's, which
// thereby joins the capture. While there is no capture, each hook here costs one atomic load.
#pragma once

#include <exception>
#include <functional>

#include "runtime/streams.h"

namespace heddle::runtime::graph {

class Graph;

// A new graph is made if `graph` is null.
void beginCapture(const Stream& stream, cudaStreamCaptureMode mode, cudaGraph_t graph = nullptr,
                  const cudaGraphNode_t* dependencies = nullptr,
                  const cudaGraphEdgeData* data = nullptr, std::size_t count = 0);
cudaGraph_t endCapture(const Stream& stream);

// The arrays last until the stream's frontier changes.
struct CaptureInfo {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  unsigned long long id = 0;
  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* dependencies = nullptr;
  const cudaGraphEdgeData* data = nullptr;
  std::size_t count = 0;
};

CaptureInfo describeCapture(const Stream& stream);
void updateFrontier(const Stream& stream, const cudaGraphNode_t* dependencies,
                    const cudaGraphEdgeData* data, std::size_t count, unsigned flags);
cudaStreamCaptureMode exchangeCaptureMode(cudaStreamCaptureMode mode);

// Hooks that take over a call. They return false, or null, if it has nothing to do with a capture.
bool captureWork(const Stream& stream, const Work& work);
bool captureRecord(const Stream& stream, cudaEvent_t event, unsigned flags);
bool captureWait(const Stream& stream, cudaEvent_t event, unsigned flags);
void* captureAllocation(const Stream& stream, std::size_t bytes);
bool captureFree(const Stream& stream, const void* pointer);

// Hooks that fail a call which a graph could not stand for, and invalidate the captures concerned.

// The stream is to be used for real. The legacy stream would involve every blocking one.
void requireNotCaptured(const Stream& stream);
void requireNotCaptured(const Context& context);
void requireNotCaptured(const Event& event, bool invalidates = true);
// For calls such as cudaMalloc, which a replay would leave out. The capture modes say whose count.
void requireSafeForCaptures();

// A launch that fails would be missing from the graph, and programs seldom check for that.
class InvalidateOnFailure {
 public:
  explicit InvalidateOnFailure(const Stream& stream) : stream_(stream) {}
  ~InvalidateOnFailure();

 private:
  const Stream& stream_;
  int exceptions_ = std::uncaught_exceptions();
};

// For a stream that is being destroyed.
void leaveCapture(const Stream& stream);
void abandonCapturesIf(const std::function<bool(const Graph&)>& unwanted);

}  // namespace heddle::runtime::graph
