// nvcc: -lcuda
// Graphs through the driver API, which shares its objects with the runtime API.
#include <cuda.h>

#include "graphs.h"

#define OK(...) CHECK((__VA_ARGS__) == CUDA_SUCCESS)

static const char* const kPtx = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry add(.param .u64 number, .param .u32 amount) {
  .reg .u64 %address;
  .reg .u32 %amount;
  ld.param.u64 %address, [number];
  ld.param.u32 %amount, [amount];
  red.add.u32 [%address], %amount;
  ret;
})";

int main() {
  int* number = newNumber();
  CUdeviceptr address = reinterpret_cast<CUdeviceptr>(number);
  CUcontext context;
  CUmodule module;
  CUfunction add;
  OK(cuCtxGetCurrent(&context));
  OK(cuModuleLoadData(&module, kPtx));
  OK(cuModuleGetFunction(&add, module, "add"));

  CUgraph graph;
  CUgraphNode fillNode, kernelNode, copyNode, choiceNode, node;
  OK(cuGraphCreate(&graph, 0));
  CUDA_MEMSET_NODE_PARAMS fill = {address, 0, 1000, 4, 1, 1};
  OK(cuGraphAddMemsetNode(&fillNode, graph, nullptr, 0, &fill, context));
  struct {
    CUdeviceptr address;
    unsigned amount;
  } packed = {address, 200};
  size_t bytes = 12;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   CU_LAUNCH_PARAM_END};
  CUDA_KERNEL_NODE_PARAMS kernel = {add, 1, 1, 1, 1, 1, 1, 0, nullptr, extra}, found;
  OK(cuGraphAddKernelNode(&kernelNode, graph, &fillNode, 1, &kernel));
  OK(cuGraphKernelNodeGetParams(kernelNode, &found));
  VALUE(found.func == add);

  CUgraphNodeParams choice = {CU_GRAPH_NODE_TYPE_CONDITIONAL};
  OK(cuGraphConditionalHandleCreate(&choice.conditional.handle, graph, context, 1,
                                    CU_GRAPH_COND_ASSIGN_DEFAULT));
  choice.conditional.size = 1;
  choice.conditional.ctx = context;
  OK(cuGraphAddNode(&choiceNode, graph, &kernelNode, nullptr, 1, &choice));
  CUstream stream = newStream();
  OK(cuStreamBeginCaptureToGraph(stream, choice.conditional.phGraph_out[0], nullptr, nullptr, 0,
                                 CU_STREAM_CAPTURE_MODE_GLOBAL));
  packed.amount = 30;
  OK(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, extra));
  CUstreamCaptureStatus status;
  size_t count;
  const CUgraphNode* last;
  OK(cuStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &last, nullptr, &count));
  VALUE(status * 10 + count);
  CUgraph body;
  OK(cuStreamEndCapture(stream, &body));

  int* result;
  MUST(cudaMallocHost(&result, 4));
  CUDA_MEMCPY3D copy{}, copied;
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE, copy.srcDevice = address;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST, copy.dstHost = result;
  copy.WidthInBytes = 4, copy.Height = copy.Depth = 1;
  OK(cuGraphAddMemcpyNode(&copyNode, graph, &choiceNode, 1, &copy, context));
  OK(cuGraphMemcpyNodeGetParams(copyNode, &copied));
  VALUE(copied.srcMemoryType * 10 + copied.dstMemoryType);
  describe("built by the driver API", graph);

  CUgraphExec executable;
  OK(cuGraphInstantiate(&executable, graph, 0));
  OK(cuGraphLaunch(executable, stream));
  OK(cuStreamSynchronize(stream));
  VALUE(*result);
  packed.amount = 4;
  OK(cuGraphExecKernelNodeSetParams(executable, kernelNode, &kernel));
  MUST(cudaGraphLaunch(executable, stream));
  OK(cuStreamSynchronize(stream));
  VALUE(*result);
  VALUE(cuGraphAddEmptyNode(&node, nullptr, nullptr, 0));
  VALUE(cuStreamEndCapture(stream, &body));
  VALUE(cudaGetLastError());

  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
  OK(cuMemAllocAsync(&address, 64, stream));
  OK(cuMemsetD32Async(address, 77, 16, stream));
  OK(cuMemcpyDtoHAsync(result, address + 60, 4, stream));
  OK(cuMemFreeAsync(address, stream));
  OK(cuStreamEndCapture(stream, &graph));
  describe("captured by the driver API", graph);
  OK(cuGraphLaunch(instantiate(graph), stream));
  OK(cuStreamSynchronize(stream));
  VALUE(*result);
}
