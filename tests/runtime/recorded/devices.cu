// Choosing and describing devices; their flags, limits and peers.
#include <cuda_profiler_api.h>

#include "../probe.h"

static void choosing() {
  int n = -5;
  cudaDeviceProp properties{};
  SHOW(cudaGetDeviceCount(nullptr));
  SHOW(cudaGetDevice(nullptr));
  SHOW(cudaGetDevice(&n));
  VALUE(n);
  SHOW(cudaSetDevice(-1));
  SHOW(cudaSetDevice(99));
  SHOW(cudaInitDevice(99, 0, 0));
  SHOW(cudaInitDevice(0, 0, 0));
  SHOW(cudaInitDevice(0, 0, 2));
  SHOW(cudaChooseDevice(nullptr, &properties));
  SHOW(cudaChooseDevice(&n, nullptr));
  properties.major = 99;
  SHOW(cudaChooseDevice(&n, &properties));
  VALUE(n);
  SHOW(cudaGetDeviceProperties(nullptr, 0));
  SHOW(cudaGetDeviceProperties(&properties, 99));
  SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
  SHOW(cudaDeviceGetAttribute(&n, cudaDevAttrWarpSize, 99));
  SHOW(cudaDeviceGetAttribute(&n, cudaDeviceAttr(0), 0));
  SHOW(cudaDeviceGetAttribute(&n, cudaDeviceAttr(250), 0));
  SHOW(cudaDriverGetVersion(nullptr));
  SHOW(cudaRuntimeGetVersion(nullptr));
  SHOW(cudaRuntimeGetVersion(&n));
  VALUE(n);
  char bus[32];
  SHOW(cudaDeviceGetPCIBusId(bus, 4, 0));
  SHOW(cudaDeviceGetPCIBusId(bus, sizeof bus, 99));
  SHOW(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
  SHOW(cudaDeviceGetByPCIBusId(&n, bus));
  SHOW(cudaDeviceGetByPCIBusId(&n, "00fe:fe:1e.0"));
  SHOW(cudaDeviceGetByPCIBusId(&n, "nonsense"));
}

static void flags() {
  unsigned flags = 0;
  SHOW(cudaGetDeviceFlags(nullptr));
  SHOW(cudaGetDeviceFlags(&flags));
  VALUE(flags);
  for (unsigned wanted : {1, 2, 3, 4, 5, 8, 0x14, 0x20, 0x40, 0x80, 0x100, 0}) {
    VALUE(wanted);
    SHOW(cudaSetDeviceFlags(wanted));
    MUST(cudaGetDeviceFlags(&flags));
    VALUE(flags);
  }
  cudaFuncCache cache;
  SHOW(cudaDeviceGetCacheConfig(&cache));
  VALUE(cache);
  SHOW(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  SHOW(cudaDeviceSetCacheConfig(cudaFuncCache(9)));
  SHOW(cudaDeviceGetCacheConfig(&cache));
  VALUE(cache);
  cudaSharedMemConfig banks;
  SHOW(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
  SHOW(cudaDeviceSetSharedMemConfig(cudaSharedMemConfig(3)));
  SHOW(cudaDeviceGetSharedMemConfig(&banks));
  VALUE(banks);
  int least = 9, greatest = 9;
  SHOW(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
  SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  VALUE(least);
  VALUE(greatest);
  SHOW(cudaCtxResetPersistingL2Cache());
  SHOW(cudaProfilerStart());
  SHOW(cudaProfilerStop());
}

static void showLimit(cudaLimit limit) {
  size_t value = 0;
  const cudaError_t result = cudaDeviceGetLimit(&value, limit);
  printf("limit %d is %zu: %s\n", limit, value, cudaGetErrorName(result));
}

static void limits() {
  SHOW(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
  for (int number : {0, 1, 2, 3, 4, 5, 6, 99}) {
    const auto limit = cudaLimit(number);
    showLimit(limit);
    for (size_t value : {0ul, 1ul, 33ul, 100ul, 5000ul, 3000001ul, 20000001ul, 1ul << 50}) {
      if (limit == cudaLimitDevRuntimePendingLaunchCount && value > 5000) break;
      printf("  set to %zu: %s, ", value, cudaGetErrorName(cudaDeviceSetLimit(limit, value)));
      showLimit(limit);
    }
  }
  cudaGetLastError();
  MUST(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  SHOW(cudaDeviceReset());
  showLimit(cudaLimitStackSize);
  unsigned flags = 0;
  MUST(cudaGetDeviceFlags(&flags));
  VALUE(flags);
}

static void peers() {
  int n = -5;
  SHOW(cudaDeviceCanAccessPeer(&n, 0, 0));
  VALUE(n);
  SHOW(cudaDeviceCanAccessPeer(&n, 0, 99));
  SHOW(cudaDeviceCanAccessPeer(nullptr, 0, 0));
  SHOW(cudaDeviceGetP2PAttribute(&n, cudaDevP2PAttrAccessSupported, 0, 0));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceEnablePeerAccess(99, 0));
  SHOW(cudaDeviceDisablePeerAccess(0));
  SHOW(cudaDeviceDisablePeerAccess(99));
}

int main() {
  choosing();
  flags();
  limits();
  peers();
}
