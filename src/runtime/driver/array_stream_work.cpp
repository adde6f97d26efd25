// The driver API's copies to and from 1D arrays. This file is compiled once for each meaning of the
// default stream.

#include "runtime/driver/entry.h"

using namespace heddle::runtime;

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void* from, size_t bytes) {
  return forward(cudaMemcpyToArray, to, offset, 0, from, bytes, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset, const void* from, size_t bytes,
                           CUstream stream) {
  return forward(cudaMemcpyToArrayAsync, to, offset, 0, from, bytes, cudaMemcpyHostToDevice,
                 stream);
}

CUresult cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t bytes) {
  return forward(cudaMemcpyFromArray, to, from, offset, 0, bytes, cudaMemcpyDeviceToHost);
}

CUresult cuMemcpyAtoHAsync(void* to, CUarray from, size_t offset, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyFromArrayAsync, to, from, offset, 0, bytes, cudaMemcpyDeviceToHost,
                 stream);
}

CUresult cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t bytes) {
  return forward(cudaMemcpyToArray, to, offset, 0, from, bytes, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t bytes) {
  return forward(cudaMemcpyFromArray, to, from, offset, 0, bytes, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpyAtoA(CUarray to, size_t toOffset, CUarray from, size_t fromOffset, size_t bytes) {
  return forward(cudaMemcpyArrayToArray, to, toOffset, 0, from, fromOffset, 0, bytes,
                 cudaMemcpyDeviceToDevice);
}
