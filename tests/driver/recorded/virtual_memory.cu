// Reserving addresses, and mapping physical memory at them.
#include <unistd.h>

#include "../probe.h"

static const size_t kUnit = 2 << 20;
static CUmemAllocationProp properties;
static CUmemAccessDesc grant = {{CU_MEM_LOCATION_TYPE_DEVICE, 0},
                                CU_MEM_ACCESS_FLAGS_PROT_READWRITE};

__global__ void number(unsigned* words) { words[threadIdx.x] = threadIdx.x + 100; }

static void creating() {
  CUmemGenericAllocationHandle memory = 0;
  CUdeviceptr base = 0;
  size_t bytes = 0;
  TRY(cuMemGetAllocationGranularity(&bytes, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  VALUE(bytes);
  TRY(cuMemGetAllocationGranularity(&bytes, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
  VALUE(bytes);
  TRY(cuMemCreate(&memory, 0, &properties, 0));
  TRY(cuMemCreate(&memory, 4096, &properties, 0));
  TRY(cuMemCreate(&memory, kUnit, &properties, 1));
  TRY(cuMemCreate(&memory, size_t(1) << 44, &properties, 0));
  CUmemAllocationProp other = properties;
  other.location.id = 99;
  TRY(cuMemCreate(&memory, kUnit, &other, 0));
  other = {};
  TRY(cuMemCreate(&memory, kUnit, &other, 0));
  other = properties;
  other.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
  TRY(cuMemCreate(&memory, kUnit, &other, 0));
  other = {};
  TRY(cuMemGetAllocationPropertiesFromHandle(&other, memory));
  VALUE(other.allocFlags.compressionType);
  int file = -1;
  TRY(cuMemExportToShareableHandle(&file, memory, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
  TRY(cuMemRelease(memory));
  TRY(cuMemRelease(0));

  TRY(cuMemAddressReserve(&base, 0, 0, 0, 0));
  TRY(cuMemAddressReserve(&base, 4096, 0, 0, 0));
  TRY(cuMemAddressReserve(&base, kUnit, 3, 0, 0));
  TRY(cuMemAddressReserve(&base, kUnit, 0, 0, 1));
  TRY(cuMemAddressReserve(&base, size_t(1) << 60, 0, 0, 0));
  TRY(cuMemAddressReserve(&base, kUnit, 1 << 30, 0, 0));
  VALUE(base % (1 << 30));
  TRY(cuMemAddressFree(base, 2 * kUnit));
  TRY(cuMemAddressFree(base, kUnit));
  TRY(cuMemAddressFree(base, kUnit));
}

static void mapping() {
  CUmemGenericAllocationHandle small = 0, large = 0, again = 0;
  CUdeviceptr base = 0, start = 0;
  size_t bytes = 0;
  unsigned word = 0;
  unsigned long long access = 9;
  OK(cuMemAddressReserve(&base, 5 * kUnit, 0, 0, 0));
  OK(cuMemCreate(&small, kUnit, &properties, 0));
  OK(cuMemCreate(&large, 2 * kUnit, &properties, 0));
  TRY(cuMemSetAccess(base, kUnit, &grant, 1));
  TRY(cuMemMap(base + 4096, kUnit, 0, small, 0));
  TRY(cuMemMap(base, 2 * kUnit, 0, small, 0));
  TRY(cuMemMap(base, kUnit, kUnit, large, 0));
  TRY(cuMemMap(base, kUnit, 0, large, 0));
  TRY(cuMemMap(base, kUnit, 0, small, 0));
  TRY(cuMemMap(base, kUnit, 0, small, 0));
  TRY(cuMemMap(base + kUnit, 2 * kUnit, 0, large, 0));
  TRY(cuMemMap(base + 3 * kUnit, kUnit, 0, small, 0));
  TRY(cuMemGetAccess(&access, &grant.location, base));
  VALUE(access);
  TRY(cuMemcpyHtoD(base, &word, 4));
  TRY(cuMemSetAccess(base, 5 * kUnit, &grant, 1));
  TRY(cuMemSetAccess(base, 2 * kUnit, &grant, 1));
  TRY(cuMemSetAccess(base, 4 * kUnit, &grant, 0));
  TRY(cuMemSetAccess(base, 4 * kUnit, &grant, 1));
  TRY(cuMemGetAccess(&access, &grant.location, base + kUnit + 5));
  VALUE(access);
  TRY(cuMemGetAccess(&access, &grant.location, base + 4 * kUnit));

  // The same memory is at two places, and a kernel and a copy each cross from one mapping to the
  // next.
  TRY(cuMemRelease(small));
  number<<<1, 4>>>((unsigned*)(base + kUnit - 8));
  VALUE(wordAt(base + 4 * kUnit - 4));
  unsigned words[4] = {};
  TRY(cuMemcpyDtoH(words, base + kUnit - 8, 16));
  VALUE(words[3]);
  TRY(cuMemcpyDtoH(words, base + 4 * kUnit - 8, 16));
  TRY(cuMemGetAddressRange(&start, &bytes, base + 2 * kUnit));
  VALUE((start - base) / kUnit * 10 + bytes / kUnit);
  TRY(cuPointerGetAttribute(&bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE, base + 2 * kUnit));
  VALUE(bytes / kUnit);
  TRY(cuMemRetainAllocationHandle(&again, (void*)(base + kUnit + 7)));
  VALUE(again == large);
  TRY(cuMemRelease(again));
  TRY(cuMemRetainAllocationHandle(&again, (void*)(base + 4 * kUnit)));
  TRY(cuMemAddressFree(base, 5 * kUnit));
  TRY(cuMemUnmap(base + kUnit, kUnit));
  TRY(cuMemUnmap(base + 4 * kUnit, kUnit));
  TRY(cuMemUnmap(base + kUnit, 3 * kUnit));
  TRY(cuMemcpyDtoH(words, base + kUnit, 4));

  // Memory outlives its mappings and the context.
  OK(cuCtxDestroy(current()));
  TRY(cuMemMap(base + 2 * kUnit, 2 * kUnit, 0, large, 0));
  TRY(cuMemSetAccess(base + 2 * kUnit, 2 * kUnit, &grant, 1));
  ::start();
  VALUE(wordAt(base + 2 * kUnit) * 1000 + wordAt(base + kUnit - 8));
  TRY(cuMemUnmap(base, 5 * kUnit));
  TRY(cuMemAddressFree(base, 5 * kUnit));
}

static void sharing() {
  CUmemAllocationProp shareable = properties;
  shareable.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  CUmemGenericAllocationHandle memory = 0, imported = 0;
  CUdeviceptr base = 0;
  int file = -1;
  OK(cuMemAddressReserve(&base, 2 * kUnit, 0, 0, 0));
  TRY(cuMemCreate(&memory, kUnit, &shareable, 0));
  TRY(cuMemExportToShareableHandle(&file, memory, shareable.requestedHandleTypes, 0));
  TRY(cuMemImportFromShareableHandle(&imported, (void*)size_t(file),
                                     shareable.requestedHandleTypes));
  close(file);
  TRY(cuMemMap(base, kUnit, 0, memory, 0));
  TRY(cuMemMap(base + kUnit, kUnit, 0, imported, 0));
  TRY(cuMemSetAccess(base, 2 * kUnit, &grant, 1));
  OK(cuMemsetD32(base, 12345, 1));
  VALUE(wordAt(base + kUnit));
  grant.flags = CU_MEM_ACCESS_FLAGS_PROT_READ;
  TRY(cuMemSetAccess(base, kUnit, &grant, 1));
  VALUE(wordAt(base));
  TRY(cuMemsetD32(base, 1, 1));
}

int main() {
  start();
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = grant.location;
  creating();
  mapping();
  sharing();
}
