// Loading PTX as a module or a library, and the ways to launch its kernels.
#include <cstring>

#include "../probe.h"

static const char kPtx[] = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .global .u32 total = 5;
.visible .func helper() { ret; }
.visible .entry add(.param .u32 small, .param .u64 wide) .maxntid 64 {
  .reg .u32 %r<3>; .reg .u64 %w;
  ld.param.u32 %r0, [small]; ld.param.u64 %w, [wide]; cvt.u32.u64 %r1, %w;
  add.u32 %r0, %r0, %r1; red.global.add.u32 [total], %r0;
  ret;
}
.visible .entry nothing(.param .u64 wide, .param .u32 small) { ret; }
)";

__global__ void compiled(unsigned* out) { *out = 77; }

static void loading() {
  CUmodule module = nullptr;
  TRY(cuModuleLoad(&module, "/nonexistent.ptx"));
  TRY(cuModuleLoad(&module, nullptr));
  TRY(cuModuleLoadData(&module, nullptr));
  TRY(cuModuleLoadData(&module, ""));
  TRY(cuModuleLoadData(&module, "not a program at all"));
  TRY(cuModuleLoadData(&module, ".version 99.0\n.target sm_70\n.address_size 64\n"));
  TRY(cuModuleLoadData(&module, ".version 8.7\n.target sm_120\n.address_size 64\n"));
  TRY(cuModuleUnload(nullptr));

  char errors[24] = "x", notes[24] = "x";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                            CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
                            CU_JIT_MAX_REGISTERS};
  void* values[] = {errors, (void*)sizeof errors, notes, (void*)sizeof notes, (void*)32};
  TRY(cuModuleLoadDataEx(&module, ".version 7.0\n.target sm_70\n.address_size 64\n.entry k( {", 5,
                         options, values));
  VALUE(strlen(errors));
  VALUE(size_t(values[1]));
  values[1] = values[3] = (void*)sizeof errors;
  TRY(cuModuleLoadDataEx(&module, kPtx, 5, options, values));
  VALUE(strlen(errors) + strlen(notes));
  VALUE(size_t(values[1]));
  TRY(cuModuleLoadDataEx(&module, kPtx, 1, nullptr, nullptr));
  options[0] = CUjit_option(99);
  TRY(cuModuleLoadDataEx(&module, kPtx, 1, options, values));
}

static void describing(CUmodule module, CUfunction add) {
  CUfunction function = nullptr, all[2] = {};
  CUmodule owner = nullptr;
  CUdeviceptr address = 0;
  unsigned count = 0;
  int value = 0, blocks = 0;
  size_t offset = 0, bytes = 0;
  const char* name = nullptr;
  TRY(cuModuleGetFunction(&function, module, "helper"));
  TRY(cuModuleGetFunction(&function, module, "total"));
  TRY(cuModuleGetFunction(&function, module, nullptr));
  TRY(cuModuleGetFunction(&function, nullptr, "add"));
  TRY(cuModuleGetFunction(&function, module, "add"));
  VALUE(function == add);
  TRY(cuModuleGetGlobal(nullptr, nullptr, module, "total"));
  TRY(cuModuleGetGlobal(&address, &bytes, module, "total"));
  TRY(cuMemFree(address));
  TRY(cuModuleGetFunctionCount(&count, module));
  VALUE(count);
  TRY(cuModuleEnumerateFunctions(all, 2, module));
  VALUE(all[0] == add || all[1] == add);
  TRY(cuFuncGetModule(&owner, add));
  VALUE(owner == module);
  TRY(cuFuncGetName(&name, add));
  puts(name);
  TRY(cuFuncGetParamInfo(add, 1, &offset, &bytes));
  VALUE(offset * 100 + bytes);
  for (int attribute : {0, 1, 3, 5, 6, 7, 8, 9, 10, 11, 14, 15, 16}) {
    const CUresult result = cuFuncGetAttribute(&value, CUfunction_attribute(attribute), add);
    printf("attribute %d: %d\n", attribute, result == CUDA_SUCCESS ? value : -100 - result);
  }
  TRY(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_NUM_REGS, nullptr));
  TRY(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_NUM_REGS, 8));
  TRY(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000));
  TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 64, 50000));
  VALUE(blocks);
  TRY(cuOccupancyMaxPotentialBlockSize(&blocks, &value, add, nullptr, 0, 0));
  VALUE(blocks * 10000 + value);
  TRY(cuOccupancyMaxPotentialBlockSize(
      &blocks, &value, add, [](int threads) { return size_t(threads) * 1000; }, 0, 0));
  VALUE(blocks * 10000 + value);
}

static void launching(CUmodule module, CUfunction add) {
  CUdeviceptr total = 0;
  OK(cuModuleGetGlobal(&total, nullptr, module, "total"));
  struct {
    unsigned small;
    unsigned long long wide;
  } packed = {1, 10};
  size_t size = sizeof packed;
  void* arguments[] = {&packed.small, &packed.wide};
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_BUFFER_POINTER, &packed,
                   CU_LAUNCH_PARAM_END};
  TRY(cuLaunchKernel(add, 2, 1, 1, 3, 1, 1, 0, nullptr, nullptr, extra));
  VALUE(wordAt(total));
  TRY(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, extra));
  TRY(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  TRY(cuLaunchKernel(add, 0, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  TRY(cuLaunchKernel(add, 1, 1, 1, 65, 1, 1, 0, nullptr, arguments, nullptr));
  TRY(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  packed = {0, 0};
  size = 12;
  TRY(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  size = 17;
  TRY(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  size = 0;
  TRY(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  size = 16;
  CUfunction padded = nullptr;
  OK(cuModuleGetFunction(&padded, module, "nothing"));
  TRY(cuLaunchKernel(padded, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  extra[2] = (void*)9;
  TRY(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  OK(cuMemsetD32(total, 0, 1));
  packed = {1, 0};
  CUlaunchAttribute attribute = {};
  attribute.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
  attribute.value.cooperative = 1;
  CUlaunchConfig config = {2, 2, 1, 5, 1, 1, 0, nullptr, &attribute, 1};
  TRY(cuLaunchKernelEx(&config, add, arguments, nullptr));
  TRY(cuLaunchCooperativeKernel(add, 3, 1, 1, 1, 1, 1, 0, nullptr, arguments));
  TRY(cuLaunchCooperativeKernel(add, 99999, 1, 1, 1, 1, 1, 0, nullptr, arguments));
  VALUE(wordAt(total));

  packed.wide = 1000;
  TRY(cuFuncSetBlockShape(add, 2, 2, 1));
  TRY(cuFuncSetSharedSize(add, 16));
  TRY(cuParamSeti(add, 0, 100));
  TRY(cuParamSetv(add, 8, &packed.wide, 8));
  TRY(cuParamSetv(add, 1 << 20, &packed.wide, 8));
  TRY(cuParamSetSize(add, 16));
  TRY(cuLaunchGrid(add, 2, 1));
  TRY(cuLaunch(add));
  VALUE(wordAt(total));

  start();
  TRY(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  OK(cuCtxDestroy(current()));

  CUfunction function = nullptr;
  void* out = &total;
  SHOW(cudaGetFuncBySymbol(&function, (const void*)compiled));
  TRY(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, &out, nullptr));
  VALUE(wordAt(total));
  SHOW(cudaGetFuncBySymbol(&function, (const void*)loading));
}

static void libraries() {
  CUlibrary library = nullptr, owner = nullptr;
  CUkernel kernel = nullptr;
  CUfunction function = nullptr;
  CUmodule module = nullptr;
  CUdeviceptr total = 0;
  unsigned small = 3, count = 0;
  unsigned long long wide = 0;
  void* arguments[] = {&small, &wide};
  int value = 0;
  CUcontext context = nullptr;
  OK(cuCtxPopCurrent(&context));
  TRY(cuModuleLoadData(&module, kPtx));
  TRY(cuLibraryLoadData(&library, kPtx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  TRY(cuLibraryGetKernel(&kernel, library, "absent"));
  TRY(cuLibraryGetKernel(&kernel, library, "add"));
  TRY(cuLibraryGetKernelCount(&count, library));
  VALUE(count);
  TRY(cuKernelGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel, 0));
  VALUE(value);
  TRY(cuKernelGetFunction(&function, kernel));
  OK(cuCtxPushCurrent(context));
  TRY(cuKernelGetFunction(&function, kernel));
  TRY(cuKernelGetLibrary(&owner, kernel));
  VALUE(owner == library);
  TRY(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  TRY(cuLaunchKernel(CUfunction(kernel), 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  SHOW(cudaLaunchKernel((const void*)kernel, 1, 1, arguments, 0, nullptr));
  TRY(cuLibraryGetManaged(&total, nullptr, library, "total"));
  TRY(cuLibraryGetGlobal(&total, nullptr, library, "total"));
  VALUE(wordAt(total));
  TRY(cuLibraryGetModule(&module, library));
  TRY(cuModuleGetFunction(&function, module, "nothing"));
  TRY(cuModuleUnload(module));
  TRY(cuLibraryUnload(library));
  TRY(cuLibraryUnload(nullptr));

  void* address = nullptr;
  SHOW(cudaLibraryLoadData(&library, kPtx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cudaLibraryGetKernel(&kernel, library, "absent"));
  SHOW(cudaLibraryGetKernel(&kernel, library, "add"));
  SHOW(cudaLaunchKernel((const void*)kernel, 2, 1, arguments, 0, nullptr));
  SHOW(cudaLibraryGetGlobal(&address, nullptr, library, "total"));
  VALUE(fetch((unsigned*)address));
  SHOW(cudaLibraryUnload(library));
}

int main() {
  start();
  loading();
  CUmodule module = nullptr;
  CUfunction add = nullptr;
  OK(cuModuleLoadData(&module, kPtx));
  OK(cuModuleGetFunction(&add, module, "add"));
  describing(module, add);
  launching(module, add);
  TRY(cuModuleUnload(module));
  libraries();
}
