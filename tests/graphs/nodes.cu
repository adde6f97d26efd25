// Building a graph by hand: nodes of each type, their parameters, edges, clones and user objects.
#include "graphs.h"

__device__ int symbol[4];
static int* number;
static cudaGraphNode_t node;

static void nothing(void*) {}

static void structure() {
  cudaGraph_t graph = newGraph(), copy;
  SHOW(cudaGraphCreate(nullptr, 0));
  SHOW(cudaGraphCreate(&copy, 1));
  SHOW(cudaGraphDestroy(nullptr));
  SHOW(cudaGraphDestroyNode(nullptr));
  cudaGraphNode_t a = addEmpty(graph), b = addEmpty(graph, {a}), c = addEmpty(graph, {b, a});
  cudaGraphNode_t foreign = addEmpty(newGraph()), twice[] = {a, a}, from[5], to[5];
  SHOW(cudaGraphAddEmptyNode(nullptr, graph, nullptr, 0));
  SHOW(cudaGraphAddEmptyNode(&node, nullptr, nullptr, 0));
  SHOW(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(&node, graph, &foreign, 1));
  SHOW(cudaGraphAddEmptyNode(&node, graph, twice, 2));
  SHOW(cudaGraphAddDependencies(graph, &a, &b, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &a, &a, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &a, &foreign, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, nullptr, nullptr, nullptr, 0));
  SHOW(cudaGraphRemoveDependencies(graph, &b, &a, nullptr, 1));
  describe("three nodes", graph);
  size_t count = 5;
  SHOW(cudaGraphGetNodes(graph, from, &count));
  VALUE(count * 10 + (from[4] == nullptr));
  count = 2;
  SHOW(cudaGraphGetNodes(graph, from, &count));
  VALUE(count * 10 + (from[1] == b));
  count = 0;
  SHOW(cudaGraphGetNodes(graph, from, &count));
  SHOW(cudaGraphGetNodes(graph, from, nullptr));
  count = 5;
  SHOW(cudaGraphGetEdges(graph, from, nullptr, nullptr, &count));
  SHOW(cudaGraphGetEdges(graph, from, to, nullptr, &count));
  const auto nameOf = [&](cudaGraphNode_t n) { return n == a ? 'a' : n == b ? 'b' : 'c'; };
  for (size_t i = 0; i < count; ++i) printf("%c to %c\n", nameOf(from[i]), nameOf(to[i]));
  SHOW(cudaGraphNodeGetDependentNodes(a, nullptr, nullptr, &count));
  VALUE(count);
  SHOW(cudaGraphClone(&copy, graph));
  SHOW(cudaGraphNodeFindInClone(&node, b, copy));
  VALUE(node == nodesOf(copy)[1]);
  SHOW(cudaGraphNodeFindInClone(&node, foreign, copy));
  SHOW(cudaGraphNodeFindInClone(&node, b, graph));
  SHOW(cudaGraphRemoveDependencies(graph, &a, &c, nullptr, 1));
  SHOW(cudaGraphDestroyNode(b));
  describe("after removals", graph);
  describe("the clone", copy);

  cudaGraphEdgeData data{}, found{};
  data.type = cudaGraphDependencyTypeProgrammatic;
  data.from_port = cudaGraphKernelNodePortProgrammatic;
  SHOW(cudaGraphAddDependencies(graph, &a, &c, &data, 1));
  graph = newGraph();
  a = addAppend(graph, {}, number, 1), b = addAppend(graph, {}, number, 2);
  SHOW(cudaGraphAddDependencies(graph, &a, &b, &data, 1));
  count = 1;
  SHOW(cudaGraphGetEdges(graph, from, to, nullptr, &count));
  SHOW(cudaGraphGetEdges(graph, from, to, &found, &count));
  VALUE(found.type * 10 + found.from_port);
  SHOW(cudaGraphRemoveDependencies(graph, &a, &b, nullptr, 1));
  SHOW(cudaGraphDebugDotPrint(graph, "/nonexistent/graph.dot", 0));
  SHOW(cudaGraphDebugDotPrint(graph, "/dev/null", cudaGraphDebugDotFlagsVerbose));
}

static void kernels() {
  cudaGraph_t graph = newGraph();
  Append bad(number, 1);
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, nullptr));
  bad.blockDim = 2000;
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &bad));
  bad.blockDim = 1, bad.gridDim = 0;
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &bad));
  bad.gridDim = 1, bad.kernelParams = nullptr;
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &bad));
  bad.func = nullptr;
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &bad));

  node = addAppend(graph, {}, number, 7);
  cudaKernelNodeParams found{};
  cudaMemsetParams fill{};
  SHOW(cudaGraphKernelNodeGetParams(node, &found));
  VALUE(found.func == reinterpret_cast<void*>(append));
  VALUE(*static_cast<int*>(found.kernelParams[1]));
  SHOW(cudaGraphMemsetNodeGetParams(node, &fill));
  SHOW(cudaGraphKernelNodeSetParams(addEmpty(graph), &found));
  SHOW(cudaGraphKernelNodeSetParams(node, &found));
  SHOW(cudaGraphKernelNodeSetParams(node, Append(number, 8).get()));
  cudaKernelNodeAttrValue value{};
  value.priority = -2;
  SHOW(cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributePriority, &value));
  cudaGraphNode_t second = addAppend(graph, {node}, number, 9);
  SHOW(cudaGraphKernelNodeCopyAttributes(second, node));
  for (cudaGraphNode_t each : {node, second}) {
    MUST(cudaGraphKernelNodeGetAttribute(each, cudaKernelNodeAttributePriority, &value));
    VALUE(value.priority);
  }
  SHOW(cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributeCooperative, &value));
  VALUE(value.cooperative);
  SHOW(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeSynchronizationPolicy, &value));
  MUST(cudaGraphLaunch(instantiate(graph), nullptr));
  VALUE(take(number));
}

static void describeCopy(cudaGraphNode_t copy) {
  cudaMemcpy3DParms found{};
  MUST(cudaGraphMemcpyNodeGetParams(copy, &found));
  printf("extent %zu %zu %zu, kind %d, from pitch %zu %zu %zu, to pitch %zu %zu %zu, to x %zu\n",
         found.extent.width, found.extent.height, found.extent.depth, found.kind,
         found.srcPtr.pitch, found.srcPtr.xsize, found.srcPtr.ysize, found.dstPtr.pitch,
         found.dstPtr.xsize, found.dstPtr.ysize, found.dstPos.x);
}

static void transfers() {
  cudaGraph_t graph = newGraph();
  int in[4] = {1, 2, 3, 4}, out[8] = {};
  int* buffer = newNumber(8);
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, buffer, in, 0, cudaMemcpyDefault));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, nullptr, in, 4, cudaMemcpyDefault));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, out, in, 4, cudaMemcpyHostToDevice));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, out, in, 4, cudaMemcpyKind(9)));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, out, in, 4, cudaMemcpyHostToHost));
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, symbol, in, 16, 4,
                                      cudaMemcpyHostToDevice));
  cudaMemsetParams fill = {buffer, 0, 0x1234, 3, 2, 1};
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill.elementSize = 1;
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill.elementSize = 2, fill.width = 0;
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill.width = 2, fill.height = 0;
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill.height = 1, fill.dst = reinterpret_cast<char*>(buffer) + 1;
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill.dst = out;
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));

  graph = newGraph();
  cudaGraphNode_t steps[4];
  fill = {buffer, 16, 0x1234, 2, 3, 2};
  MUST(cudaGraphAddMemsetNode(steps, graph, nullptr, 0, &fill));
  MUST(cudaGraphAddMemcpyNodeToSymbol(steps + 1, graph, steps, 1, symbol, in, 12, 4,
                                      cudaMemcpyHostToDevice));
  MUST(cudaGraphAddMemcpyNodeFromSymbol(steps + 2, graph, steps + 1, 1, buffer + 2, symbol, 8, 8,
                                        cudaMemcpyDeviceToDevice));
  cudaMemcpy3DParms box{};
  box.srcPtr = make_cudaPitchedPtr(buffer, 16, 16, 2);
  box.dstPtr = make_cudaPitchedPtr(out, 16, 16, 2);
  box.extent = make_cudaExtent(16, 2, 1);
  box.kind = cudaMemcpyDeviceToHost;
  MUST(cudaGraphAddMemcpyNode(steps + 3, graph, steps + 2, 1, &box));
  MUST(cudaGraphLaunch(instantiate(graph), nullptr));
  MUST(cudaDeviceSynchronize());
  for (int value : out) printf("%x ", value);
  printf("\n");
  describeCopy(steps[2]);
  describeCopy(steps[3]);

  cudaStream_t stream = newStream();
  const auto nodes = nodesOf(capture(stream, [&] {
    MUST(cudaMemcpyAsync(buffer, in, 12, cudaMemcpyHostToDevice, stream));
    MUST(cudaMemcpy2DAsync(out, 8, buffer, 16, 4, 2, cudaMemcpyDeviceToHost, stream));
    MUST(cudaMemsetAsync(buffer, 0x105, 12, stream));
  }));
  describeCopy(nodes[0]);
  describeCopy(nodes[1]);
  MUST(cudaGraphMemsetNodeGetParams(nodes[2], &fill));
  printf("pitch %zu, value %x, size %u, %zu by %zu\n", fill.pitch, fill.value, fill.elementSize,
         fill.width, fill.height);
}

static void others() {
  cudaGraph_t graph = newGraph(), child = newGraph(), inner;
  cudaHostNodeParams host = {nullptr, nullptr};
  SHOW(cudaGraphAddHostNode(&node, graph, nullptr, 0, &host));
  host.fn = nothing;
  SHOW(cudaGraphAddHostNode(&node, graph, nullptr, 0, &host));
  SHOW(cudaGraphAddEventRecordNode(&node, graph, nullptr, 0, nullptr));
  SHOW(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, nullptr));
  addAppend(child, {}, number, 1);
  SHOW(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, child));
  SHOW(cudaGraphChildGraphNodeGetGraph(node, &inner));
  VALUE(inner == child);
  addAppend(inner, nodesOf(inner), number, 2);
  addAppend(child, nodesOf(child), number, 3);
  SHOW(cudaGraphDestroy(inner));
  MUST(cudaGraphLaunch(instantiate(graph), nullptr));
  VALUE(take(number));
  cudaGraphExec_t executable;
  SHOW(cudaGraphInstantiate(&executable, inner));

  cudaGraphNodeParams general = {cudaGraphNodeTypeHost};
  general.host.fn = nothing;
  SHOW(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &general));
  SHOW(cudaGraphNodeSetParams(node, &general));
  cudaGraphNodeParams empty = {cudaGraphNodeTypeEmpty}, unknown = {cudaGraphNodeType(99)};
  SHOW(cudaGraphNodeSetParams(node, &empty));
  SHOW(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &unknown));
  cudaGraphNodeParams moved = {cudaGraphNodeTypeGraph};
  moved.graph.graph = child;
  moved.graph.ownership = cudaGraphChildGraphOwnershipMove;
  SHOW(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &moved));
  MUST(cudaGraphChildGraphNodeGetGraph(node, &inner));
  VALUE(inner == child);
  SHOW(cudaGraphDestroy(child));
}

static void userObjects() {
  static std::atomic<int> destroyed;
  const auto settled = [](int milliseconds) {
    for (; milliseconds > 0 && destroyed == 0; --milliseconds)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return destroyed.exchange(0);
  };
  const cudaHostFn_t destroy = [](void*) { ++destroyed; };
  cudaUserObject_t object;
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 1, 0));
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 0, cudaUserObjectNoDestructorSync));
  SHOW(cudaUserObjectCreate(&object, nullptr, nullptr, 1, cudaUserObjectNoDestructorSync));
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 1, cudaUserObjectNoDestructorSync));
  SHOW(cudaUserObjectRetain(object, 0));
  SHOW(cudaUserObjectRetain(object, 2));
  cudaGraph_t graph = newGraph(), copy;
  addAppend(graph, {}, number, 0);
  SHOW(cudaGraphRetainUserObject(graph, object, 1, 2));
  SHOW(cudaGraphRetainUserObject(graph, object, 2, cudaGraphUserObjectMove));
  SHOW(cudaGraphReleaseUserObject(graph, object));
  SHOW(cudaUserObjectRelease(object));
  MUST(cudaGraphClone(&copy, graph));
  cudaGraphExec_t executable = instantiate(copy);
  MUST(cudaGraphDestroy(graph));
  MUST(cudaGraphDestroy(copy));
  VALUE(settled(20));
  cudaStream_t stream = newStream();
  {
    Gate gate(stream);
    MUST(cudaGraphLaunch(executable, stream));
    MUST(cudaGraphExecDestroy(executable));
    VALUE(settled(20));
  }
  VALUE(settled(3000));
}

int main() {
  number = newNumber();
  structure();
  kernels();
  transfers();
  others();
  userObjects();
}
