// Memory that a graph allocates and frees.
#include "graphs.h"

constexpr size_t kBytes = 64 << 20;
static int *number, *block;
static cudaStream_t stream;
static cudaGraphNode_t node;

static cudaMemAllocNodeParams request(size_t bytes) {
  cudaMemAllocNodeParams wanted{};
  wanted.poolProps.allocType = cudaMemAllocationTypePinned;
  wanted.poolProps.location.type = cudaMemLocationTypeDevice;
  wanted.bytesize = bytes;
  return wanted;
}

static cudaGraphNode_t addAllocation(cudaGraph_t graph, std::vector<cudaGraphNode_t> after = {}) {
  cudaMemAllocNodeParams wanted = request(kBytes);
  MUST(cudaGraphAddMemAllocNode(&node, graph, after.data(), after.size(), &wanted));
  block = static_cast<int*>(wanted.dptr);
  return node;
}

static void gauges(const char* label) {
  printf("%s:", label);
  for (auto name : {cudaGraphMemAttrUsedMemCurrent, cudaGraphMemAttrUsedMemHigh,
                    cudaGraphMemAttrReservedMemCurrent, cudaGraphMemAttrReservedMemHigh}) {
    size_t bytes;
    MUST(cudaDeviceGetGraphMemAttribute(0, name, &bytes));
    printf(" %zu", bytes >> 20);
  }
  printf("\n");
}

static void footprint() {
  gauges("at first");
  cudaGraph_t graph = newGraph();
  addAllocation(graph);
  int* first = block;
  MUST(cudaGraphAddMemFreeNode(&node, graph, &node, 1, block));
  addAllocation(graph, {node});
  VALUE(block == first);
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &node, 1, block));
  cudaGraphExec_t executable = instantiate(graph);
  gauges("instantiated");
  MUST(cudaGraphLaunch(executable, stream));
  MUST(cudaStreamSynchronize(stream));
  gauges("launched");
  SHOW(cudaDeviceGraphMemTrim(0));
  gauges("trimmed");

  graph = newGraph();
  addAllocation(graph);
  executable = instantiate(graph);
  MUST(cudaGraphLaunch(executable, stream));
  MUST(cudaStreamSynchronize(stream));
  MUST(cudaDeviceGraphMemTrim(0));
  gauges("not freed");
  MUST(cudaFree(block));
  gauges("freed");
  MUST(cudaDeviceGraphMemTrim(0));
  size_t value = 1;
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &value));
  value = 0;
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &value));
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &value));
  gauges("reset");
  SHOW(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttributeType(4), &value));
  SHOW(cudaDeviceGetGraphMemAttribute(99, cudaGraphMemAttrUsedMemHigh, &value));
  SHOW(cudaDeviceGraphMemTrim(99));
}

static void restrictions() {
  cudaGraph_t graph = newGraph(), copy;
  cudaMemAllocNodeParams wanted = request(0);
  SHOW(cudaGraphAddMemAllocNode(&node, newGraph(), nullptr, 0, &wanted));
  wanted = {}, wanted.bytesize = 4;
  SHOW(cudaGraphAddMemAllocNode(&node, newGraph(), nullptr, 0, &wanted));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, nullptr));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, number));
  cudaGraphNode_t allocation = addAllocation(graph), after = addEmpty(graph, {allocation});
  SHOW(cudaGraphMemAllocNodeGetParams(allocation, &wanted));
  VALUE(wanted.dptr == block && wanted.bytesize == kBytes);
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &after, 1, block + 1));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &after, 1, block));
  void* found;
  SHOW(cudaGraphMemFreeNodeGetParams(node, &found));
  VALUE(found == block);
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &after, 1, block));
  SHOW(cudaGraphAddMemFreeNode(&node, newGraph(), nullptr, 0, block));
  SHOW(cudaGraphClone(&copy, graph));
  SHOW(cudaGraphAddChildGraphNode(&node, newGraph(), nullptr, 0, graph));
  SHOW(cudaGraphDestroyNode(after));
  SHOW(cudaGraphRemoveDependencies(graph, &allocation, &after, nullptr, 1));
  cudaGraphExec_t executable = instantiate(graph), second;
  SHOW(cudaGraphInstantiate(&second, graph));
  cudaGraphExecUpdateResultInfo info{};
  SHOW(cudaGraphExecUpdate(executable, graph, &info));
  MUST(cudaGraphExecDestroy(executable));
  SHOW(cudaGraphInstantiate(&second, graph));
  SHOW(cudaFree(block));
  graph = newGraph();
  addAllocation(graph);
  SHOW(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, block));
}

static void lifetimes() {
  cudaGraph_t graph = capture(stream, [] {
    MUST(cudaMallocAsync(&block, 4, stream));
    MUST(cudaMemsetAsync(block, 0, 4, stream));
    append<<<1, 1, 0, stream>>>(block, 7);
  });
  describe("captured", graph);
  cudaGraphExec_t executable = instantiate(graph);
  SHOW(cudaFree(block));
  SHOW(cudaGraphLaunch(executable, stream));
  SHOW(cudaGraphLaunch(executable, stream));
  VALUE(take(block));
  SHOW(cudaFreeAsync(block, stream));
  SHOW(cudaGraphLaunch(executable, stream));
  cudaGraphExec_t freeing = instantiate(capture(stream, [] { cudaFreeAsync(block, stream); }));
  SHOW(cudaGraphLaunch(freeing, stream));
  SHOW(cudaGraphLaunch(freeing, stream));
  SHOW(cudaGraphLaunch(executable, stream));
  MUST(cudaGraphExecDestroy(executable));
  executable = instantiate(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  SHOW(cudaGraphLaunch(executable, stream));
  SHOW(cudaGraphLaunch(executable, stream));
  MUST(cudaGraphExecDestroy(executable));
  MUST(cudaGraphExecDestroy(freeing));
  MUST(cudaGraphDestroy(graph));
  VALUE(take(block));
  SHOW(cudaFree(block));
  SHOW(cudaFree(block));

  const auto scratching = [](int digit) {
    return capture(stream, [=] {
      MUST(cudaMallocAsync(&block, 400, stream));
      MUST(cudaMemsetAsync(block, 0, 4, stream));
      append<<<1, 1, 0, stream>>>(block, digit);
      MUST(cudaMemcpyAsync(number, block, 4, cudaMemcpyDeviceToDevice, stream));
      MUST(cudaFreeAsync(block, stream));
    });
  };
  executable = instantiate(scratching(1));
  cudaGraphExecUpdateResultInfo info{};
  SHOW(cudaGraphExecUpdate(executable, scratching(2), &info));
  VALUE(info.result);
  MUST(cudaGraphLaunch(executable, stream));
  MUST(cudaGraphLaunch(executable, stream));
  VALUE(take(number));

  MUST(cudaMallocAsync(&block, 4, stream));
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SHOW(cudaFreeAsync(block, stream));
  SHOW(cudaFreeAsync(nullptr, stream));
  SHOW(cudaMallocAsync(&block, 0, stream));
  SHOW(cudaStreamEndCapture(stream, &graph));
}

int main() {
  number = newNumber();
  stream = newStream();
  footprint();
  restrictions();
  lifetimes();
}
