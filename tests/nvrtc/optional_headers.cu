// The optional headers of device code need none of the host's.
#include <nvrtc.h>

#include <cstdio>
#include <string>

constexpr const char* kSource = R"(
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <mma.h>

__global__ void sum(half* x) {
  const auto warp = cooperative_groups::coalesced_threads();
  *x = reduce(warp, hexp(x[warp.thread_rank()]), cooperative_groups::plus<half>());
}
)";

int main() {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, kSource, "sum.cu", 0, nullptr, nullptr);
  const nvrtcResult result = nvrtcCompileProgram(program, 0, nullptr);
  size_t bytes = 0;
  nvrtcGetProgramLogSize(program, &bytes);
  std::string log(bytes, '\0');
  nvrtcGetProgramLog(program, &log[0]);
  fputs(log.c_str(), stderr);
  return result;
}
