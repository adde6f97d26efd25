// cudaMemcpy in every direction, memset, and pitched 2D and 3D allocations with sub-region copies.
#include "conformance.h"

__global__ void bump2d(char* base, size_t pitch) {
  ((int*)(base + threadIdx.y * pitch))[threadIdx.x] += 1000 * threadIdx.y;
}

__global__ void bump3d(cudaPitchedPtr p) {
  ((short*)((char*)p.ptr + (threadIdx.z * p.ysize + threadIdx.y) * p.pitch))[threadIdx.x] +=
      100 * threadIdx.z;
}

int main() {
  randomState = 1376211771u;
  auto host = randoms<int>(400, 0, 99);
  vector<int> copy(400);
  int *a = zeros<int>(400), *b = zeros<int>(400);
  verdict("256-byte alignment", size_t(a) % 256 == 0 && size_t(b) % 256 == 0);
  CHECK(cudaMemcpy(copy.data(), host.data(), 1600, cudaMemcpyHostToHost));
  CHECK(cudaMemcpy(a, copy.data(), 1600, cudaMemcpyDefault));
  CHECK(cudaMemcpy((char*)b + 1, (char*)a + 6, 1001, cudaMemcpyDeviceToDevice));
  CHECK(cudaMemcpy(b + 300, a, 400, cudaMemcpyDefault));
  CHECK(cudaMemset((char*)b + 3, 0x1ab, 6));
  showHex("memset", (unsigned*)b, 4);
  digest("linear", b, 400);
  REPORT("zero bytes", cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  char* plane;
  size_t pitch;
  CHECK(cudaMallocPitch(&plane, &pitch, 13 * 4, 9));
  verdict("pitch", pitch >= 52 && pitch % 16 == 0);
  CHECK(cudaMemcpy2D(plane, pitch, host.data(), 20 * 4, 13 * 4, 9, cudaMemcpyHostToDevice));
  bump2d<<<1, dim3(13, 9)>>>(plane, pitch);
  CHECK(cudaMemset2D(plane + 2 * pitch + 8, pitch, 0xff, 12, 4));
  CHECK(cudaMemcpy2DAsync(a, 14 * 4, plane, pitch, 13 * 4, 9, cudaMemcpyDeviceToDevice));
  show("2D row 2", a + 28, 14);
  digest("2D", a, 400);
  REPORT("width above pitch", cudaMemcpy2D(a, 8, plane, pitch, 52, 2, cudaMemcpyDeviceToDevice));
  cudaGetLastError();
  cudaPitchedPtr volume;
  cudaExtent extent = make_cudaExtent(7 * 2, 5, 3);
  CHECK(cudaMalloc3D(&volume, extent));
  printf("volume xsize %zu ysize %zu\n", volume.xsize, volume.ysize);
  CHECK(cudaMemset3D(volume, 1, extent));
  auto cube = randoms<short>(10 * 8 * 4, 0, 99);
  cudaMemcpy3DParms in = {};
  in.srcPtr = make_cudaPitchedPtr(cube.data(), 20, 10, 8);
  in.srcPos = make_cudaPos(4, 3, 1);
  in.dstPtr = volume;
  in.dstPos = make_cudaPos(2, 1, 1);
  in.extent = make_cudaExtent(10, 3, 2);
  in.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&in));
  bump3d<<<1, dim3(7, 5, 3)>>>(volume);
  vector<short> result(105);
  cudaMemcpy3DParms out = {};
  out.srcPtr = volume;
  out.dstPtr = make_cudaPitchedPtr(result.data(), 14, 7, 5);
  out.extent = extent;
  out.kind = cudaMemcpyDeviceToHost;
  CHECK(cudaMemcpy3D(&out));
  printf("3D: fnv %016llx row", fnv(result));
  for (int x = 0; x < 7; x++) put(result[84 + x]);
  printf("\n");
  CHECK(cudaFree(volume.ptr));
  CHECK(cudaFree(plane));
}
