// Single-pass scan with decoupled look-back: a block spins (boundedly) on blocks that drew an
// earlier ticket.
#include "conformance.h"

typedef unsigned long long u64;
constexpr u64 AGGREGATE = 1ull << 32, PREFIX = 2ull << 32;

__global__ void scan(const unsigned* in, unsigned* out, int n, unsigned* ticket,
                     volatile u64* status) {
  extern __shared__ unsigned s[];
  __shared__ unsigned tile, before;
  int t = threadIdx.x;
  if (t == 0) tile = atomicAdd(ticket, 1);
  __syncthreads();
  int i = tile * blockDim.x + t;
  s[t] = i < n ? in[i] : 0;
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    unsigned add = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += add;
  }
  if (t == blockDim.x - 1) {
    unsigned sum = 0;
    status[tile] = AGGREGATE | s[t];
    for (int back = int(tile) - 1, spins = 0; back >= 0 && spins < 50000000;) {
      u64 word = status[back];
      if (word == 0) {
        spins++;
        __nanosleep(20);
        continue;
      }
      sum += unsigned(word);
      if (word & PREFIX) break;
      back--;
    }
    status[tile] = PREFIX | (sum + s[t]);
    before = sum;
  }
  __syncthreads();
  if (i < n) out[i] = before + s[t];
}

int main() {
  randomState = 3269320553u;
  const int n = 30011;
  auto want = randoms<unsigned>(n, 0, 1000000);
  unsigned* in = upload(want);
  for (int i = 1; i < n; i++) want[i] += want[i - 1];
  for (int block : {33, 256, 1024}) {
    int tiles = (n + block - 1) / block;
    unsigned* out = zeros<unsigned>(n);
    scan<<<tiles, block, block * sizeof(unsigned)>>>(in, out, n, zeros<unsigned>(1),
                                                     zeros<u64>(tiles));
    printf("block %d ", block);
    digest("scan", out, n);
    verdict("  against the host", download(out, n) == want);
  }
}
