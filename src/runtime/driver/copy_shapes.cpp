// The driver API lets a pitch or a height of 0 mean that the rows or slices are packed.

#include "runtime/driver/copy_shapes.h"

#include "runtime/allocations.h"
#include "runtime/driver/entry.h"

namespace heddle::runtime {
namespace {

struct End {
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  CUarray array;
  cudaPos position;
  std::size_t pitch;
  std::size_t rows;

  [[nodiscard]] bool isOnDevice() const {
    return type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_ARRAY;
  }
};

void describeEnd(const End& end, cudaExtent extent, cudaArray_t& array, cudaPos& position,
                 cudaPitchedPtr& memory) {
  require(end.type >= CU_MEMORYTYPE_HOST && end.type <= CU_MEMORYTYPE_UNIFIED);
  position = end.position;
  if (end.type == CU_MEMORYTYPE_ARRAY) {
    array = convert<cudaArray_t>(end.array);
    return;
  }
  memory = {.ptr = pointerTo(end.type == CU_MEMORYTYPE_HOST ? addressOf(end.host) : end.device),
            .pitch = end.pitch != 0 ? end.pitch : position.x + extent.width,
            .ysize = end.rows != 0 ? end.rows : position.y + extent.height};
}

cudaMemcpy3DParms boxOf(const End& to, const End& from, cudaExtent extent) {
  cudaMemcpy3DParms box = {.extent = extent, .kind = cudaMemcpyDefault};
  if (to.isOnDevice() && from.isOnDevice()) box.kind = cudaMemcpyDeviceToDevice;
  if (to.isOnDevice() && from.type == CU_MEMORYTYPE_HOST) box.kind = cudaMemcpyHostToDevice;
  if (to.type == CU_MEMORYTYPE_HOST && from.isOnDevice()) box.kind = cudaMemcpyDeviceToHost;
  describeEnd(to, extent, box.dstArray, box.dstPos, box.dstPtr);
  describeEnd(from, extent, box.srcArray, box.srcPos, box.srcPtr);
  return box;
}

}  // namespace

cudaMemcpy3DParms boxOf(const CUDA_MEMCPY2D& copy) {
  return boxOf({copy.dstMemoryType,
                copy.dstHost,
                copy.dstDevice,
                copy.dstArray,
                {copy.dstXInBytes, copy.dstY, 0},
                copy.dstPitch,
                0},
               {copy.srcMemoryType,
                copy.srcHost,
                copy.srcDevice,
                copy.srcArray,
                {copy.srcXInBytes, copy.srcY, 0},
                copy.srcPitch,
                0},
               {copy.WidthInBytes, copy.Height, 1});
}

cudaMemcpy3DParms boxOf(const CUDA_MEMCPY3D& copy) {
  return boxOf({copy.dstMemoryType,
                copy.dstHost,
                copy.dstDevice,
                copy.dstArray,
                {copy.dstXInBytes, copy.dstY, copy.dstZ},
                copy.dstPitch,
                copy.dstHeight},
               {copy.srcMemoryType,
                copy.srcHost,
                copy.srcDevice,
                copy.srcArray,
                {copy.srcXInBytes, copy.srcY, copy.srcZ},
                copy.srcPitch,
                copy.srcHeight},
               {copy.WidthInBytes, copy.Height, copy.Depth});
}

}  // namespace heddle::runtime
