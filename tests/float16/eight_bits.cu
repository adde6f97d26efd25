// Every conversion of cuda_fp8.h gives a GPU's bits, in kernels and on the host.
#include <cuda_fp8.h>

#include "table.h"

struct Inputs {
  float f;
  double d;
  float2 f2;
  double2 d2;
  __half2 h;
  __nv_bfloat162 b;
  long long n;

  __host__ __device__ explicit Inputs(int index)
      : f(testFloat(index)),
        d(testDouble(index)),
        f2{f, testFloat(index + 1)},
        d2{testDouble(index + 1), d},
        h(__float22half2_rn(f2)),
        b(__float22bfloat162_rn(f2)),
        n(testInteger(index)) {}
};

struct Functions {
  static constexpr int kCases = 4096;
  static __host__ __device__ void evaluate(int index, Row row, __nv_fp8_interpretation_t format,
                                           __nv_saturation_t how) {
    const auto [f, d, f2, d2, h, b, n] = Inputs(index);
    ROW(__nv_cvt_float_to_fp8(f, how, format)), ROW(__nv_cvt_float2_to_fp8x2(f2, how, format));
    ROW(__nv_cvt_double_to_fp8(d, how, format)), ROW(__nv_cvt_double2_to_fp8x2(d2, how, format));
    ROW(__nv_cvt_halfraw_to_fp8(h.x, how, format)), ROW(__nv_cvt_halfraw2_to_fp8x2(h, how, format));
    ROW(__nv_cvt_bfloat16raw_to_fp8(b.x, how, format));
    ROW(__nv_cvt_bfloat16raw2_to_fp8x2(b, how, format));
    ROW(__nv_cvt_fp8_to_halfraw(index, format)),
        ROW(__nv_cvt_fp8x2_to_halfraw2(index * 77, format));

    const cudaRoundMode mode = format == __NV_E4M3 ? cudaRoundZero : cudaRoundPosInf;
    ROW(__nv_cvt_float_to_e8m0(f, how, mode)), ROW(__nv_cvt_float2_to_e8m0x2(f2, how, mode));
    ROW(__nv_cvt_double_to_e8m0(d, how, mode)), ROW(__nv_cvt_double2_to_e8m0x2(d2, how, mode));
    ROW(__nv_cvt_bfloat16raw_to_e8m0(b.x, how, mode));
    ROW(__nv_cvt_bfloat162raw_to_e8m0x2(b, how, mode));
    ROW(__nv_cvt_e8m0_to_bf16raw(index)), ROW(__nv_cvt_e8m0x2_to_bf162raw(index * 77));
  }
};

template <class One, class Two, class Four>
struct Classes {
  static constexpr int kCases = 4096;
  static __host__ __device__ void evaluate(int index, Row row) {
    const auto [f, d, f2, d2, h, b, n] = Inputs(index);
    ROW(One(f)), ROW(One(d)), ROW(One(h.x)), ROW(One(b.x)), ROW(One(n)), ROW(One(short(n)));
    ROW(One(unsigned(n))), ROW(One(size_t(n)));
    ROW(Two(f2)), ROW(Two(d2)), ROW(Two(h)), ROW(Two(b));
    ROW(Four(h, __lowhigh2highlow(h))), ROW(Four(b, __lowhigh2highlow(b)));
    ROW(Four(make_float4(f, 1, f2.y, -3))), ROW(Four(make_double4_32a(d, 1, d2.x, -3)));

    const auto one = fromBits<One>(index);
    const auto two = fromBits<Two>(scramble(index));
    const auto four = fromBits<Four>(scramble(index));
    ROW(float(one)), ROW(__half(one)), ROW(__nv_bfloat16(one)), ROW(bool(one)), ROW(char(one));
    ROW(double(one) == float(one)), ROW((unsigned char)one), ROW(short(one)), ROW(int(one));
    ROW(unsigned(one)), ROW(long(one)), ROW(size_t(one));
    ROW(float2(two)), ROW(__half2(two)), ROW(float4(four).x), ROW(float4(four).w);
    ROW(alignof(One) + 10 * alignof(Two) + 100 * alignof(Four));
  }
};

int main() {
  printHashes<Functions>("e4m3, or e8m0 toward zero", __NV_E4M3, __NV_NOSAT);
  printHashes<Functions>("the same, saturating", __NV_E4M3, __NV_SATFINITE);
  printHashes<Functions>("e5m2, or e8m0 upward", __NV_E5M2, __NV_NOSAT);
  printHashes<Functions>("the same, saturating", __NV_E5M2, __NV_SATFINITE);
  printHashes<Classes<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>>("e4m3 classes");
  printHashes<Classes<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>>("e5m2 classes");
  printHashes<Classes<__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0>>("e8m0 classes");
}
