// The driver API's entry points that share memory, pools and events between processes.

#include "runtime/driver/entry.h"

using namespace heddle::runtime;

CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr address) {
  return forward(cudaIpcGetMemHandle, handle, address);
}

CUresult cuIpcOpenMemHandle(CUdeviceptr* address, CUipcMemHandle handle, unsigned flags) {
  return forward(cudaIpcOpenMemHandle, address, handle, flags);
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address) {
  return forward(cudaIpcCloseMemHandle, address);
}

CUresult cuIpcGetEventHandle(CUipcEventHandle* handle, CUevent event) {
  return forward(cudaIpcGetEventHandle, handle, event);
}

CUresult cuIpcOpenEventHandle(CUevent* event, CUipcEventHandle handle) {
  return forward(cudaIpcOpenEventHandle, event, handle);
}

CUresult cuMemPoolExportToShareableHandle(void* shareable, CUmemoryPool pool,
                                          CUmemAllocationHandleType type,
                                          unsigned long long flags) {
  return forward(cudaMemPoolExportToShareableHandle, shareable, pool, type, flags);
}

CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool* pool, void* shareable,
                                            CUmemAllocationHandleType type,
                                            unsigned long long flags) {
  return forward(cudaMemPoolImportFromShareableHandle, pool, shareable, type, flags);
}

CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData* data, CUdeviceptr address) {
  return forward(cudaMemPoolExportPointer, data, address);
}

CUresult cuMemPoolImportPointer(CUdeviceptr* address, CUmemoryPool pool,
                                CUmemPoolPtrExportData* data) {
  return forward(cudaMemPoolImportPointer, address, pool, data);
}
