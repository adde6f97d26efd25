// Correctly rounded and exact floating-point operations in all rounding modes, over triples of edge
// values.
#include <cfloat>
#include <climits>

#include "conformance.h"

#define OPS \
  X(__fadd_rn(a, b))         \
  X(__fadd_rz(a, b))         \
  X(__fadd_ru(a, b))         \
  X(__fadd_rd(a, b))         \
  X(__fsub_rd(a, b))         \
  X(__fmul_rn(a, b))         \
  X(__fmul_rz(a, b))         \
  X(__fmul_ru(a, b))         \
  X(__fmul_rd(a, b))         \
  X(a / b)         \
  X(__fdiv_rz(a, b))         \
  X(__fdiv_ru(a, b))         \
  X(__fdiv_rd(a, b))         \
  X(fmaf(a, b, c))         \
  X(__fmaf_rz(a, b, c))         \
  X(__fmaf_ru(a, b, c))         \
  X(__fmaf_rd(a, b, c))         \
  X(__fadd_rn(__fmul_rn(a, b), c))         \
  X(sqrtf(a))         \
  X(__fsqrt_ru(a))         \
  X(__fsqrt_rd(a))         \
  X(__frcp_rn(a))         \
  X(__frcp_rz(a))         \
  X(__frsqrt_rn(a))         \
  X(fminf(a, b))         \
  X(fmaxf(a, b))         \
  X(fmodf(a, b))         \
  X(remainderf(a, b))         \
  X(fdimf(a, b))         \
  X(nextafterf(a, b))         \
  X(ldexpf(a, int(threadIdx.y) * 20 - 140))         \
  X(logbf(a))         \
  X((a < b) + 2 * (a >= b) + 4 * (a != b) + 8 * !!isnan(a) + 16 * !!isinf(b))         \
  X(__dadd_rz(x, y))         \
  X(__dadd_ru(x, y))         \
  X(__dmul_rd(x, y))         \
  X(__dmul_ru(x, y))         \
  X(x / y)         \
  X(__ddiv_rz(x, y))         \
  X(__ddiv_ru(x, y))         \
  X(fma(x, y, z))         \
  X(__fma_rd(x, y, z))         \
  X(sqrt(x))         \
  X(__dsqrt_ru(x))         \
  X(__drcp_rd(x))         \
  X(fmin(x, y))         \
  X(fmod(x, y))
constexpr int E = 14, N = E * E * E;

__global__ void table(const float* f, const double* d, double* out) {
  int i = (blockIdx.x * E + threadIdx.y) * E + threadIdx.x, row = 0;
  float a = f[threadIdx.x], b = f[threadIdx.y], c = f[blockIdx.x];
  double x = d[threadIdx.x], y = d[threadIdx.y], z = d[blockIdx.x];
#define X(...) out[N * row++ + i] = (__VA_ARGS__);
  OPS
#undef X
}

int main() {
  double* out = zeros<double>(N * 50);
  int row = 0;
  table<<<E, dim3(E, E)>>>(
      upload(vector<float>{0.1f, 0.f, -0.f, 1, -1, 1.0000001f, 1e-45f, -3e-39f, FLT_MIN, FLT_MAX,
                           INFINITY, NAN, 16777215.f, -7.3f}),
      upload(vector<double>{0.1, 0., -0., 1, -1, 1 + DBL_EPSILON, 5e-324, -3e-310, DBL_MIN, DBL_MAX,
                            INFINITY, NAN, 1e17, -7.3}),
      out);
#define X(...) digest(#__VA_ARGS__, out + N * row++, N);
  OPS
}
