// What NVRTC's functions return, and what a source may count on. Recorded with NVIDIA's NVRTC 13.0.
#include <nvrtc.h>

#include <cstring>
#include <string>
#include <vector>

#include "../driver/probe.h"

static void tell(const char* text, nvrtcResult result) {
  printf("%s: %s\n", text, nvrtcGetErrorString(result));
  fflush(stdout);
}

static nvrtcProgram program;
using Texts = std::vector<const char*>;

static nvrtcResult compile(const char* source, const Texts& options = {}, const Texts& names = {}) {
  const char* headers[] = {"#include \"../deep/b.h\"\n", "#define B 2\n", "typedef int own_t;\n"};
  const char* headerNames[] = {"sub/a.h", "../deep/b.h", "stdint.h"};
  OK(nvrtcCreateProgram(&program, source, nullptr, 3, headers, headerNames));
  for (const char* name : names) OK(nvrtcAddNameExpression(program, name));
  return nvrtcCompileProgram(program, int(options.size()), options.data());
}

static std::string read(nvrtcResult (*measure)(nvrtcProgram, size_t*),
                        nvrtcResult (*get)(nvrtcProgram, char*)) {
  size_t bytes = 0;
  OK(measure(program, &bytes));
  std::string text(bytes, '?');
  if (bytes > 0) OK(get(program, text.data()));
  return text;
}

static bool logHas(const char* text) {
  return read(nvrtcGetProgramLogSize, nvrtcGetProgramLog).find(text) != std::string::npos;
}

static void misusing() {
  size_t bytes = 0;
  const char* lowered = nullptr;
  for (int code = 0; code < 20; code++) puts(nvrtcGetErrorString(nvrtcResult(code)));
  TRY(nvrtcVersion(nullptr, nullptr));
  TRY(nvrtcCreateProgram(nullptr, "", "a.cu", 0, nullptr, nullptr));
  TRY(nvrtcCreateProgram(&program, nullptr, "a.cu", 0, nullptr, nullptr));
  TRY(nvrtcCreateProgram(&program, "", "a.cu", -1, nullptr, nullptr));
  TRY(nvrtcCreateProgram(&program, "", "a.cu", 1, nullptr, nullptr));
  TRY(nvrtcCompileProgram(nullptr, 0, nullptr));
  TRY(nvrtcDestroyProgram(nullptr));
  OK(nvrtcCreateProgram(&program, "__global__ void k() {}", "", 0, nullptr, nullptr));
  TRY(nvrtcGetPTXSize(program, &bytes));
  VALUE(bytes);
  TRY(nvrtcGetProgramLogSize(program, &bytes));
  VALUE(bytes);
  TRY(nvrtcGetProgramLog(program, nullptr));
  TRY(nvrtcAddNameExpression(program, nullptr));
  TRY(nvrtcAddNameExpression(program, "k"));
  TRY(nvrtcAddNameExpression(program, "k"));
  TRY(nvrtcGetLoweredName(program, "k", &lowered));
  TRY(nvrtcCompileProgram(program, 1, nullptr));
  TRY(nvrtcCompileProgram(program, 0, nullptr));
  TRY(nvrtcAddNameExpression(program, "&k"));
  TRY(nvrtcGetLoweredName(program, "&k", &lowered));
  TRY(nvrtcGetCUBINSize(program, &bytes));
  VALUE(bytes);
  TRY(nvrtcCompileProgram(program, 0, nullptr));
  TRY(nvrtcDestroyProgram(&program));
  VALUE(program == nullptr);
  TRY(nvrtcDestroyProgram(&program));
}

static void options() {
  TRY(compile("", {"--nonsense"}));
  VALUE(logHas("--nonsense"));
  TRY(compile("", {"-o", "file"}));
  TRY(compile("", {"-arch=sm_3"}));
  TRY(compile("", {"--std=c++99"}));
  TRY(compile("static_assert(A == 1 && C == 3, \"\");", {"-D A", "--define-macro=C=3"}));
  TRY(compile("static_assert(A == 1, \"\");", {"-D", "A", "-arch", "sm_80"}));
  TRY(compile("static_assert(sizeof(S) == 4, \"\"); int f(int a, int b) { return F(a, b); }",
              {"-DS=\"a,b\"", "-DF(x,y)=x+y", "-default-device"}));
  TRY(compile("static_assert(B == 2, \"\");", {"--pre-include=sub/a.h"}));
  TRY(compile("static_assert(__CUDA_ARCH__ == 750 && __cplusplus == 201703L, \"\");"));
  TRY(compile("", {"--use_fast_math", "--fmad=false", "-lineinfo", "-w", "-maxrregcount=32",
                   "--device-int128", "--restrict", "--extra-device-vectorization", "--minimal"}));
}

static void environment() {
  TRY(compile("#if !defined(__CUDACC_RTC__) || !defined(__CUDACC__)\n#error\n#endif"));
  TRY(compile("#include <sub/a.h>\n#include <stdint.h>\n__device__ own_t x = B;"));
  TRY(compile("#include <iostream>"));
  VALUE(logHas("iostream") && logHas("default_program"));
  TRY(compile("int f() { return 1; } __global__ void k(int* p) { *p = f(); }"));
  TRY(compile("struct S { int f() { return 1; } }; __global__ void k(int* p) { *p = S().f(); }",
              {"--device-as-default-execution-space"}));
  // With no C library, sources define its names for themselves.
  TRY(compile(R"(
typedef unsigned long long uint64_t; typedef long long int64_t; typedef char int8_t;
typedef unsigned int uint; typedef unsigned long size_t;
#define INFINITY __int_as_float(0x7f800000)
#define M_PI 3.14
#define INT_MAX 2147483647
namespace std { template <class T> struct numeric_limits {}; template <class T> struct is_void {}; }
__device__ int y0_, index, random, time, select;
__device__ int rand() { return 4; }
__global__ void k(float* p) { assert(p != NULL); *p = sinf(*p) + max(1, 2) + abs(-1) + pow(*p, 2)
  + clock64() + (clock_t)clock() + isnan(*p) + make_float2(1, 2).x + (ptrdiff_t)1; }
)"));
  VALUE(logHas("warning"));
  TRY(compile(R"(
struct S { int a; __device__ S(std::initializer_list<int> l) : a(l.size()) {} };
__global__ void k(S* p) { S s{1, 2}; *p = std::move(s); new (p) S(std::forward<S>(s)); }
)"));
}

static void naming() {
  const Texts names = {"n::fill<unsigned, 7>", "&n::seed", "&table", "plain", "&n::each<char>"};
  TRY(compile(R"(
namespace n {
__device__ unsigned seed = 30;
template <class T> __device__ T each = T(1);
template <class T, int N> __global__ void fill(T* out) { *out = seed + N + each<char>; }
}
__constant__ int table[4];
extern "C" __global__ void plain() {}
)",
              {"--gpu-architecture=sm_90"}, names));
  const char* lowered = nullptr;
  for (const char* name : names) {
    OK(nvrtcGetLoweredName(program, name, &lowered));
    puts(lowered);
  }
  CUmodule module = nullptr;
  CUfunction fill = nullptr;
  CUdeviceptr seed = 0;
  void* argument = &seed;
  start();
  OK(cuModuleLoadData(&module, read(nvrtcGetCUBINSize, nvrtcGetCUBIN).data()));
  OK(nvrtcGetLoweredName(program, names[0], &lowered));
  OK(cuModuleGetFunction(&fill, module, lowered));
  OK(cuModuleGetGlobal(&seed, nullptr, module, "_ZN1n4seedE"));
  OK(cuLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, nullptr, &argument, nullptr));
  VALUE(wordAt(seed));
  VALUE(read(nvrtcGetPTXSize, nvrtcGetPTX).back());

  TRY(compile("__global__ void k() {}", {}, {"absent"}));
  VALUE(logHas("absent"));
  TRY(compile("__global__ void k() {}", {}, {"1 + 1"}));
  TRY(compile("static __global__ void k() {}", {}, {"k"}));
}

int main() {
  misusing();
  options();
  environment();
  naming();
}
