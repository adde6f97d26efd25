/* Links the files on its command line if there are several, loads the result, and prints what its
   kernel `run` stores. It is C, and takes the three-argument cuCtxCreate. */
#include <cuda.h>
#include <stdio.h>

static void check(CUresult result) {
  const char* name = NULL;
  if (result == CUDA_SUCCESS) return;
  cuGetErrorName(result, &name);
  puts(name);
  exit(1);
}

int main(int count, char** paths) {
  CUcontext context = NULL;
  CUmodule module = NULL;
  CUfunction run = NULL;
  CUdeviceptr out = 0;
  void* argument = &out;
  int value = 0;
  check(cuInit(0));
  check(cuCtxCreate(&context, 0, 0));
  if (count == 2) {
    check(cuModuleLoad(&module, paths[1]));
  } else {
    CUlinkState link = NULL;
    void* image = NULL;
    check(cuLinkCreate(0, NULL, NULL, &link));
    for (int i = 1; i < count; i++) {
      check(cuLinkAddFile(link, CU_JIT_INPUT_FATBINARY, paths[i], 0, NULL, NULL));
    }
    check(cuLinkComplete(link, &image, NULL));
    check(cuModuleLoadData(&module, image));
  }
  check(cuModuleGetFunction(&run, module, "run"));
  check(cuMemAlloc(&out, sizeof value));
  check(cuLaunchKernel(run, 1, 1, 1, 1, 1, 1, 0, NULL, &argument, NULL));
  check(cuMemcpyDtoH(&value, out, sizeof value));
  printf("%d\n", value);
  return 0;
}
