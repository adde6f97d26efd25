// The four shuffles with sub-warp widths, out-of-range lanes, 64-bit values, partial masks and
// divergent callers.
#include "conformance.h"

#define OPS \
  X(__shfl_sync(~0u, v, 5))         \
  X(__shfl_sync(~0u, v, lane + three * 11))         \
  X(__shfl_sync(~0u, v, lane - three))         \
  X(__shfl_sync(~0u, v, 11, 8))         \
  X(__shfl_sync(~0u, v, 31 - lane, three + 1))         \
  X(__shfl_up_sync(~0u, v, three))         \
  X(__shfl_up_sync(~0u, v, three, 8))         \
  X(__shfl_up_sync(~0u, v, lane % 4))         \
  X(__shfl_down_sync(~0u, v, three))         \
  X(__shfl_down_sync(~0u, v, three, 4))         \
  X(__shfl_down_sync(~0u, v, 1, 1))         \
  X(__shfl_xor_sync(~0u, v, 21))         \
  X(__shfl_xor_sync(~0u, v, three, 16))         \
  X(__shfl_xor_sync(~0u, v, 8, 8))         \
  X(__shfl_xor_sync(~0u, v + 0.5f, 1) * 2)         \
  X(__shfl_down_sync(~0u, v * 0.25, 7) * 4)         \
  X(__shfl_up_sync(~0u, (long long)v << 35 | 1, 2) >> 35)         \
  X(lane < 20 ? __shfl_sync(0xfffff, v, 19 - lane) : -1)         \
  X(lane & 1 ? __shfl_xor_sync(0xaaaaaaaa, v, 2) : __shfl_sync(0x55555555, v, 30))         \
  X(lane < 16 ? swapHalves(v) : -swapHalves(v + 50))

__device__ __noinline__ int swapHalves(int v) { return __shfl_xor_sync(~0u, v, 16); }

__global__ void table(const int* in, int* out, int three) {
  int lane = threadIdx.x, v = in[lane], row = 0;
#define X(...) out[32 * row++ + lane] = (__VA_ARGS__);
  OPS
#undef X
}

__global__ void partialScan(int* out) {
  int t = threadIdx.x + 7 * (threadIdx.y + 5 * threadIdx.z), v = t;
  unsigned mask = t < 96 ? ~0u : 0x1ff;
  for (int d = 1; d < 32; d *= 2) {
    int up = __shfl_up_sync(mask, v, d);
    if (t % 32 >= d) v += up;
  }
  out[t] = v;
}

int main() {
  vector<int> lanes(32);
  for (int i = 0; i < 32; i++) lanes[i] = i;
  int *out = zeros<int>(32 * 32), row = 0;
  table<<<1, 32>>>(upload(lanes), out, 3);
#define X(...) show(#__VA_ARGS__, out + 32 * row++, 32);
  OPS
  partialScan<<<1, dim3(7, 5, 3)>>>(out);
  digest("scan in a 7x5x3 block", out, 105);
}
