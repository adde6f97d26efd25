// Every exact function of cuda_fp16.h and cuda_bf16.h gives a GPU's bits, in kernels and on the
// host.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "table.h"

// Zeros, the ends of the subnormal and normal ranges of both formats, infinities, NaNs and ties.
constexpr int kEdges = 48;
__host__ __device__ unsigned short edgeOrRandom(int index, int which) {
  constexpr unsigned short kSizes[kEdges / 2] = {0x0000, 0x0001, 0x007f, 0x0080, 0x03ff, 0x0400,
                                                 0x1000, 0x3800, 0x3b80, 0x3c00, 0x3c01, 0x3e00,
                                                 0x3f00, 0x3f80, 0x3f81, 0x3fc0, 0x4f00, 0x5f00,
                                                 0x7bff, 0x7c00, 0x7c01, 0x7f7f, 0x7f80, 0x7fc1};
  if (index >= kEdges * kEdges) return scramble(3 * index + which);
  const int edge = which == 0   ? index % kEdges
                   : which == 1 ? index / kEdges
                                : scramble(index) % kEdges;
  return kSizes[edge / 2] | edge << 15;
}

#define CONVERSIONS(name, mode)                                    \
  ROW(__float2##name##mode(f)), ROW(__short2##name##mode(n));      \
  ROW(__ushort2##name##mode(n)), ROW(__int2##name##mode(n));       \
  ROW(__uint2##name##mode(n)), ROW(__ll2##name##mode(n));          \
  ROW(__ull2##name##mode(n));                                      \
  ROW(__##name##2short##mode(a)), ROW(__##name##2ushort##mode(a)); \
  ROW(__##name##2int##mode(a)), ROW(__##name##2uint##mode(a));     \
  ROW(__##name##2ll##mode(a)), ROW(__##name##2ull##mode(a));
#define COMPARISON(name)                                                       \
  ROW(__h##name(a, b)), ROW(__h##name##2(p, q)), ROW(__h##name##2_mask(p, q)), \
      ROW(__hb##name##2(p, q));
#define BOTH_WIDTHS(name, suffix) ROW(name##suffix(a, b)), ROW(name##2##suffix(p, q));
#define OPERATORS(x, y)                                                                     \
  ROW(x + y), ROW(x - y), ROW(x* y), ROW(x / y), ROW(-x), ROW(+x);                          \
  ROW((x == y) + 2 * (x != y) + 4 * (x < y) + 8 * (x <= y) + 16 * (x > y) + 32 * (x >= y)); \
  {                                                                                         \
    auto z = x;                                                                             \
    ROW(z += y), ROW(z--), ROW(z /= y), ROW(++z), ROW(z -= x), ROW(z *= y);                 \
  }

// clang-format off
#define LIST(List, One, Two, name)                                                              \
  struct List {                                                                                 \
    static constexpr int kCases = 4096;                                                         \
    static __host__ __device__ void evaluate(int index, Row row) {                              \
      const One a = __ushort_as_##name(edgeOrRandom(index, 0));                                 \
      const One b = __short_as_##name(edgeOrRandom(index, 1));                                  \
      const One c = __ushort_as_##name(edgeOrRandom(index, 2));                                 \
      const Two p(a, c), q = make_##name##2(b, a), r = __halves2##name##2(c, b);                \
      const float f = testFloat(index);                                                         \
      const double d = testDouble(index);                                                       \
      const long long n = testInteger(index);                                                   \
      ROW(__##name##_as_short(a)), ROW(__##name##_as_ushort(a)), ROW(__##name##2float(a));      \
      ROW(__float2##name(f)), ROW(__double2##name(d)), ROW(__float2##name##2_rn(f));            \
      ROW(__floats2##name##2_rn(f, 2 * f)), ROW(__float22##name##2_rn(make_float2(1, f)));      \
      ROW(__##name##22float2(p)), ROW(__low2float(p)), ROW(__high2float(p));                    \
      ROW(__low2##name(p)), ROW(__high2##name(p)), ROW(__low2##name##2(p));                     \
      ROW(__high2##name##2(p)), ROW(__lows2##name##2(p, q)), ROW(__highs2##name##2(p, q));      \
      ROW(__lowhigh2highlow(p)), ROW(__##name##2##name##2(a));                                  \
      ROW(__##name##2char_rz(a)), ROW(__##name##2uchar_rz(a));                                  \
      CONVERSIONS(name, _rn)                                                                    \
      CONVERSIONS(name, _rz)                                                                    \
      CONVERSIONS(name, _ru)                                                                    \
      CONVERSIONS(name, _rd)                                                                    \
      ROW(One(f)), ROW(One(d)), ROW(One(int(n))), ROW(One(size_t(n))), ROW(One(short(n)));      \
      ROW(float(a)), ROW(bool(a)), ROW(char(a)), ROW(short(a)), ROW(unsigned(a)), ROW(long(a)); \
      ROW(__half(a)), ROW(__nv_bfloat16(a));                                                    \
      BOTH_WIDTHS(__hadd, )                                                                     \
      BOTH_WIDTHS(__hadd, _rn)                                                                  \
      BOTH_WIDTHS(__hadd, _sat)                                                                 \
      BOTH_WIDTHS(__hsub, )                                                                     \
      BOTH_WIDTHS(__hsub, _rn)                                                                  \
      BOTH_WIDTHS(__hsub, _sat) BOTH_WIDTHS(__hmul, ) BOTH_WIDTHS(__hmul, _rn)                  \
          BOTH_WIDTHS(__hmul, _sat) BOTH_WIDTHS(__hmin, ) BOTH_WIDTHS(__hmin, _nan)             \
              BOTH_WIDTHS(__hmax, ) BOTH_WIDTHS(__hmax, _nan) ROW(__hdiv(a, b)),                \
          ROW(__h2div(p, q)), ROW(__habs(a)), ROW(__habs2(p));                                  \
      ROW(__hneg(a)), ROW(__hneg2(p)), ROW(__hisinf(a)), ROW(__hisnan(a)), ROW(__hisnan2(p));   \
      ROW(__hfma(a, b, c)), ROW(__hfma2(p, q, r)), ROW(__hcmadd(p, q, r));                      \
      ROW(__hfma_sat(a, b, c)), ROW(__hfma2_sat(p, q, r));                                      \
      ROW(__hfma_relu(a, b, c)), ROW(__hfma2_relu(p, q, r));                                    \
      COMPARISON(eq)                                                                            \
      COMPARISON(ne)                                                                            \
      COMPARISON(lt)                                                                            \
      COMPARISON(le)                                                                            \
      COMPARISON(gt)                                                                            \
      COMPARISON(ge) COMPARISON(equ) COMPARISON(neu) COMPARISON(ltu) COMPARISON(leu)            \
          COMPARISON(gtu) COMPARISON(geu) OPERATORS(a, b) OPERATORS(p, q)                       \
    }                                                                                           \
  };
// clang-format on

LIST(Halves, half, half2, half)
LIST(Bfloats, nv_bfloat16, nv_bfloat162, bfloat16)

int main() {
  printHashes<Halves>("half");
  printHashes<Bfloats>("bfloat16");
  for (const half each :
       {CUDART_ZERO_FP16, CUDART_NEG_ZERO_FP16, CUDART_MIN_DENORM_FP16, CUDART_ONE_FP16,
        CUDART_MAX_NORMAL_FP16, CUDART_INF_FP16, CUDART_NAN_FP16}) {
    printf("%04x ", __half_raw(each).x);
  }
  for (const nv_bfloat16 each :
       {CUDART_ZERO_BF16, CUDART_NEG_ZERO_BF16, CUDART_MIN_DENORM_BF16, CUDART_ONE_BF16,
        CUDART_MAX_NORMAL_BF16, CUDART_INF_BF16, CUDART_NAN_BF16}) {
    printf("%04x ", __nv_bfloat16_raw(each).x);
  }
  printf("\n");
}
