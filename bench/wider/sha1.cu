// Cryptography: SHA-1's compression of one block per thread, with its schedule in a local array.
#include "bench.h"

__host__ __device__ uint32_t rotateLeft(uint32_t x, int bits) {
  return x << bits | x >> (32 - bits);
}

// The first word of the digest of a block whose first word is mixed with `nonce`.
__host__ __device__ uint32_t compress(const uint32_t* block, uint32_t nonce) {
  uint32_t w[80];
  for (int i = 0; i < 16; ++i) w[i] = block[i];
  w[0] ^= nonce;
  for (int i = 16; i < 80; ++i) w[i] = rotateLeft(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1);

  uint32_t a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476, e = 0xc3d2e1f0;
  for (int i = 0; i < 80; ++i) {
    uint32_t mixed;
    if (i < 20)
      mixed = ((b & c) | (~b & d)) + 0x5a827999;
    else if (i < 40)
      mixed = (b ^ c ^ d) + 0x6ed9eba1;
    else if (i < 60)
      mixed = ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
    else
      mixed = (b ^ c ^ d) + 0xca62c1d6;
    uint32_t next = rotateLeft(a, 5) + mixed + e + w[i];
    e = d;
    d = c;
    c = rotateLeft(b, 30);
    b = a;
    a = next;
  }
  return a + 0x67452301;
}

#if BENCH_KERNELS
__global__ void sha1(const uint32_t* block, uint32_t* digests, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) digests[i] = compress(block, i);
}
#endif

int main() {
  const int n = 600007 * bench::scale();
  bench::Array<uint32_t> block(bench::randomInts<uint32_t>(16, 0, 1 << 30)), digests(n);
  const bench::Workload workload{.name = "sha1", .bytes = 4.0 * n};
  return bench::run(
      workload, digests, [&] { LAUNCH(sha1, bench::blocksFor(n, 192), 192, block, digests, n); },
      [&] { bench::forEach(n, [&](int i) { digests.host()[i] = compress(block.host(), i); }); });
}
