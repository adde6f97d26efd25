// Structs as by-value kernel arguments (padding, bit-fields, 4000 bytes, private copies) and vector
// type layout.
#include "conformance.h"

struct Mixed {
  signed char c;
  double d;
  short s[3];
  unsigned low : 5;
  int mid : 11;
  bool flag;
  float4 v;
};

struct Big {
  int v[1000];
};

struct Empty {};

__device__ __noinline__ Mixed bump(Mixed m, int t) {
  m.s[t % 3] += t;
  m.low += t;
  m.v.z += t;
  return m;
}

__global__ void byValue(signed char first, Mixed m, Empty, short after, double* out) {
  int t = threadIdx.x;
  m.d += t;
  __syncthreads();
  Mixed r = bump(m, t);
  out[t] = first + r.c + r.d + r.s[0] + 2 * r.s[1] + 4 * r.s[2] + r.low + r.mid + r.flag + r.v.z +
           m.v.z + after;
}

__global__ void big(Big b, int* out) {
  int t = threadIdx.x;
  b.v[t] += 1000;
  __syncthreads();
  out[t] = b.v[t] + b.v[(t + 1) % 40] + b.v[999 - t];
}

__global__ void gridConstant(const __grid_constant__ Big b, int* out) {
  const int* p = b.v;
  out[threadIdx.x] = p[threadIdx.x * 25];
}

__global__ void vectors(const int4* in, float3* f, uchar4* c, double2* d) {
  int t = threadIdx.x;
  int4 v = in[t];
  f[t] = make_float3(v.x, v.y + v.w, v.z);
  c[t] = make_uchar4(v.w, v.z, v.y, v.x);
  d[t] = {v.x * 0.5, double(((const short2*)in)[t].y)};
}

#define LAYOUT(T) printf(" " #T " %zu/%zu", sizeof(T), alignof(T));
#define TYPES1 \
  X(char1)            \
  X(char2)            \
  X(char3)            \
  X(uchar4)            \
  X(short2)            \
  X(short3)            \
  X(ushort4)            \
  X(int2)            \
  X(int3)            \
  X(uint4)
#define TYPES2 \
  X(long2)            \
  X(longlong2)            \
  X(longlong3)            \
  X(float2)            \
  X(float3)            \
  X(float4)            \
  X(double2)            \
  X(double3)            \
  X(dim3)            \
  X(Mixed)
#define X LAYOUT

int main() {
  randomState = 3950938657u;
  printf("size/alignment:");
  TYPES1;
  printf("\nsize/alignment:");
  TYPES2;
  printf("\n");
  double* d = zeros<double>(80);
  byValue<<<1, 40>>>(-3, Mixed{-100, 0.5, {1, -2, 3}, 30, -1000, true, {1, 2, 3, 4}}, Empty{}, -300,
                     d);
  show("mixed", d, 6);
  digest("mixed", d, 40);
  Big b;
  for (int& x : b.v) x = randomBits() % 100;
  int* out = zeros<int>(40);
  big<<<1, 40>>>(b, out);
  digest("big", out, 40);
  gridConstant<<<1, 40>>>(b, out);
  digest("grid constant", out, 40);
  float* f = zeros<float>(120);
  auto* c = zeros<unsigned char>(160);
  vectors<<<1, 40>>>((int4*)upload(randoms<int>(160, -99999, 99999)), (float3*)f, (uchar4*)c,
                     (double2*)d);
  digest("float3", f, 120);
  digest("uchar4", c, 160);
  digest("double2", d, 80);
}
