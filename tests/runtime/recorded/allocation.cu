// Allocating, registering, describing and freeing memory.
#include "../probe.h"

__device__ int variable[4];
alignas(4096) static char pages[4 * 4096];

static void describe(const char* label, const void* pointer) {
  cudaPointerAttributes found{};
  const cudaError_t result = cudaPointerGetAttributes(&found, pointer);
  const auto relation = [&](void* other) {
    return !other ? "null" : other == pointer ? "same" : "other";
  };
  printf("%s: %s, type %d, device %d, device pointer %s, host pointer %s\n", label,
         cudaGetErrorName(result), found.type, found.device, relation(found.devicePointer),
         relation(found.hostPointer));
}

static void deviceMemory() {
  char* p = pages;
  size_t pitch = 7, bytes = 0;
  SHOW(cudaMalloc(nullptr, 4));
  SHOW(cudaMalloc(&p, ~0ul));
  VALUE(p == nullptr);
  SHOW(cudaMallocPitch(&p, nullptr, 4, 4));
  SHOW(cudaMallocPitch(&p, &pitch, 0, 4));
  VALUE(p == nullptr);
  VALUE(pitch);
  SHOW(cudaMallocPitch(&p, &pitch, 4, 0));
  VALUE(pitch);
  SHOW(cudaMallocPitch(&p, &pitch, 1ul << 40, 1ul << 40));
  SHOW(cudaMallocPitch(&p, &pitch, 1ul << 20, 1ul << 30));
  for (size_t width : {1, 512, 513, 5000}) {
    MUST(cudaMallocPitch(&p, &pitch, width, 3));
    VALUE(pitch);
  }
  cudaPitchedPtr volume{};
  SHOW(cudaMalloc3D(nullptr, make_cudaExtent(1, 1, 1)));
  SHOW(cudaMalloc3D(&volume, make_cudaExtent(5, 6, 0)));
  printf("%d %zu %zu %zu\n", volume.ptr == nullptr, volume.pitch, volume.xsize, volume.ysize);
  SHOW(cudaMemGetInfo(nullptr, nullptr));
  SHOW(cudaMemGetInfo(&bytes, nullptr));
  MUST(cudaMalloc(&p, 100));
  VALUE(size_t(p) % 512);
  describe("last byte", p + 99);
  describe("past the end", p + 100);
  describe("null", nullptr);
  SHOW(cudaPointerGetAttributes(nullptr, p));
  MUST(cudaFree(p));
  describe("freed", p);
  MUST(cudaGetSymbolAddress((void**)&p, variable));
  describe("variable", p);
  describe("its shadow on the host", variable);
  SHOW(cudaFree(p));
}

static void pinnedMemory() {
  char *p = pages, *mapped, *device;
  unsigned flags = 0;
  MUST(cudaMalloc(&device, 64));
  SHOW(cudaMallocHost(nullptr, 4));
  SHOW(cudaMallocHost(&p, 0));
  VALUE(p == nullptr);
  SHOW(cudaHostAlloc(&p, 4, 8));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFreeHost(pages));
  for (unsigned wanted : {0, 1, 2, 4, 7}) {
    MUST(cudaHostAlloc(&p, 100, wanted));
    MUST(cudaHostGetFlags(&flags, p + 1));
    VALUE(flags);
  }
  MUST(cudaMallocHost(&p, 100));
  SHOW(cudaHostGetFlags(&flags, pages));
  SHOW(cudaHostGetFlags(&flags, device));
  SHOW(cudaHostGetFlags(nullptr, p));
  SHOW(cudaHostGetDevicePointer(&mapped, p + 9, 0));
  VALUE(mapped - p);
  SHOW(cudaHostGetDevicePointer(&mapped, p, 1));
  SHOW(cudaHostGetDevicePointer(&mapped, pages, 0));
  SHOW(cudaHostGetDevicePointer(&mapped, device, 0));
  SHOW(cudaHostGetDevicePointer(nullptr, p, 0));
  SHOW(cudaHostRegister(p, 100, 0));
  SHOW(cudaHostRegister(device, 64, 0));
  SHOW(cudaHostUnregister(p));
  SHOW(cudaHostUnregister(device));
  SHOW(cudaFree(p));
  SHOW(cudaFreeHost(p + 1));
  SHOW(cudaFreeHost(p));
  SHOW(cudaFreeHost(p));
}

static void registeredMemory() {
  char* mapped;
  unsigned flags = 0;
  SHOW(cudaHostRegister(nullptr, 4096, 0));
  SHOW(cudaHostRegister(pages, 0, 0));
  SHOW(cudaHostRegister(pages, 4096, 16));
  SHOW(cudaHostUnregister(nullptr));
  SHOW(cudaHostRegister(pages + 100, 100, 0));
  describe("registered", pages + 150);
  describe("same page", pages + 300);
  SHOW(cudaHostGetFlags(&flags, pages + 100));
  VALUE(flags);
  SHOW(cudaHostGetDevicePointer(&mapped, pages + 150, 0));
  SHOW(cudaHostGetDevicePointer(&mapped, pages + 300, 0));
  SHOW(cudaHostRegister(pages + 150, 100, 0));
  SHOW(cudaHostRegister(pages + 50, 100, 0));
  SHOW(cudaHostRegister(pages, 8192, 0));
  SHOW(cudaHostRegister(pages + 200, 100, 0));
  SHOW(cudaFreeHost(pages + 100));
  SHOW(cudaFree(pages + 100));
  SHOW(cudaHostUnregister(pages + 101));
  SHOW(cudaHostUnregister(pages + 100));
  SHOW(cudaHostUnregister(pages + 200));
  SHOW(cudaHostRegister(pages, 4096, cudaHostRegisterPortable));
  SHOW(cudaHostGetFlags(&flags, pages));
  VALUE(flags);
  SHOW(cudaHostUnregister(pages));
}

static void showPool(cudaMemPool_t pool) {
  printf("pool:");
  for (int attribute = 1; attribute <= 8; attribute++) {
    unsigned long long value = 0;
    MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttr(attribute), &value));
    const bool reserved = attribute == cudaMemPoolAttrReservedMemCurrent ||
                          attribute == cudaMemPoolAttrReservedMemHigh;
    if (reserved) {
      printf(" %s", value > 0 ? "some" : "none");  // How much is the allocator's own affair.
    } else {
      printf(" %llu", value);
    }
  }
  printf("\n");
}

static void pools() {
  char* p = pages;
  cudaMemPool_t standard, pool, current;
  unsigned long long zero = 0, large = 1ull << 40;
  SHOW(cudaDeviceGetDefaultMemPool(&standard, 99));
  MUST(cudaDeviceGetDefaultMemPool(&standard, 0));
  showPool(standard);
  SHOW(cudaMallocAsync(nullptr, 4, 0));
  SHOW(cudaMallocAsync(&p, 0, 0));
  VALUE(p == nullptr);
  SHOW(cudaFreeAsync(nullptr, 0));
  SHOW(cudaFreeAsync(pages, 0));
  MUST(cudaMallocAsync(&p, 1000, 0));
  describe("from a pool", p);
  showPool(standard);
  SHOW(cudaFreeAsync(p + 1, 0));
  SHOW(cudaFreeAsync(p, 0));
  showPool(standard);
  MUST(cudaDeviceSynchronize());
  showPool(standard);
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemHigh, &large));
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemCurrent, &zero));
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemHigh, &zero));
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrReservedMemHigh, &zero));
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttr(15), &zero));
  showPool(standard);
  MUST(cudaMalloc(&p, 64));
  SHOW(cudaFreeAsync(p, 0));
  SHOW(cudaMemPoolDestroy(standard));
  cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtNone};
  SHOW(cudaMemPoolSetAccess(standard, &access, 1));
  SHOW(cudaMemPoolGetAccess(&access.flags, standard, &access.location));
  VALUE(access.flags);
  SHOW(cudaMemPoolSetAccess(standard, &access, 1));
  cudaMemPoolProps properties{};
  SHOW(cudaMemPoolCreate(&pool, &properties));
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 99};
  SHOW(cudaMemPoolCreate(&pool, &properties));
  properties.location.id = 0;
  properties.maxSize = 64 << 20;
  MUST(cudaMemPoolCreate(&pool, &properties));
  SHOW(cudaMallocAsync(&p, 128 << 20, pool, 0));
  SHOW(cudaDeviceSetMemPool(0, pool));
  MUST(cudaMallocAsync(&p, 4096, 0));
  SHOW(cudaMemPoolDestroy(pool));
  MUST(cudaDeviceGetMemPool(&current, 0));
  VALUE(current == standard);
  SHOW(cudaMemset(p, 0, 4096));
  SHOW(cudaFree(p));
}

int main() {
  deviceMemory();
  pinnedMemory();
  registeredMemory();
  pools();
}
