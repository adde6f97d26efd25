// Three CPU devices: what each has to itself, and what peer access opens.
#include <cstring>

#include "probe.h"

__device__ int counter = 10;

__global__ void count(int* out) { *out = ++counter; }
__global__ void copyIf(bool wanted, int* to, const int* from) {
  if (wanted) *to = *from;
}

static int* allocateOn(int device) {
  int* word = nullptr;
  MUST(cudaSetDevice(device));
  MUST(cudaMalloc(&word, sizeof(int)));
  return word;
}

static void eachHasItsOwn(int* first, int* second) {
  cudaDeviceProp one, other;
  MUST(cudaGetDeviceProperties(&one, 0));
  MUST(cudaGetDeviceProperties(&other, 1));
  CHECK(memcmp(&one.uuid, &other.uuid, sizeof one.uuid) != 0 && one.pciBusID != other.pciBusID);

  MUST(cudaSetDevice(0));
  count<<<1, 1>>>(first);
  count<<<1, 1>>>(first);
  cudaEvent_t counted = nullptr;
  MUST(cudaEventCreate(&counted));
  {
    // One device's default stream holds up neither another's, nor a wait for that device.
    Gate gate(nullptr);
    MUST(cudaEventRecord(counted));
    MUST(cudaSetDevice(1));
    count<<<1, 1>>>(second);
    MUST(cudaDeviceSynchronize());
    CHECK(fetch(second) == 11 && !gate.passed());
    FAILS(cudaErrorInvalidResourceHandle, cudaEventRecord(counted));
    MUST(cudaStreamWaitEvent(nullptr, counted));
    MUST(cudaMemcpyPeerAsync(second, 1, first, 0, sizeof(int)));
    CHECK(cudaStreamQuery(nullptr) == cudaErrorNotReady);
  }
  CHECK(fetch(second) == 12);
}

// The fault stays on the device that made it, and a reset ends it.
static void faults(const int* foreign) {
  int* own = allocateOn(2);
  copyIf<<<1, 1>>>(false, own, foreign);
  MUST(cudaDeviceSynchronize());
  copyIf<<<1, 1>>>(true, own, foreign);
  FAILS(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  MUST(cudaSetDevice(0));
  MUST(cudaDeviceSynchronize());
  MUST(cudaSetDevice(2));
  MUST(cudaDeviceReset());
}

static void reads(const int* foreign, int expected) {
  int* own = allocateOn(2);
  copyIf<<<1, 1>>>(true, own, foreign);
  CHECK(fetch(own) == expected);
}

static void peers(int* first) {
  faults(first);
  FAILS(cudaErrorPeerAccessNotEnabled, cudaDeviceDisablePeerAccess(0));
  MUST(cudaDeviceEnablePeerAccess(0, 0));
  FAILS(cudaErrorPeerAccessAlreadyEnabled, cudaDeviceEnablePeerAccess(0, 0));
  reads(first, 12);
  MUST(cudaDeviceDisablePeerAccess(0));
  faults(first);
}

static void pools() {
  int* pooled = nullptr;
  cudaMemPool_t pool = nullptr;
  MUST(cudaSetDevice(0));
  MUST(cudaMallocAsync(&pooled, sizeof(int), nullptr));
  count<<<1, 1>>>(pooled);
  MUST(cudaDeviceSynchronize());
  faults(pooled);
  const cudaMemAccessDesc grant = {{cudaMemLocationTypeDevice, 2}, cudaMemAccessFlagsProtReadWrite};
  MUST(cudaDeviceGetDefaultMemPool(&pool, 0));
  MUST(cudaMemPoolSetAccess(pool, &grant, 1));
  reads(pooled, 13);
}

static void mappings() {
  constexpr size_t kBytes = 2 << 20;
  CUmemAccessDesc grant = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  const CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, {}, grant.location};
  CUmemGenericAllocationHandle memory = 0;
  CUdeviceptr base = 0;
  OK(cuMemAddressReserve(&base, kBytes, 0, 0, 0));
  OK(cuMemCreate(&memory, kBytes, &properties, 0));
  OK(cuMemMap(base, kBytes, 0, memory, 0));
  OK(cuMemSetAccess(base, kBytes, &grant, 1));
  OK(cuMemsetD32(base, 7, 1));
  faults((int*)base);
  grant.location.id = 2;
  OK(cuMemSetAccess(base, kBytes, &grant, 1));
  reads((int*)base, 7);
}

int main() {
  int devices = 0;
  MUST(cudaGetDeviceCount(&devices));
  CHECK(devices == 3);
  int* first = allocateOn(0);
  eachHasItsOwn(first, allocateOn(1));
  peers(first);
  pools();
  mappings();
}
