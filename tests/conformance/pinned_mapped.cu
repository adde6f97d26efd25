// Pinned, mapped and registered host memory used from kernels, and what cudaPointerGetAttributes
// says of each.
#include "conformance.h"

__global__ void affine(int* p, int n, int add) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = p[i] * 2 + add;
}

static void describe(const char* label, const void* p) {
  cudaPointerAttributes a;
  CHECK(cudaPointerGetAttributes(&a, p));
  printf("%s: type %d", label, a.type);
  if (a.type != cudaMemoryTypeUnregistered)
    printf(" device %d device pointer %d host pointer %d", a.device, a.devicePointer != nullptr,
           a.hostPointer == p);
  printf("\n");
}

static void print(const char* label, const int* p) {
  printf("%s: %d %d %d fnv %016llx\n", label, p[0], p[1], p[1023], fnv(vector<int>(p, p + 1024)));
}

int main() {
  randomState = 664577665u;
  CHECK(cudaSetDeviceFlags(cudaDeviceMapHost));
  int *pinned, *mapped, *alias, *device = zeros<int>(1024),
                                *plain = (int*)aligned_alloc(4096, 4096);
  CHECK(cudaMallocHost(&pinned, 4096));
  CHECK(cudaHostAlloc(&mapped, 4096, cudaHostAllocMapped | cudaHostAllocPortable));
  for (int i = 0; i < 1024; i++) pinned[i] = mapped[i] = plain[i] = randomBits() % 1000;
  describe("device", device + 5);
  describe("pinned", pinned + 5);
  describe("plain", plain);
  CHECK(cudaMemcpyAsync(device, pinned, 4096, cudaMemcpyHostToDevice));
  affine<<<32, 33>>>(device, 1024, 1);
  CHECK(cudaMemcpyAsync(pinned, device, 4096, cudaMemcpyDeviceToHost));
  affine<<<32, 33>>>(pinned, 1024, 2);
  CHECK(cudaStreamSynchronize(0));
  print("pinned", pinned);
  CHECK(cudaHostGetDevicePointer(&alias, mapped, 0));
  printf("mapped alias is the same pointer: %d\n", alias == mapped);
  affine<<<1, 1024>>>(alias, 1024, 3);
  CHECK(cudaDeviceSynchronize());
  print("mapped", mapped);
  CHECK(cudaHostRegister(plain, 4096, cudaHostRegisterMapped));
  describe("registered", plain);
  CHECK(cudaHostGetDevicePointer(&alias, plain, 0));
  affine<<<4, 256>>>(alias, 1024, 4);
  CHECK(cudaDeviceSynchronize());
  print("registered", plain);
  REPORT("register twice", cudaHostRegister(plain, 4096, 0));
  REPORT("unregister", cudaHostUnregister(plain));
  REPORT("unregister twice", cudaHostUnregister(plain));
  describe("unregistered", plain);
  REPORT("cudaFreeHost of device memory", cudaFreeHost(device));
  REPORT("cudaFreeHost", cudaFreeHost(pinned));
}
