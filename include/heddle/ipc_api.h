/* Sharing memory, pools and events between processes. Part of cuda_runtime_api.h. */
#ifndef HEDDLE_IPC_API_H
#define HEDDLE_IPC_API_H

#define CUDA_IPC_HANDLE_SIZE 64
#define cudaIpcMemLazyEnablePeerAccess 0x01

typedef struct cudaIpcMemHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcMemHandle_t;

typedef struct cudaIpcEventHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcEventHandle_t;

struct cudaMemPoolPtrExportData {
  unsigned char reserved[CUDA_IPC_HANDLE_SIZE];
};

__HEDDLE_API cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer);
__HEDDLE_API cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle,
                                              unsigned int flags);
__HEDDLE_API cudaError_t cudaIpcCloseMemHandle(void* pointer);
__HEDDLE_API cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event);
__HEDDLE_API cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle);

__HEDDLE_API cudaError_t cudaMemPoolExportToShareableHandle(void* shareable, cudaMemPool_t pool,
                                                            enum cudaMemAllocationHandleType type,
                                                            unsigned int flags);
__HEDDLE_API cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* pool, void* shareable,
                                                              enum cudaMemAllocationHandleType type,
                                                              unsigned int flags);
__HEDDLE_API cudaError_t cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData* data,
                                                  void* pointer);
__HEDDLE_API cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t pool,
                                                  struct cudaMemPoolPtrExportData* data);

#endif
