// The driver API's entry points for virtual memory management.

#include "runtime/virtual_memory.h"

#include "device/virtual_memory.h"
#include "runtime/driver/entry.h"

using namespace heddle::runtime;

CUresult cuMemGetAllocationGranularity(size_t* bytes, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags option) {
  return driverAnswer(bytes, [&] {
    require(properties != nullptr &&
            static_cast<unsigned>(option) <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    return heddle::device::kGranuleBytes;
  });
}

CUresult cuMemAddressReserve(CUdeviceptr* address, size_t bytes, size_t alignment,
                             CUdeviceptr wanted, unsigned long long flags) {
  return driverAnswer(address, [&] {
    require(flags == 0);
    return reserveAddresses(bytes, alignment, wanted);
  });
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t bytes) {
  return driverGuard([&] { freeAddresses({address, bytes}); });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* memory, size_t bytes,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  return driverAnswer(memory, [&] {
    require(flags == 0);
    return createPhysical(bytes, required(properties));
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle memory) {
  return driverGuard([&] { releasePhysical(memory); });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* memory, void* address) {
  return driverAnswer(memory, [&] { return retainPhysical(addressOf(address)); });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                CUmemGenericAllocationHandle memory) {
  return driverAnswer(properties, [&] { return physicalProperties(memory); });
}

CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle memory, unsigned long long flags) {
  return driverGuard([&] {
    require(flags == 0);
    mapPhysical({address, bytes}, offset, memory);
  });
}

CUresult cuMemUnmap(CUdeviceptr address, size_t bytes) {
  return driverGuard([&] { unmapPhysical({address, bytes}); });
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t bytes, const CUmemAccessDesc* grants,
                        size_t count) {
  return driverGuard([&] { setMappingAccess({address, bytes}, {&required(grants), count}); });
}

CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location,
                        CUdeviceptr address) {
  return driverAnswer(flags, [&] {
    require(required(location).type == CU_MEM_LOCATION_TYPE_DEVICE);
    return mappingAccess(contextAt(location->id), address);
  });
}

CUresult cuMemExportToShareableHandle(void* shareable, CUmemGenericAllocationHandle memory,
                                      CUmemAllocationHandleType type, unsigned long long flags) {
  return driverAnswer(static_cast<int*>(shareable), [&] {
    require(flags == 0 && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    return exportPhysical(memory);
  });
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* memory, void* shareable,
                                        CUmemAllocationHandleType type) {
  return driverAnswer(memory, [&] {
    require(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    return importPhysical(static_cast<int>(addressOf(shareable)));
  });
}
