// Nodes that run their bodies as a kernel decides.
#include "graphs.h"

static int* number;
static cudaGraphNode_t node;

__global__ void setFrom(cudaGraphConditionalHandle handle, int* value, int step) {
  cudaGraphSetConditional(handle, *value += step);
}

static cudaGraphNode_t addSetter(cudaGraph_t graph, std::vector<cudaGraphNode_t> after,
                                 cudaGraphConditionalHandle handle, int* value, int step) {
  void* arguments[] = {&handle, &value, &step};
  const cudaKernelNodeParams kernel = {reinterpret_cast<void*>(setFrom), 1, 1, 0, arguments};
  MUST(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &kernel));
  return node;
}

static cudaGraphConditionalHandle newHandle(cudaGraph_t graph, unsigned value = 0,
                                            unsigned flags = 0) {
  cudaGraphConditionalHandle handle;
  MUST(cudaGraphConditionalHandleCreate(&handle, graph, value, flags));
  return handle;
}

static cudaGraph_t* bodies;

static cudaError_t addConditional(cudaGraph_t graph, std::vector<cudaGraphNode_t> after,
                                  cudaGraphConditionalHandle handle,
                                  cudaGraphConditionalNodeType type, unsigned size) {
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  parameters.conditional.handle = handle;
  parameters.conditional.type = type;
  parameters.conditional.size = size;
  const cudaError_t error =
      cudaGraphAddNode(&node, graph, after.data(), nullptr, after.size(), &parameters);
  bodies = parameters.conditional.phGraph_out;
  return error;
}

static void choices(cudaGraphConditionalNodeType type, unsigned size) {
  cudaGraph_t graph = newGraph();
  int* value = newNumber();
  const auto handle = newHandle(graph);
  MUST(addConditional(graph, {addSetter(graph, {}, handle, value, 0)}, handle, type, size));
  addAppend(graph, {node}, number, 9);
  for (unsigned i = 0; i < size; ++i) addAppend(bodies[i], {}, number, i + 1);
  cudaGraphExec_t executable = instantiate(graph);
  printf("type %d with %u bodies:", type, size);
  for (int chosen : {0, 1, 2, 3, 256}) {
    MUST(cudaMemcpy(value, &chosen, 4, cudaMemcpyHostToDevice));
    MUST(cudaGraphLaunch(executable, nullptr));
    printf(" %d", take(number));
  }
  printf("\n");
}

// while (--count) { append 1; if (count) append 2; else append 3; }, with the test at the end.
static cudaGraph_t nestedLoop(int* count, int digit) {
  cudaGraph_t graph = newGraph();
  const auto more = newHandle(graph, 1, cudaGraphCondAssignDefault);
  MUST(addConditional(graph, {}, more, cudaGraphCondTypeWhile, 1));
  cudaGraph_t loop = bodies[0];
  const auto notLast = newHandle(loop);
  addSetter(loop, {addAppend(loop, {}, number, digit)}, more, count, -1);
  MUST(addConditional(loop, {addSetter(loop, {node}, notLast, count, 0)}, notLast,
                      cudaGraphCondTypeIf, 2));
  addAppend(bodies[0], {}, number, 2);
  addAppend(bodies[1], {}, number, 3);
  return graph;
}

static void loops() {
  int* count = newNumber();
  cudaGraphExec_t executable = instantiate(nestedLoop(count, 1));
  const auto run = [&](int trips) {
    MUST(cudaMemcpy(count, &trips, 4, cudaMemcpyHostToDevice));
    MUST(cudaGraphLaunch(executable, nullptr));
    return take(number);
  };
  VALUE(run(3));
  VALUE(run(1));
  cudaGraphExecUpdateResultInfo info{};
  SHOW(cudaGraphExecUpdate(executable, nestedLoop(count, 5), &info));
  VALUE(run(2));
}

static void rules() {
  cudaGraph_t graph = newGraph(), copy;
  cudaGraphConditionalHandle handle;
  cudaGraphExec_t executable;
  SHOW(cudaGraphConditionalHandleCreate(&handle, nullptr));
  SHOW(cudaGraphConditionalHandleCreate(&handle, graph, 0, 2));
  handle = newHandle(graph);
  cudaGraphInstantiateParams options{};
  SHOW(cudaGraphInstantiateWithParams(&executable, graph, &options));
  VALUE(options.result_out);
  SHOW(addConditional(graph, {}, 0, cudaGraphCondTypeIf, 1));
  SHOW(addConditional(graph, {}, handle, cudaGraphCondTypeIf, 0));
  SHOW(addConditional(graph, {}, handle, cudaGraphCondTypeIf, 3));
  SHOW(addConditional(graph, {}, handle, cudaGraphCondTypeWhile, 2));
  SHOW(addConditional(graph, {}, handle, cudaGraphConditionalNodeType(3), 1));
  SHOW(addConditional(graph, {}, handle, cudaGraphCondTypeIf, 1));
  cudaGraph_t body = bodies[0];
  cudaGraphNode_t conditional = node;
  SHOW(addConditional(graph, {}, handle, cudaGraphCondTypeIf, 1));
  SHOW(addConditional(newGraph(), {}, newHandle(newGraph()), cudaGraphCondTypeIf, 1));
  SHOW(cudaGraphDestroy(body));
  SHOW(cudaGraphClone(&copy, graph));
  SHOW(cudaGraphAddChildGraphNode(&node, newGraph(), nullptr, 0, graph));
  SHOW(cudaGraphInstantiate(&executable, graph));
  cudaGraphExec_t second;
  SHOW(cudaGraphInstantiate(&second, graph));
  MUST(cudaGraphExecDestroy(executable));
  const cudaHostNodeParams host = {[](void*) {}, nullptr};
  SHOW(cudaGraphAddHostNode(&node, body, nullptr, 0, &host));
  SHOW(cudaGraphInstantiateWithParams(&executable, graph, &options));
  VALUE(options.result_out);
  SHOW(cudaGraphDestroyNode(conditional));

  // A handle of the outermost graph serves a node within a body.
  graph = newGraph();
  handle = newHandle(graph, 1, cudaGraphCondAssignDefault);
  MUST(addConditional(graph, {}, newHandle(graph, 1, cudaGraphCondAssignDefault),
                      cudaGraphCondTypeIf, 1));
  SHOW(addConditional(bodies[0], {}, handle, cudaGraphCondTypeIf, 1));
}

int main() {
  number = newNumber();
  choices(cudaGraphCondTypeIf, 1);
  choices(cudaGraphCondTypeIf, 2);
  choices(cudaGraphCondTypeSwitch, 3);
  rules();
  loops();
}
