// Instantiating, launching and updating graphs.
#include "graphs.h"

static int* number;
static cudaStream_t stream;
static cudaGraphExec_t executable;
static cudaGraphNode_t node;

__global__ void subtract(int* number, char amount) { *number -= amount; }

static int run() {
  MUST(cudaGraphLaunch(executable, stream));
  return take(number);
}

static void instantiation() {
  cudaGraph_t graph = newGraph();
  SHOW(cudaGraphInstantiate(nullptr, graph));
  SHOW(cudaGraphInstantiate(&executable, nullptr));
  SHOW(cudaGraphInstantiate(&executable, graph, 1 << 20));
  SHOW(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagUpload));
  SHOW(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  SHOW(cudaGraphLaunch(executable, stream));
  SHOW(cudaGraphLaunch(nullptr, stream));
  SHOW(cudaGraphUpload(nullptr, stream));
  SHOW(cudaGraphExecDestroy(nullptr));
  cudaGraphNode_t a = addAppend(graph, {}, number, 1), b = addAppend(graph, {a}, number, 2);
  cudaGraphInstantiateParams options{};
  options.flags = cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagUseNodePriority |
                  cudaGraphInstantiateFlagAutoFreeOnLaunch;
  options.uploadStream = stream;
  SHOW(cudaGraphInstantiateWithParams(&executable, graph, &options));
  VALUE(options.result_out);
  unsigned long long flags;
  SHOW(cudaGraphExecGetFlags(executable, &flags));
  VALUE(flags);
  VALUE(run());
  MUST(cudaGraphAddDependencies(graph, &b, &a, nullptr, 1));
  SHOW(cudaGraphInstantiateWithParams(&executable, graph, &options));
  VALUE(options.result_out);
  VALUE(options.errNode_out == nullptr);
}

static void ordering() {
  // A launch follows the stream's work and the previous launch, and precedes the stream's next.
  cudaGraph_t graph = newGraph();
  int* second = newNumber();
  addAppend(graph, {addAppend(graph, {}, number, 2)}, number, 3);
  addAppend(graph, {}, second, 4);
  executable = instantiate(graph);
  cudaStream_t another = newStream(cudaStreamNonBlocking);
  {
    Gate gate(stream);
    append<<<1, 1, 0, stream>>>(number, 1);
    append<<<1, 1, 0, stream>>>(second, 1);
    MUST(cudaGraphLaunch(executable, stream));
    MUST(cudaGraphLaunch(executable, another));
    append<<<1, 1, 0, another>>>(second, 5);
    MUST(cudaGraphExecKernelNodeSetParams(executable, nodesOf(graph)[0], Append(number, 9).get()));
    SHOW(cudaStreamQuery(another));
    VALUE(gate.passed());
  }
  VALUE(take(number));
  VALUE(take(second));

  // A copy from pageable memory takes what an earlier node left there.
  static int pageable;
  graph = capture(stream, [] {
    append<<<1, 1, 0, stream>>>(number, 4);
    MUST(cudaMemcpyAsync(&pageable, number, 4, cudaMemcpyDeviceToHost, stream));
    append<<<1, 1, 0, stream>>>(number, 5);
    MUST(cudaMemcpyAsync(number, &pageable, 4, cudaMemcpyHostToDevice, stream));
  });
  executable = instantiate(graph);
  MUST(cudaGraphLaunch(executable, stream));
  VALUE(run());

  cudaEvent_t start = newEvent(), end = newEvent(), found;
  graph = newGraph();
  MUST(cudaGraphAddEventRecordNode(&node, graph, nullptr, 0, start));
  node = addAppend(graph, {node}, number, 1);
  MUST(cudaGraphAddEventRecordNode(&node, graph, &node, 1, end));
  SHOW(cudaGraphEventWaitNodeGetEvent(node, &found));
  SHOW(cudaGraphEventRecordNodeGetEvent(node, &found));
  VALUE(found == end);
  cudaGraph_t waiter = newGraph();
  MUST(cudaGraphAddEventWaitNode(&node, waiter, nullptr, 0, end));
  addAppend(waiter, {node}, number, 2);
  executable = instantiate(graph);
  cudaGraphExec_t waiting = instantiate(waiter);
  {
    Gate gate(stream);
    MUST(cudaGraphLaunch(executable, stream));
    MUST(cudaGraphLaunch(waiting, another));
    SHOW(cudaEventQuery(end));
  }
  VALUE(take(number));
  float milliseconds;
  SHOW(cudaEventElapsedTime(&milliseconds, start, end));
}

static void setters() {
  cudaGraph_t graph = newGraph(), child = newGraph();
  int* buffer = newNumber(16);
  int host[16] = {5};
  cudaGraphNode_t fillNode, rowsNode, copyNode, childNode;
  cudaMemsetParams fill = {buffer, 0, 3, 4, 1, 1}, rows = {buffer + 8, 16, 3, 4, 1, 2};
  MUST(cudaGraphAddMemsetNode(&fillNode, graph, nullptr, 0, &fill));
  MUST(cudaGraphAddMemsetNode(&rowsNode, graph, nullptr, 0, &rows));
  MUST(cudaGraphAddMemcpyNode1D(&copyNode, graph, &fillNode, 1, number, buffer, 4,
                                cudaMemcpyDefault));
  cudaGraphNode_t kernel = addAppend(graph, {copyNode}, number, 1), empty = addEmpty(graph);
  addAppend(child, {}, number, 2);
  MUST(cudaGraphAddChildGraphNode(&childNode, graph, &kernel, 1, child));
  executable = instantiate(graph);
  VALUE(run());
  fill.value = 4, fill.width = 2;
  SHOW(cudaGraphExecMemsetNodeSetParams(executable, fillNode, &fill));
  SHOW(cudaGraphExecMemsetNodeSetParams(executable, kernel, &fill));
  SHOW(cudaGraphExecMemsetNodeSetParams(executable, fillNode, &rows));
  rows.width = 2;
  SHOW(cudaGraphExecMemsetNodeSetParams(executable, rowsNode, &rows));
  MUST(cudaGraphExecMemsetNodeSetParams(executable, fillNode, &fill));
  VALUE(run());
  SHOW(
      cudaGraphExecMemcpyNodeSetParams1D(executable, copyNode, number, host, 4, cudaMemcpyDefault));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(executable, copyNode, number, buffer, 0,
                                          cudaMemcpyDefault));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(executable, copyNode, number, buffer + 4, 2,
                                          cudaMemcpyDefault));
  SHOW(cudaGraphExecKernelNodeSetParams(executable, addAppend(graph, {}, number, 0),
                                        Append(number, 1).get()));
  Append other(number, 3);
  other.func = reinterpret_cast<void*>(subtract);
  SHOW(cudaGraphExecKernelNodeSetParams(executable, kernel, &other));
  VALUE(run());
  MUST(cudaGraphKernelNodeSetParams(nodesOf(child)[0], Append(number, 6).get()));
  SHOW(cudaGraphExecChildGraphNodeSetParams(executable, childNode, child));
  SHOW(cudaGraphExecChildGraphNodeSetParams(executable, childNode, newGraph()));
  VALUE(run());
  cudaGraph_t inner;
  MUST(cudaGraphChildGraphNodeGetGraph(childNode, &inner));
  SHOW(cudaGraphExecKernelNodeSetParams(executable, nodesOf(inner)[0], Append(number, 7).get()));
  unsigned enabled = 9;
  SHOW(cudaGraphNodeSetEnabled(executable, empty, 0));
  SHOW(cudaGraphNodeSetEnabled(executable, childNode, 0));
  SHOW(cudaGraphNodeGetEnabled(executable, empty, &enabled));
  SHOW(cudaGraphNodeSetEnabled(executable, kernel, 0));
  SHOW(cudaGraphExecKernelNodeSetParams(executable, kernel, Append(number, 8).get()));
  SHOW(cudaGraphNodeGetEnabled(executable, kernel, &enabled));
  VALUE(enabled);
  VALUE(run());
  SHOW(cudaGraphNodeSetEnabled(executable, kernel, 5));
  VALUE(run());
}

static void update(const char* label, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info{};
  const cudaError_t error = cudaGraphExecUpdate(executable, graph, &info);
  cudaGetLastError();
  const auto numberOf = [nodes = nodesOf(graph)](cudaGraphNode_t wanted) {
    for (size_t i = 0; i < nodes.size(); ++i) {
      if (nodes[i] == wanted) return int(i);
    }
    return -1;
  };
  printf("%s: %s, result %d, node %d from %d, gives %d\n", label, cudaGetErrorName(error),
         info.result, numberOf(info.errorNode), numberOf(info.errorFromNode), run());
}

static void updates() {
  cudaGraph_t graph = newGraph(), original = graph;
  addAppend(graph, {addAppend(graph, {addEmpty(graph)}, number, 1)}, number, 2);
  executable = instantiate(graph);
  graph = newGraph();
  addAppend(graph, {addAppend(graph, {addEmpty(graph)}, number, 3)}, number, 4);
  update("the same shape", graph);
  SHOW(cudaGraphExecKernelNodeSetParams(executable, nodesOf(graph)[1], Append(number, 5).get()));
  SHOW(cudaGraphExecKernelNodeSetParams(executable, nodesOf(original)[1], Append(number, 5).get()));
  SHOW(cudaGraphExecUpdate(executable, graph, nullptr));
  addEmpty(graph);
  update("one more node", graph);
  graph = newGraph();
  addEmpty(graph, {addAppend(graph, {addEmpty(graph)}, number, 6)});
  update("another type", graph);
  graph = newGraph();
  node = addEmpty(graph);
  addAppend(graph, {node}, number, 6), addAppend(graph, {node}, number, 7);
  update("another edge", graph);
  graph = newGraph();
  addAppend(graph, {addEmpty(graph)}, number, 6), addAppend(graph, {}, number, 7);
  update("an edge less", graph);
  graph = newGraph();
  cudaGraphNode_t last = addAppend(graph, {}, number, 9);
  node = addAppend(graph, {addEmpty(graph)}, number, 8);
  MUST(cudaGraphAddDependencies(graph, &node, &last, nullptr, 1));
  update("built in another order", graph);
  MUST(cudaGraphNodeSetEnabled(executable, nodesOf(original)[1], 0));
  update("with a disabled node", original);

  int* buffer = newNumber(4);
  int* pinned;
  MUST(cudaMallocHost(&pinned, 16));
  *pinned = 0;
  const auto copying = [](const int* from, size_t bytes) {
    return capture(stream,
                   [&] { cudaMemcpyAsync(number, from, bytes, cudaMemcpyDefault, stream); });
  };
  executable = instantiate(copying(buffer, 4));
  update("a shorter copy", copying(buffer + 1, 2));
  update("a copy from the host", copying(pinned, 4));
}

int main() {
  number = newNumber();
  stream = newStream();
  append<<<1, 1>>>(number, 0);
  instantiation();
  ordering();
  setters();
  updates();
}
