// Every atomic function under contention, in global and shared memory, with order-independent
// results and old values.
#include <climits>

#include "conformance.h"

typedef unsigned long long u64;

struct Cells {
  int i[8];
  unsigned u[6];
  u64 q[5];
  long long l[2];
  double d[2];
  float f[2];
  unsigned short h[2];
};

__host__ __device__ Cells initial() {
  return {{0, 0, INT_MAX, INT_MIN, -1, 0, 0, 0},
          {0, 0, ~0u, 0, 1, 0},
          {0, ~0ull, 0, 0, 0},
          {LLONG_MAX, LLONG_MIN},
          {0, -1e30},
          {0, 0},
          {0, 7}};
}

__device__ void hammer(Cells* c, int v) {
  atomicAdd(&c->i[0], v);
  atomicSub(&c->i[1], v);
  atomicMin(&c->i[2], v);
  atomicMax(&c->i[3], v);
  atomicAnd(&c->i[4], v | 0x5a5a);
  atomicOr(&c->i[5], v & 0x1234);
  atomicXor(&c->i[6], v);
  atomicInc(&c->u[0], 16);
  atomicDec(&c->u[1], 100);
  atomicMin(&c->u[2], unsigned(v));
  atomicMax(&c->u[3], unsigned(v));
  unsigned old = 1, seen;
  do {
    seen = old;
    old = atomicCAS(&c->u[4], seen, seen * (2u * v + 1));
  } while (old != seen);
  atomicAdd(&c->q[0], u64(v) << 20);
  atomicMin(&c->q[1], u64(v) << 8);
  atomicMax(&c->q[2], u64(v) << 8);
  atomicXor(&c->q[3], u64(v) * 0x100000001ull);
  atomicMin(&c->l[0], v * 4294967296ll);
  atomicMax(&c->l[1], v * 4294967296ll);
  atomicAdd(&c->f[0], v % 64 * 0.25f);
  atomicAdd(&c->d[0], v * 0.125);
  u64 *p = (u64*)&c->d[1], was = __double_as_longlong(-1e30), expect;
  do {
    expect = was;
    was = atomicCAS(p, expect, __double_as_longlong(fmax(double(v), __longlong_as_double(expect))));
  } while (was != expect);
  unsigned short h = 0, hs;
  do {
    hs = h;
    h = atomicCAS(&c->h[0], hs, (unsigned short)(hs + v));
  } while (h != hs);
}

__global__ void inGlobal(Cells* c, const int* in) {
  hammer(c, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

__global__ void inShared(Cells* c, const int* in) {
  __shared__ Cells s;
  if (threadIdx.x == 0) s = initial();
  __syncthreads();
  hammer(&s, in[threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) *c = s;
}

__global__ void tickets(int* state, int* seen) {
  int t = atomicAdd_system(state, 1);
  seen[t]++;
  atomicAdd(state + 2, atomicExch(state + 1, t + 1));
}

__global__ void oldValues(unsigned* u, float* f, unsigned* out) {
  out[0] = atomicInc(u, 5);
  out[1] = atomicDec(u, 5);
  out[2] = atomicDec(u, 2);
  out[3] = atomicCAS(u, 9, 1);
  out[4] = atomicCAS_block(u, 2, 8);
  out[5] = atomicSub(u, 9);
  out[6] = *u;
  out[7] = atomicExch(f, 2.5f);
  out[8] = atomicAdd(f, 1.f) * 2;
}

int main() {
  randomState = 854257911u;
  int* in = upload(randoms<int>(630, -1000000, 1000000));
  for (int shared = 0; shared < 2; shared++) {
    Cells* c = upload(vector<Cells>{initial()});
    if (shared)
      inShared<<<1, 315>>>(c, in);
    else
      inGlobal<<<14, 45>>>(c, in);
    printf(shared ? "shared\n" : "global\n");
    show("  int", c->i, 7);
    show("  unsigned", c->u, 5);
    showHex("  u64", c->q, 4);
    show("  long long", c->l, 2);
    show("  double", c->d, 2);
    show("  float", c->f, 1);
    show("  ushort", c->h, 2);
  }
  int *state = zeros<int>(3), *seen = zeros<int>(3300);
  tickets<<<100, 33>>>(state, seen);
  verdict("tickets unique", download(seen, 3300) == vector<int>(3300, 1));
  auto s = download(state, 3);
  printf("exchanged total: %d\n", s[1] + s[2]);
  unsigned* out = zeros<unsigned>(9);
  oldValues<<<1, 1>>>(upload(vector<unsigned>{77}), upload(vector<float>{6}), out);
  show("old values", out, 9);
}
