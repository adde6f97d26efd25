// Conversions between floats and integers: saturation, NaN, ties and the four rounding modes.
#include <climits>

#include "conformance.h"

#define TO_INT \
  X(int(f))            \
  X(unsigned(f))            \
  X((long long)f)            \
  X((unsigned long long)f)            \
  X(int(d))            \
  X(unsigned(d))            \
  X((long long)d)            \
  X(__float2int_rn(f))            \
  X(__float2int_ru(f))            \
  X(__float2int_rd(f))            \
  X(__float2int_rz(f))            \
  X(__float2uint_rn(f))            \
  X(__float2uint_ru(f))            \
  X(__float2ll_rd(f))            \
  X(__float2ull_rn(f))            \
  X(__double2int_rn(d))            \
  X(__double2int_rd(d))            \
  X(__double2uint_ru(d))            \
  X(__double2ll_rn(d))            \
  X(__double2ull_rz(d))
#define TO_FLOAT \
  X(rintf(f))              \
  X(roundf(f))              \
  X(truncf(f))              \
  X(floorf(f))              \
  X(ceilf(f))              \
  X(__saturatef(f))              \
  X(float(i))              \
  X(__int2float_rz(i))              \
  X(__int2float_ru(i))              \
  X(__int2float_rd(i))              \
  X(__uint2float_rn(i))              \
  X(__uint2float_rz(i))              \
  X(__ll2float_ru(i * 1000003ll))              \
  X(__ull2float_rd(i * 1000003ll))              \
  X(float(d))              \
  X(__double2float_rz(d))              \
  X(__double2float_ru(d))              \
  X(__double2float_rd(d))
constexpr int N = 12;

__global__ void table(const float* fs, const double* ds, const int* is, long long* ints,
                      float* floats) {
  int t = threadIdx.x, i = is[t], row = 0;
  float f = fs[t];
  double d = ds[t];
#define X(...) ints[N * row++ + t] = (__VA_ARGS__);
  TO_INT;
#undef X
  row = 0;
#define X(...) floats[N * row++ + t] = (__VA_ARGS__);
  TO_FLOAT;
#undef X
}

int main() {
  float* f = upload(vector<float>{0.5f, 1.5f, 2.5f, -0.5f, -1.75f, 1e-45f, 0.49999997f,
                                  2147483648.f, -3e9f, 1e20f, -INFINITY, NAN});
  double* d = upload(vector<double>{0.1, -2.5, 3.5, 1e-320, -1e-46, 2147483647.5, -2147483648.5,
                                    4294967296.0, 1e19, 1e300, -INFINITY, NAN});
  int *i = upload(vector<int>{0, 1, -1, 16777217, 16777219, -16777217, 33554434, 123456789,
                              -123456789, INT_MAX, INT_MIN, INT_MIN + 1}),
      row = 0;
  long long* ints = zeros<long long>(N * 20);
  float* floats = zeros<float>(N * 20);
  table<<<1, N>>>(f, d, i, ints, floats);
  show("f", f, N);
  show("d", d, N);
  show("i", i, N);
#define X(...) show(#__VA_ARGS__, ints + N * row++, N);
  TO_INT;
#undef X
  row = 0;
#define X(...) show(#__VA_ARGS__, floats + N * row++, N);
  TO_FLOAT;
}
