/* What only kernels use of the device runtime. Part of cuda_runtime_api.h, which marks the
   functions that they share with the host. */
#ifndef HEDDLE_DEVICE_RUNTIME_H
#define HEDDLE_DEVICE_RUNTIME_H

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

#ifdef __CUDA__
/* The compiler turns kernel<<<...>>>() in a kernel into a call of each. */
extern "C" __device__ void* cudaGetParameterBuffer(size_t alignment, size_t bytes);
extern "C" __device__ cudaError_t cudaLaunchDevice(void* kernel, void* arguments, dim3 grid,
                                                   dim3 block, unsigned int sharedBytes = 0,
                                                   cudaStream_t stream = 0);
#endif

#endif
