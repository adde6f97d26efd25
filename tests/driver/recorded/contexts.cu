// Starting up, the context stack, and how the runtime API and the driver API share contexts.
#include "../probe.h"

static int primaryState() {
  unsigned flags = 0;
  int active = 0;
  OK(cuDevicePrimaryCtxGetState(0, &flags, &active));
  return int(flags) * 10 + active;
}

static bool isKnown(CUdeviceptr address) {
  unsigned type = 0;
  return cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) == CUDA_SUCCESS;
}

static void starting() {
  int number = 0;
  CUcontext context = nullptr;
  CUdeviceptr address = 0;
  CUstream stream = nullptr;
  size_t size = 0;
  unsigned flags = 0;
  char name[4] = "";
  TRY(cuDriverGetVersion(&number));
  TRY(cuDeviceGetCount(&number));
  TRY(cuCtxGetCurrent(&context));
  TRY(cuMemAlloc(&address, 4));
  TRY(cuInit(1));
  TRY(cuInit(0));
  TRY(cuDeviceGet(&number, 99));
  TRY(cuDeviceGet(nullptr, 0));
  TRY(cuDeviceGetName(name, 4, 0));
  VALUE(name[3]);
  TRY(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 99));
  TRY(cuDeviceCanAccessPeer(&number, 0, 0));
  VALUE(current() == nullptr);
  TRY(cuCtxGetDevice(&number));
  TRY(cuCtxSynchronize());
  TRY(cuCtxPopCurrent(&context));
  TRY(cuCtxPushCurrent(nullptr));
  TRY(cuCtxSetCurrent(nullptr));
  TRY(cuCtxDestroy(nullptr));
  TRY(cuCtxGetFlags(&flags));
  TRY(cuCtxGetApiVersion(nullptr, &flags));
  TRY(cuStreamCreate(&stream, 0));
  TRY(cuStreamSynchronize(nullptr));
  TRY(cuMemGetInfo(&size, &size));
  TRY(cuMemFree(0));
  TRY(cuCtxCreate(&context, nullptr, 0, 99));
  TRY(cuCtxCreate(&context, nullptr, 3, 0));
  TRY(cuCtxCreate(&context, nullptr, 0x100, 0));
  TRY(cuDevicePrimaryCtxRelease(0));
  VALUE(cudaPeekAtLastError());
}

static void stacking() {
  CUcontext first = nullptr, second = nullptr, popped = nullptr, owner = nullptr;
  CUdeviceptr kept = 0, lost = 0;
  unsigned flags = 0;
  OK(cuCtxCreate(&first, nullptr, CU_CTX_SCHED_YIELD | CU_CTX_MAP_HOST, 0));
  TRY(cuCtxGetFlags(&flags));
  VALUE(flags);
  TRY(cuCtxSetFlags(CU_CTX_SCHED_SPIN));
  TRY(cuCtxGetFlags(&flags));
  VALUE(flags);
  TRY(cuCtxGetApiVersion(first, &flags));
  VALUE(flags);
  OK(cuMemAlloc(&kept, 4));
  OK(cuCtxCreate(&second, nullptr, 0, 0));
  OK(cuMemAlloc(&lost, 4));
  TRY(cuCtxEnablePeerAccess(first, 0));
  TRY(cuMemcpyPeer(lost, second, kept, first, 4));
  OK(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, kept));
  VALUE(owner == first);
  TRY(cuCtxPushCurrent(second));
  TRY(cuCtxPopCurrent(&popped));
  VALUE(popped == second && current() == second);
  TRY(cuCtxSetCurrent(nullptr));
  VALUE(current() == first);
  TRY(cuCtxPushCurrent(second));
  std::thread([] { VALUE(current() == nullptr); }).join();

  void* fromRuntime = nullptr;
  SHOW(cudaMalloc(&fromRuntime, 4));
  VALUE(current() == second);
  VALUE(primaryState());
  SHOW(cudaDeviceReset());
  VALUE(current() == second);
  VALUE(isKnown(lost));
  TRY(cuCtxDestroy(second));
  VALUE(current() == first);
  VALUE(isKnown(kept));
  VALUE(isKnown(lost));
  VALUE(isKnown(CUdeviceptr(fromRuntime)));

  std::thread([&] { TRY(cuCtxDestroy(first)); }).join();
  VALUE(current() == first);
  TRY(cuMemAlloc(&lost, 4));
  SHOW(cudaMalloc(&fromRuntime, 4));
  TRY(cuCtxPopCurrent(nullptr));
  VALUE(current() == nullptr);
}

static void sharingThePrimary() {
  CUcontext primary = nullptr;
  CUdeviceptr address = 0;
  int number = 0;
  TRY(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_BLOCKING_SYNC));
  VALUE(primaryState());
  TRY(cuDevicePrimaryCtxRetain(&primary, 0));
  VALUE(primaryState());
  VALUE(current() == nullptr);
  TRY(cuCtxSetCurrent(primary));
  TRY(cuMemAlloc(&address, 4));
  TRY(cuCtxDestroy(primary));
  TRY(cuDevicePrimaryCtxRelease(0));
  VALUE(primaryState());
  VALUE(current() == primary);
  TRY(cuMemAlloc(&address, 4));
  TRY(cuCtxSetCurrent(nullptr));

  SHOW(cudaGetDevice(&number));
  VALUE(current() == nullptr);
  SHOW(cudaFree(nullptr));
  VALUE(current() == primary);
  OK(cuMemAlloc(&address, 4));
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  OK(cuDevicePrimaryCtxRelease(0));
  VALUE(isKnown(address));
  TRY(cuMemFree(address + 1));
  VALUE(cudaPeekAtLastError());
  SHOW(cudaDeviceReset());
  VALUE(primaryState());
  VALUE(current() == primary);
  TRY(cuMemAlloc(&address, 4));
  SHOW(cudaFree(nullptr));
  TRY(cuMemAlloc(&address, 4));
  TRY(cuDevicePrimaryCtxReset(0));
  VALUE(isKnown(address));
}

static void findingEntries() {
  void* entry = nullptr;
  CUdriverProcAddressQueryResult status{};
  TRY(cuGetProcAddress("cuNothing", &entry, 13000, 0, &status));
  VALUE(status);
  TRY(cuGetProcAddress("cuMemAlloc_v2", &entry, 13000, 0, &status));
  VALUE(status);
  TRY(cuGetProcAddress("cuMemAlloc", &entry, 99000, 0, &status));
  TRY(cuGetProcAddress("cuMemAlloc", &entry, 13000, 8, &status));
  TRY(cuGetProcAddress("cuCtxCreate", &entry, 13000, 0, nullptr));
  VALUE(entry == (void*)cuCtxCreate);
  TRY(cuGetProcAddress("cuMemcpyHtoD", &entry, 12000, CU_GET_PROC_ADDRESS_LEGACY_STREAM, &status));
  VALUE(entry == (void*)cuMemcpyHtoD);
  OK(cuGetProcAddress("cuMemcpyHtoD", &entry, 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM,
                      &status));
  VALUE(entry == (void*)cuMemcpyHtoD);
  cudaDriverEntryPointQueryResult found{};
  SHOW(cudaGetDriverEntryPointByVersion("cuNothing", &entry, 12000, cudaEnableDefault, &found));
  VALUE(found);
  SHOW(cudaGetDriverEntryPointByVersion("cuMemFree", &entry, 12000, cudaEnableDefault, &found));
  VALUE(entry == (void*)cuMemFree);
}

int main() {
  starting();
  stacking();
  sharingThePrimary();
  findingEntries();
}
