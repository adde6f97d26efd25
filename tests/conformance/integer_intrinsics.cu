// Integer intrinsics over all triples of edge values.
#include "conformance.h"

#define OPS \
  X(__clz(a))         \
  X(__clzll(p))         \
  X(__ffs(a))         \
  X(__ffsll(p))         \
  X(__popc(x))         \
  X(__popcll(p))         \
  X(__brev(x))         \
  X(__brevll(p))         \
  X(__byte_perm(x, y, z & 0x7777))         \
  X(__mul24(a, b))         \
  X(__umul24(x, y))         \
  X(__mulhi(a, b))         \
  X(__umulhi(x, y))         \
  X(__mul64hi(p, q))         \
  X(__umul64hi(p, q))         \
  X(__sad(a, b, z))         \
  X(__usad(x, y, z))         \
  X(__hadd(a, b))         \
  X(__rhadd(a, b))         \
  X(__uhadd(x, y))         \
  X(__urhadd(x, y))         \
  X(__funnelshift_l(x, y, z))         \
  X(__funnelshift_lc(x, y, z))         \
  X(__funnelshift_r(x, y, z))         \
  X(__funnelshift_rc(x, y, z))         \
  X(__fns(x, y & 31, c % 4))         \
  X(abs(a | 1))         \
  X(llabs(p | 1))         \
  X(b && b != -1 ? a / b : 0)         \
  X(b && b != -1 ? a % b : 0)         \
  X(y ? x / y : 0)         \
  X(q && q != -1 ? p / q : 0)         \
  X(q ? (unsigned long long)p % q : 0)         \
  X((long long)((__int128)p * q >> 50))         \
  X((signed char)a * (unsigned short)b)
constexpr int E = 14, N = E * E * E;

__global__ void table(const unsigned* in, long long* out) {
  int i = (blockIdx.x * E + threadIdx.y) * E + threadIdx.x, row = 0;
  unsigned x = in[threadIdx.x], y = in[threadIdx.y], z = in[blockIdx.x];
  int a = x, b = y, c = z;
  long long p = (unsigned long long)x << 32 | y, q = (unsigned long long)z << 32 | x;
#define X(...) out[N * row++ + i] = (__VA_ARGS__);
  OPS
#undef X
}

int main() {
  long long* out = zeros<long long>(N * 40);
  int row = 0;
  table<<<E, dim3(E, E)>>>(
      upload(vector<unsigned>{0, 1, 2, 31, 32, 33, 0x800000, 0xffffff, 0x12345678, 0x7fffffff,
                              0x80000000, 0xdeadbeef, 0xffffffff, 0xfffffff9}),
      out);
#define X(...) digest(#__VA_ARGS__, out + N * row++, N);
  OPS
}
