// Sources that use the CUDA headers, that keep static variables, and that are linked once compiled.
#include <nvrtc.h>

#include <string>
#include <vector>

#include "../driver/probe.h"

static std::string compile(const char* source, std::vector<const char*> options = {}) {
  nvrtcProgram program = nullptr;
  size_t bytes = 0;
  OK(nvrtcCreateProgram(&program, source, "a folder, \"odd\"/source.cu", 0, nullptr, nullptr));
  const nvrtcResult result = nvrtcCompileProgram(program, int(options.size()), options.data());
  const bool good = result == NVRTC_SUCCESS;
  OK((good ? nvrtcGetPTXSize : nvrtcGetProgramLogSize)(program, &bytes));
  std::string text(bytes, '\0');
  OK((good ? nvrtcGetPTX : nvrtcGetProgramLog)(program, text.data()));
  check(text.c_str(), good);
  OK(nvrtcDestroyProgram(&program));
  return text;
}

// Launches `run` with 32 threads, and returns the variable `result`.
static unsigned run(const void* image, unsigned input) {
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  CUdeviceptr address = 0;
  OK(cuModuleLoadData(&module, image));
  OK(cuModuleGetGlobal(&address, nullptr, module, "input"));
  OK(cuMemcpyHtoD(address, &input, sizeof input));
  OK(cuModuleGetFunction(&kernel, module, "run"));
  OK(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, nullptr, nullptr));
  OK(cuModuleGetGlobal(&address, nullptr, module, "result"));
  return wordAt(address);
}

int main() {
  start();
  const std::string withHeaders = compile(R"(
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <curand_kernel.h>
#include <mma.h>
namespace cg = cooperative_groups;
static __constant__ unsigned input;
static __device__ unsigned result;
extern "C" __global__ void run() {
  const unsigned own = __half2uint_rn(__uint2half_rn(input));
  result = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), own, cg::plus<unsigned>());
})");
  CHECK(run(withHeaders.c_str(), 3) == 96);

  CUlinkState link = nullptr;
  void* image = nullptr;
  OK(cuLinkCreate(0, nullptr, nullptr, &link));
  for (const char* source : {"unsigned input, result, scaled(unsigned);\n"
                             "extern \"C\" __global__ void run() { result = scaled(input); }",
                             "static unsigned result = 7;\n"
                             "unsigned scaled(unsigned x) { return x * result; }"}) {
    std::string ptx = compile(source, {"-rdc=true", "-default-device"});
    OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, ptx.data(), ptx.size(), nullptr, 0, nullptr, nullptr));
  }
  OK(cuLinkComplete(link, &image, nullptr));
  CHECK(run(image, 6) == 42);
}
