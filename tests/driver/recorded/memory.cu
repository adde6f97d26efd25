// Allocating, copying, filling and describing memory through the driver API.
#include <vector>

#include "../probe.h"

static void dump(CUdeviceptr address, size_t bytes) {
  std::vector<unsigned char> host(bytes);
  OK(cuMemcpyDtoH(host.data(), address, bytes));
  for (const unsigned char byte : host) printf("%02x", byte);
  printf("\n");
}

static void allocating() {
  CUdeviceptr address = 1, base = 0;
  void* pinned = nullptr;
  size_t size = 0;
  unsigned flags = 0;
  TRY(cuMemAlloc(&address, 0));
  TRY(cuMemAlloc(&address, size_t(1) << 50));
  TRY(cuMemAllocHost(&pinned, 0));
  TRY(cuMemAllocPitch(&address, &size, 0, 1, 4));
  TRY(cuMemAllocPitch(&address, &size, 100, 0, 4));
  TRY(cuMemAllocPitch(&address, &size, 100, 3, 2));
  TRY(cuMemAllocPitch(&address, &size, 100, 3, 16));
  VALUE(size);
  TRY(cuMemGetAddressRange(&base, &size, address + 700));
  VALUE(base == address && size == 1536);
  TRY(cuMemGetAddressRange(nullptr, nullptr, address));
  TRY(cuMemGetAddressRange(&base, &size, CUdeviceptr(&size)));
  TRY(cuMemFree(0));
  TRY(cuMemFreeHost(nullptr));
  TRY(cuMemFree(address));
  TRY(cuMemFree(address));
  TRY(cuMemHostAlloc(&pinned, 8, CU_MEMHOSTALLOC_PORTABLE));
  TRY(cuMemHostGetFlags(&flags, pinned));
  TRY(cuMemHostGetDevicePointer(&address, pinned, 0));
  VALUE(address == CUdeviceptr(pinned));
  TRY(cuMemFreeHost(pinned));
  TRY(cuMemAllocAsync(&address, 0, nullptr));
  TRY(cuMemFreeAsync(0, nullptr));
}

static void filling(CUdeviceptr data) {
  TRY(cuMemsetD8(data, 0xee, 32));
  TRY(cuMemsetD16(data + 2, 0x1234, 3));
  TRY(cuMemsetD32Async(data + 12, 0xa1b2c3d4, 2, nullptr));
  dump(data, 32);
  TRY(cuMemsetD2D16(data + 2, 8, 0x5566, 2, 3));
  TRY(cuMemsetD2D32(data + 24, 4, 0x01020304, 1, 2));
  dump(data, 32);
  TRY(cuMemsetD16(data + 1, 0, 1));
  TRY(cuMemsetD32(data + 2, 0, 1));
  TRY(cuMemsetD32(data + 2, 0, 0));
  TRY(cuMemsetD32(data, 0, 257));
  TRY(cuMemsetD2D32(data, 6, 0, 1, 2));
  TRY(cuMemsetD2D32(data, 6, 0, 1, 1));
  TRY(cuMemsetD2D16(data, 4, 0, 3, 2));
  TRY(cuMemsetD8(0, 0, 0));
}

static void copying(CUdeviceptr data) {
  unsigned char host[64], other[64];
  for (int i = 0; i < 64; i++) host[i] = i;
  TRY(cuMemcpyHtoD(data, host, 64));
  TRY(cuMemcpyHtoD(data + 1000, host, 64));
  TRY(cuMemcpyHtoD(CUdeviceptr(other), host, 4));
  TRY(cuMemcpyDtoH(other, CUdeviceptr(host), 4));
  TRY(cuMemcpyDtoH(nullptr, data, 4));
  TRY(cuMemcpyDtoH(nullptr, 0, 0));
  TRY(cuMemcpy(CUdeviceptr(other), CUdeviceptr(host), 4));
  TRY(cuMemcpyDtoD(data + 64, data + 8, 8));
  dump(data + 64, 8);

  CUDA_MEMCPY2D rows = {};
  rows.srcHost = host, rows.srcPitch = 8, rows.srcXInBytes = 1, rows.srcY = 2;
  rows.dstDevice = data, rows.dstPitch = 4, rows.dstY = 1;
  rows.WidthInBytes = 3, rows.Height = 2;
  TRY(cuMemcpy2D(&rows));
  rows.srcMemoryType = CU_MEMORYTYPE_HOST, rows.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  TRY(cuMemcpy2D(&rows));
  dump(data, 16);
  rows.dstPitch = 2;
  TRY(cuMemcpy2D(&rows));
  rows.dstPitch = 4, rows.dstXInBytes = 2;
  TRY(cuMemcpy2DUnaligned(&rows));
  rows.dstXInBytes = 0, rows.dstPitch = 0, rows.srcPitch = 0, rows.srcY = 0, rows.srcXInBytes = 0;
  TRY(cuMemcpy2D(&rows));
  dump(data, 16);
  TRY(cuMemcpy2D(nullptr));

  CUDA_MEMCPY3D box = {};
  box.srcMemoryType = CU_MEMORYTYPE_UNIFIED, box.srcDevice = CUdeviceptr(host);
  box.srcPitch = 4, box.srcHeight = 4, box.srcXInBytes = 1, box.srcY = 1, box.srcZ = 1;
  box.dstMemoryType = CU_MEMORYTYPE_DEVICE, box.dstDevice = data;
  box.dstPitch = 3, box.dstHeight = 2;
  box.WidthInBytes = 2, box.Height = 2, box.Depth = 2;
  TRY(cuMemcpy3DAsync(&box, nullptr));
  dump(data, 16);
  box.dstHeight = 1;
  TRY(cuMemcpy3D(&box));
  box.dstHeight = 0, box.dstPitch = 0;
  TRY(cuMemcpy3D(&box));
  dump(data, 16);
  box.Depth = 0;
  TRY(cuMemcpy3D(&box));

  CUstream stream = nullptr;
  OK(cuStreamCreate(&stream, 0));
  CUdeviceptr to[] = {data, data + 8}, from[] = {CUdeviceptr(host + 40), data + 60};
  size_t sizes[] = {8, 4}, first = 0;
  CUmemcpyAttributes attributes = {};
  TRY(cuMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, stream));
  attributes.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  TRY(cuMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, nullptr));
  TRY(cuMemcpyBatchAsync(to, from, sizes, 0, &attributes, &first, 1, stream));
  TRY(cuMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, stream));
  dump(data, 16);
}

// Prints addresses relative to the pointer, and whether other identifiers are set.
static void describe(const char* label, CUdeviceptr address) {
  printf("%s:", label);
  for (int number : {1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17}) {
    auto attribute = CUpointer_attribute(number);
    long long values[2] = {};
    void* second = &values[1];
    const CUresult results[] = {cuPointerGetAttribute(&values[0], attribute, address),
                                cuPointerGetAttributes(1, &attribute, &second, address)};
    printf(" %d", number);
    for (int i = 0; i < 2; i++) {
      long long value = values[i];
      if (number == 1 || number == 7 || number == 17) value = value != 0;
      if ((number == 3 || number == 4 || number == 11) && value != 0) value -= address - 1000;
      results[i] == CUDA_SUCCESS ? printf("=%lld", value) : printf("=e%d", results[i]);
    }
  }
  printf("\n");
}

static void describing(CUdeviceptr data) {
  void* pinned = nullptr;
  CUdeviceptr pooled = 0;
  OK(cuMemAllocHost(&pinned, 100));
  OK(cuMemAllocAsync(&pooled, 512, nullptr));
  describe("device", data + 10);
  describe("pinned", CUdeviceptr(pinned) + 10);
  describe("pooled", pooled + 10);
  describe("pageable", CUdeviceptr(&pinned));
  unsigned value = 1;
  TRY(cuPointerSetAttribute(&value, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, data));
  TRY(cuPointerSetAttribute(&value, CU_POINTER_ATTRIBUTE_IS_MANAGED, data));
  describe("device", data);
  TRY(cuPointerGetAttribute(&value, CUpointer_attribute(99), data));
}

int main() {
  start();
  allocating();
  CUdeviceptr data = 0;
  OK(cuMemAlloc(&data, 1024));
  filling(data);
  copying(data);
  describing(data);
}
