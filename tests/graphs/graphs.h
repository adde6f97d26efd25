// What the programs about graphs share. Their .expected files are an H100's output.
#pragma once

#include <vector>

#include "../runtime/probe.h"

__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

inline int* newNumber(size_t count = 1) {
  int* number;
  MUST(cudaMalloc(&number, count * sizeof(int)));
  MUST(cudaMemset(number, 0, count * sizeof(int)));
  MUST(cudaDeviceSynchronize());
  return number;
}

// Waits for the device, and returns the number that it then clears.
inline int take(int* number) {
  MUST(cudaDeviceSynchronize());
  const int value = fetch(number);
  MUST(cudaMemset(number, 0, sizeof(int)));
  MUST(cudaDeviceSynchronize());
  return value;
}

inline cudaStream_t newStream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream;
  MUST(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline cudaEvent_t newEvent() {
  cudaEvent_t event;
  MUST(cudaEventCreate(&event));
  return event;
}

inline cudaGraph_t newGraph() {
  cudaGraph_t graph;
  MUST(cudaGraphCreate(&graph, 0));
  return graph;
}

inline cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t executable;
  MUST(cudaGraphInstantiate(&executable, graph, flags));
  return executable;
}

// The parameters of append<<<1, 1>>>(number, digit).
struct Append : cudaKernelNodeParams {
  Append(int* number, int digit) : cudaKernelNodeParams{}, number(number), digit(digit) {
    func = reinterpret_cast<void*>(append);
    gridDim = blockDim = 1;
    kernelParams = arguments;
  }
  const cudaKernelNodeParams* get() const { return this; }

  int* number;
  int digit;
  void* arguments[2] = {&number, &digit};
};

inline cudaGraphNode_t addAppend(cudaGraph_t graph, std::vector<cudaGraphNode_t> after, int* number,
                                 int digit) {
  cudaGraphNode_t node;
  MUST(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(),
                              Append(number, digit).get()));
  return node;
}

inline cudaGraphNode_t addEmpty(cudaGraph_t graph, std::vector<cudaGraphNode_t> after = {}) {
  cudaGraphNode_t node;
  MUST(cudaGraphAddEmptyNode(&node, graph, after.data(), after.size()));
  return node;
}

inline std::vector<cudaGraphNode_t> nodesOf(cudaGraph_t graph) {
  size_t count;
  MUST(cudaGraphGetNodes(graph, nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count != 0) MUST(cudaGraphGetNodes(graph, nodes.data(), &count));
  return nodes;
}

// Prints each node's type, and the numbers of the nodes that it depends on.
inline void describe(const char* label, cudaGraph_t graph) {
  const auto nodes = nodesOf(graph);
  printf("%s:", label);
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type;
    cudaGraphNode_t before[16];
    size_t count = 16;
    MUST(cudaGraphNodeGetType(node, &type));
    MUST(cudaGraphNodeGetDependencies(node, before, nullptr, &count));
    printf(" type %d after", type);
    for (size_t number = 0; number < nodes.size(); ++number) {
      for (size_t i = 0; i < count; ++i) {
        if (before[i] == nodes[number]) printf(" %zu", number);
      }
    }
    printf(";");
  }
  printf("\n");
}

template <class Body>
cudaGraph_t capture(cudaStream_t stream, Body body) {
  cudaGraph_t graph;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  body();
  MUST(cudaStreamEndCapture(stream, &graph));
  return graph;
}
