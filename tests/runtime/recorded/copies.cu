// Which copies and fills are refused: directions, ranges, pitches and symbols.
#include "../probe.h"

__device__ char variable[16];
static char host[8192], host2[8192];
static char *device, *device2, *pinned;

constexpr cudaMemcpyKind kToDevice = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind kToHost = cudaMemcpyDeviceToHost;
constexpr cudaMemcpyKind kWithinDevice = cudaMemcpyDeviceToDevice;
constexpr cudaMemcpyKind kBadKind = cudaMemcpyKind(7);

// A row for each pair of memories, with the error's number for each cudaMemcpyKind.
template <class Copy>
static void directions(const char* label, Copy copy) {
  const char* names[] = {"host", "pinned", "device"};
  char* sources[] = {host, pinned, device};
  char* targets[] = {host2, pinned + 512, device2};
  for (int from = 0; from < 3; from++) {
    for (int to = 0; to < 3; to++) {
      printf("%s from %s to %s:", label, names[from], names[to]);
      for (int kind = 0; kind < 6; kind++)
        printf(" %d", copy(targets[to], sources[from], cudaMemcpyKind(kind)));
      printf("\n");
      cudaGetLastError();
      MUST(cudaDeviceSynchronize());
    }
  }
}

static void linear() {
  SHOW(cudaMemcpy(device, host, 1000, kToDevice));
  SHOW(cudaMemcpy(device, host, 1001, kToDevice));
  SHOW(cudaMemcpy(device + 999, host, 2, kToDevice));
  SHOW(cudaMemcpy(device + 1000, host, 1, kToDevice));
  SHOW(cudaMemcpy(host, device, 1001, kToHost));
  SHOW(cudaMemcpy(device2, device, 1001, kWithinDevice));
  SHOW(cudaMemcpy(device2, pinned, 1001, kToDevice));
  SHOW(cudaMemcpy(pinned, device2, 1001, kToHost));
  SHOW(cudaMemcpy(device, host, ~0ul, kToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, kToDevice));
  SHOW(cudaMemcpy(nullptr, device, 4, kToHost));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, kBadKind));
  SHOW(cudaMemcpy(device, device, 100, kWithinDevice));
  SHOW(cudaMemcpyPeer(device2, 0, device, 0, 100));
  SHOW(cudaMemcpyPeer(device2, 0, device, 99, 100));
  SHOW(cudaMemcpyPeer(device2, 0, host, 0, 100));
  SHOW(cudaMemcpyPeerAsync(device2, 0, device, 0, 1001));
  MUST(cudaHostRegister(host2 + 100, 100, 0));
  SHOW(cudaMemcpy(host2 + 100, device, 101, kToHost));
  SHOW(cudaMemcpy(host2 + 50, device, 100, kToHost));
  SHOW(cudaMemcpy(host2, device, 300, kToHost));
  SHOW(cudaMemset(host2 + 100, 0, 100));
  MUST(cudaHostUnregister(host2 + 100));
}

static void fills() {
  SHOW(cudaMemset(device, 0, 1001));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset(nullptr, 0, 1));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(pinned, 7, 4));
  VALUE(pinned[3]);
  SHOW(cudaMemset2D(device, 100, 0, 100, 10));
  SHOW(cudaMemset2D(device, 110, 0, 10, 10));
  SHOW(cudaMemset2D(device, 110, 0, 11, 10));
  SHOW(cudaMemset2D(device, 10, 0, 11, 2));
  SHOW(cudaMemset2D(device, 10, 0, 11, 1));
  SHOW(cudaMemset2D(nullptr, 10, 0, 11, 0));
  const cudaPitchedPtr volume = make_cudaPitchedPtr(device, 10, 10, 10);
  SHOW(cudaMemset3D(volume, 0, make_cudaExtent(10, 10, 10)));
  SHOW(cudaMemset3D(volume, 0, make_cudaExtent(10, 10, 11)));
  SHOW(cudaMemset3D(volume, 0, make_cudaExtent(11, 2, 2)));
  SHOW(cudaMemset3D(volume, 0, make_cudaExtent(10, 11, 2)));
  SHOW(cudaMemset3D(volume, 0, make_cudaExtent(10, 11, 1)));
  SHOW(cudaMemset3D(volume, 0, make_cudaExtent(10, 10, 0)));
}

static cudaError_t copyBox(cudaPitchedPtr to, cudaPos position, cudaExtent extent,
                           cudaMemcpyKind kind = kToDevice) {
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(host, 20, 20, 20);
  copy.dstPtr = to;
  copy.dstPos = position;
  copy.extent = extent;
  copy.kind = kind;
  return cudaMemcpy3D(&copy);
}

static void pitched() {
  SHOW(cudaMemcpy2D(device, 110, host, 20, 10, 10, kToDevice));
  SHOW(cudaMemcpy2D(device, 110, host, 20, 11, 10, kToDevice));
  SHOW(cudaMemcpy2D(device, 20, host, 5, 10, 2, kToDevice));
  SHOW(cudaMemcpy2D(device, 5, host, 5, 10, 1, kToDevice));
  SHOW(cudaMemcpy2D(device, 0, host, 0, 10, 1, kToDevice));
  SHOW(cudaMemcpy2D(device, 5, host, 5, 10, 0, kToDevice));
  SHOW(cudaMemcpy2D(nullptr, 5, nullptr, 5, 0, 3, kBadKind));
  SHOW(cudaMemcpy2D(device, 1ul << 40, host, 10, 10, 1, kToDevice));
  const cudaPitchedPtr cube = make_cudaPitchedPtr(device, 10, 10, 10);
  SHOW(cudaMemcpy3D(nullptr));
  SHOW(copyBox(cube, {0, 0, 0}, {10, 10, 10}));
  SHOW(copyBox(cube, {0, 0, 1}, {10, 10, 10}));
  SHOW(copyBox(cube, {0, 0, 0}, {11, 2, 2}));
  SHOW(copyBox(cube, {0, 0, 0}, {11, 1, 1}));
  SHOW(copyBox(cube, {5, 0, 0}, {6, 2, 2}));
  SHOW(copyBox(cube, {5, 0, 0}, {6, 1, 1}));
  SHOW(copyBox(cube, {0, 0, 0}, {10, 11, 2}));
  SHOW(copyBox(cube, {0, 0, 0}, {10, 11, 1}));
  SHOW(copyBox(cube, {0, 5, 0}, {10, 6, 2}));
  SHOW(copyBox(cube, {0, 5, 0}, {10, 6, 1}));
  SHOW(copyBox(cube, {0, 0, 0}, {10, 10, 0}));
  SHOW(copyBox(cube, {0, 0, 0}, {1, 1, 1}, kBadKind));
  SHOW(copyBox({device, 10, 0, 0}, {0, 0, 0}, {10, 10, 1}));
  SHOW(copyBox({nullptr, 10, 10, 10}, {0, 0, 0}, {1, 1, 1}));
}

static void symbols() {
  for (int kind = 0; kind < 6; kind++) {
    const auto as = cudaMemcpyKind(kind);
    printf("kind %d: to a symbol from host %d,", kind,
           cudaMemcpyToSymbol(variable, host, 4, 0, as));
    printf(" from device %d;", cudaMemcpyToSymbol(variable, device, 4, 0, as));
    printf(" from a symbol to host %d,", cudaMemcpyFromSymbol(host, variable, 4, 0, as));
    printf(" to device %d\n", cudaMemcpyFromSymbol(device, variable, 4, 0, as));
  }
  cudaGetLastError();
  void* address;
  size_t bytes;
  SHOW(cudaMemcpyToSymbol(variable, host, 0, 99));
  SHOW(cudaMemcpyToSymbol(variable, host, 2, ~0ul));
  SHOW(cudaMemcpyToSymbol(host2, host, 0));
  SHOW(cudaMemcpyToSymbol(variable[1], host, 1));
  SHOW(cudaMemcpyToSymbol(variable, nullptr, 1));
  SHOW(cudaMemcpyFromSymbol(host, variable, 17));
  SHOW(cudaGetSymbolAddress(&address, host));
  SHOW(cudaGetSymbolAddress(&address, (const void*)nullptr));
  SHOW(cudaGetSymbolSize(&bytes, host));
  MUST(cudaGetSymbolAddress(&address, variable));
  SHOW(cudaMemcpy(address, host, 16, kToDevice));
  SHOW(cudaMemcpy(address, host, 17, kToDevice));
  SHOW(cudaMemcpyToSymbol((const void*)address, host, 4));
  SHOW(cudaMemcpy(variable, host, 4, kToDevice));
}

int main() {
  MUST(cudaMalloc(&device, 1000));
  MUST(cudaMalloc(&device2, 4000));
  MUST(cudaMallocHost(&pinned, 1000));
  directions("copy", [](char* to, char* from, cudaMemcpyKind kind) {
    return cudaMemcpy(to, from, 8, kind);
  });
  directions("async", [](char* to, char* from, cudaMemcpyKind kind) {
    return cudaMemcpyAsync(to, from, 8, kind);
  });
  directions("2D", [](char* to, char* from, cudaMemcpyKind kind) {
    return cudaMemcpy2D(to, 16, from, 16, 8, 2, kind);
  });
  linear();
  fills();
  pitched();
  symbols();
}
