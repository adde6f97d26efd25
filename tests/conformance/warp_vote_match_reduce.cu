// Ballot, any/all/uni, match and redux with full, partial and per-group masks; __syncwarp orders
// shared memory.
#include "conformance.h"

#define OPS \
  X(__ballot_sync(live, v & 1))         \
  X(__any_sync(live, v == 3) != 0)         \
  X(__all_sync(live, v > -4) != 0)         \
  X(__uni_sync(live, v > 99) != 0)         \
  X(__ballot_sync(octet, v > 0) & octet)         \
  X(__all_sync(octet, v != 0) != 0)         \
  X(__match_any_sync(live, v))         \
  X(__match_any_sync(live, (long long)v << 40))         \
  X(__match_any_sync(octet, v * 0.5f))         \
  X(__match_all_sync(live, t / 32, &same))         \
  X(same != 0)         \
  X(__match_all_sync(octet, t / 12, &same))         \
  X(same != 0)         \
  X(__reduce_add_sync(live, v))         \
  X(__reduce_min_sync(live, v))         \
  X(__reduce_max_sync(octet, v))         \
  X(__reduce_min_sync(octet, unsigned(v)))         \
  X(__reduce_max_sync(live, unsigned(v)))         \
  X(__reduce_and_sync(octet, unsigned(v | 5)))         \
  X(__reduce_or_sync(octet, 1u << (v + 4)))         \
  X(__reduce_xor_sync(live, unsigned(v * t)))         \
  X(__reduce_add_sync(__match_any_sync(live, v), t))         \
  X(v > 0 ? __reduce_add_sync(positive, v) : 0)         \
  X(s[t ^ 1])
constexpr int N = 76;

__global__ void table(const int* in, unsigned* out) {
  __shared__ int s[N];
  int t = threadIdx.x, v = in[t], row = 0, same = 0;
  unsigned live = t < 64 ? ~0u : 0xfff, octet = 0xffu << (t & 24) & live,
           positive = __ballot_sync(live, v > 0);
  s[t] = v * t;
  __syncwarp(live);
#define X(...) out[N * row++ + t] = (__VA_ARGS__);
  OPS
#undef X
}

__global__ void afterExit(unsigned* out) {
  if (threadIdx.x % 3 == 0) return;
  unsigned b = __ballot_sync(~0u, 1);
  if (threadIdx.x % 32 == 2 || threadIdx.x == 35) out[threadIdx.x / 32] = b;
}

__global__ void atEntry(unsigned* out) { out[threadIdx.x / 32] = __activemask(); }

int main() {
  randomState = 4061075887u;
  unsigned* out = zeros<unsigned>(N * 32);
  int row = 0;
  table<<<1, N>>>(upload(randoms<int>(N, -4, 4)), out);
#define X(...) digest(#__VA_ARGS__, out + N * row++, N);
  OPS
  afterExit<<<1, 45>>>(out);
  showHex("full-mask ballot after some lanes exit", out, 2);
  atEntry<<<1, 45>>>(out);
  showHex("active mask at entry", out, 2);
}
