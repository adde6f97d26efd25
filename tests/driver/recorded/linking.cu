// Linking several PTX texts: shared names meet, and private ones stay apart.
#include <cstring>
#include <string>

#include "../probe.h"

static const std::string kHeader = ".version 7.0\n.target sm_70\n.address_size 64\n";

static const std::string kCaller = kHeader + R"(
.extern .func (.param .u32 result) scale(.param .u32 value);
.extern .global .u32 shared_table[];
.global .u32 own = 1;
.func (.param .u32 result) digit() { st.param.u32 [result], 2; ret; }
.weak .func (.param .u32 result) either() { st.param.u32 [result], 9; ret; }
.visible .entry run(.param .u64 out) {
  .reg .u32 %r<4>; .reg .u64 %a; .param .u32 in; .param .u32 back;
  .loc 1 3 0
  ld.global.u32 %r0, [own];
  call (back), digit, (); ld.param.u32 %r1, [back]; mad.lo.u32 %r0, %r0, 10, %r1;
  call (back), either, (); ld.param.u32 %r1, [back]; mad.lo.u32 %r0, %r0, 10, %r1;
  ld.global.u32 %r1, [shared_table+4]; mad.lo.u32 %r0, %r0, 10, %r1;
  st.param.u32 [in], %r0; call (back), scale, (in); ld.param.u32 %r0, [back];
  ld.param.u64 %a, [out]; st.u32 [%a], %r0;
  ret;
}
.file 1 "caller.cu"
)";

static const std::string kCallee = R"(// A newer text.
.version 7.8
.target sm_75
.address_size 64
.file 1 "callee.cu"
.visible .global .u32 shared_table[2] = {0, 4};
.global .u32 own = 5;
.func (.param .u32 result) digit() { st.param.u32 [result], 6; ret; }
.visible .func (.param .u32 result) either() { st.param.u32 [result], 3; ret; }
.visible .func (.param .u32 result) scale(.param .u32 value) {
  .reg .u32 %r<2>; .param .u32 back;
  .loc 1 8 0
  ld.param.u32 %r0, [value]; ld.global.u32 %r1, [own]; mad.lo.u32 %r0, %r0, 10, %r1;
  call (back), digit, (); ld.param.u32 %r1, [back]; mad.lo.u32 %r0, %r0, 10, %r1;
  st.param.u32 [result], %r0; ret;
}
)";

static char errors[1000];

static CUlinkState begin() {
  static CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  static void* values[2];
  values[0] = errors, values[1] = (void*)sizeof errors;
  CUlinkState state = nullptr;
  OK(cuLinkCreate(2, options, values, &state));
  return state;
}

static CUresult add(CUlinkState state, const std::string& text) {
  return cuLinkAddData(state, CU_JIT_INPUT_PTX, (void*)text.c_str(), text.size() + 1, "input", 0,
                       nullptr, nullptr);
}

static void run(const std::string& first, const std::string& second) {
  CUlinkState state = begin();
  void* image = nullptr;
  size_t bytes = 0;
  TRY(add(state, first));
  TRY(add(state, second));
  TRY(cuLinkComplete(state, &image, &bytes));
  const std::string saved((const char*)image, bytes);
  TRY(cuLinkDestroy(state));
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  CUdeviceptr out = 0;
  void* argument = &out;
  OK(cuMemAlloc(&out, 4));
  OK(cuModuleLoadData(&module, saved.data()));
  OK(cuModuleGetFunction(&kernel, module, "run"));
  OK(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, &argument, nullptr));
  VALUE(wordAt(out));
}

int main() {
  start();
  run(kCaller, kCallee);
  run(kCallee, kCaller);

  void* image = nullptr;
  size_t bytes = 0;
  CUlinkState state = begin();
  TRY(add(state, kCaller));
  TRY(cuLinkComplete(state, &image, &bytes));
  VALUE(strstr(errors, "scale") != nullptr || strstr(errors, "shared_table") != nullptr);

  state = begin();
  TRY(add(state, kCallee));
  TRY(add(state, kCallee));
  VALUE(strstr(errors, "shared_table") != nullptr || strstr(errors, "either") != nullptr);

  state = begin();
  TRY(add(state, kHeader + ".entry k( {"));
  TRY(cuLinkAddFile(state, CU_JIT_INPUT_PTX, "/nonexistent.ptx", 0, nullptr, nullptr));
  TRY(cuLinkAddData(state, CU_JIT_INPUT_PTX, nullptr, 0, "input", 0, nullptr, nullptr));
  TRY(cuLinkAddData(state, CUjitInputType(9), errors, 4, "input", 0, nullptr, nullptr));
  TRY(cuLinkComplete(begin(), &image, &bytes));
  TRY(cuLinkDestroy(nullptr));
}
