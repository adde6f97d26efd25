// Conversions between float and the formats of 8 and 16 bits, in C++ that any compiler accepts for
// either side. They have no branches, so they vectorise.
//
// Only floats are ever rounded to a small format. A double, an integer or an exact sum first
// becomes a float by rounding to odd: if anything is cut off, the last bit is set. That float is on
// the same side of every boundary of a small format as the true value, so rounding twice is safe.
#pragma once
#pragma GCC system_header

#include "../device_types.h"
#include "../host_defines.h"

#ifdef __CUDA__
#define __HEDDLE_PORTABLE __host__ __device__ __HEDDLE_INLINE
#else
#define __HEDDLE_PORTABLE inline
#endif

// Where the target has the instruction, runs it and returns its result, operand 0.
#ifdef __CUDA_ARCH__
#define __HEDDLE_TARGET __CUDA_ARCH__
#define __HEDDLE_TRY_PTX(architecture, Result, reg, instruction, ...) \
  if (__CUDA_ARCH__ >= (architecture)) {                              \
    Result __result;                                                  \
    __asm__(instruction : "=" reg(__result) : __VA_ARGS__);           \
    return __result;                                                  \
  }
#else
#define __HEDDLE_TARGET 0
#define __HEDDLE_TRY_PTX(architecture, Result, reg, instruction, ...)
#endif

namespace __heddle {

template <class _To, class _From>
__HEDDLE_PORTABLE _To __sameBits(const _From& __from) {
  static_assert(sizeof(_To) == sizeof(_From), "");
  _To __to;
  __builtin_memcpy(static_cast<void*>(&__to), &__from, sizeof __to);
  return __to;
}

// `__error` is the true value less `__nearest`, or has its sign.
template <class _Bits, class _Real>
__HEDDLE_PORTABLE _Real __makeOdd(_Real __nearest, double __error) {
  const _Bits __bits = __sameBits<_Bits>(__nearest);
  const bool __isNegative = __bits >> (8 * sizeof __bits - 1);
  const bool __tooLarge = __isNegative ? __error > 0 : __error < 0;
  return __sameBits<_Real>(_Bits((__bits - __tooLarge) | (__error < 0 || __error > 0)));
}

__HEDDLE_PORTABLE float __toOdd(float __x) { return __x; }
__HEDDLE_PORTABLE float __toOdd(double __x) {
  return __makeOdd<unsigned>(float(__x), __x - double(float(__x)));
}
template <class _Integer>
__HEDDLE_PORTABLE float __toOdd(_Integer __x) {
  const unsigned long long __size = __x < 0 ? 0ull - __x : __x;
  if (sizeof __x <= 2) return float(__x);
  const unsigned long long __cut = ~0ull >> __builtin_clzll(__size | 1) >> 24;
  const float __odd = float((__size | ((__size & __cut) + __cut)) & ~__cut);
  return __x < 0 ? -__odd : __odd;
}

// a * b + c for factors whose product a double holds exactly. The error is Knuth's two-sum.
__HEDDLE_PORTABLE float __fmaToOdd(double __a, double __b, double __c) {
  const double __product = __a * __b;
  const double __sum = __product + __c;
  const double __part = __sum - __product;
  const double __error = (__product - (__sum - __part)) + (__c - __part);
  return __toOdd(__makeOdd<unsigned long long>(__sum, __error));
}

// The order of min and max, in which -0 is below +0.
__HEDDLE_PORTABLE bool __isBelow(float __a, float __b) {
  return __a < __b || (__a == __b && __sameBits<int>(__a) < 0);
}

__HEDDLE_PORTABLE float __roundToWhole(float __x, cudaRoundMode __mode) {
  return __mode == cudaRoundNearest  ? __builtin_rintf(__x)
         : __mode == cudaRoundZero   ? __builtin_truncf(__x)
         : __mode == cudaRoundPosInf ? __builtin_ceilf(__x)
                                     : __builtin_floorf(__x);
}

// As on a GPU, it saturates, and NaN gives zero, or in 64 bits the top bit.
template <class _Integer>
__HEDDLE_PORTABLE _Integer __toInteger(float __x, cudaRoundMode __mode) {
  constexpr bool __isSigned = _Integer(-1) < 0;
  constexpr unsigned long long __top = 1ull << (8 * sizeof(_Integer) - 1);
  constexpr float __limit = float(__top) * (__isSigned ? 1 : 2);
  const _Integer __least = _Integer(__isSigned ? __top : 0);
  const float __whole = __roundToWhole(__x, __mode);
  return __whole >= __limit         ? _Integer(~__least)
         : __whole > float(__least) ? _Integer(__whole)
         : __x == __x               ? __least
                                    : _Integer(sizeof(_Integer) == 8 ? __top : 0);
}

// A binary format laid out as IEEE 754's are. Values are its bits.
template <int _ExponentBits, int _FractionBits>
struct SmallFloat {
  static constexpr unsigned __sign = 1u << (_ExponentBits + _FractionBits);
  static constexpr unsigned __infinity = __sign - (1u << _FractionBits);
  static constexpr unsigned __nan = __sign - 1;  // The only one that a GPU's arithmetic gives.
  static constexpr int __bias = (1 << (_ExponentBits - 1)) - 1;
  static constexpr unsigned __one = __bias << _FractionBits;

  static __HEDDLE_PORTABLE bool __isNegative(float __x) { return __sameBits<int>(__x) < 0; }

  static __HEDDLE_PORTABLE bool __roundsAway(float __x, cudaRoundMode __mode) {
    return __mode == (__isNegative(__x) ? cudaRoundMinInf : cudaRoundPosInf);
  }

  // The bits of |x|, with no limit on the exponent.
  static __HEDDLE_PORTABLE unsigned __roundMagnitude(float __x, cudaRoundMode __mode) {
    const unsigned __size = __sameBits<unsigned>(__x) & 0x7fffffff;
    const int __exponent = int(__size >> 23) - (127 - __bias);
    // Below the normal range, the leading one becomes part of the fraction.
    const bool __isSubnormal = _ExponentBits < 8 && __exponent < 1;
    const unsigned __wide = !__isSubnormal     ? __size - ((127 - __bias) << 23)
                            : __size >> 23 > 0 ? (__size & 0x7fffff) | 0x800000
                                               : __size;
    const int __cut = 23 - _FractionBits + (__isSubnormal ? 1 - __exponent : 0);
    const int __shift = __cut < 25 ? __cut : 25;
    const unsigned __lost = (1u << __shift) - 1;
    const unsigned __push = __mode == cudaRoundNearest  ? __lost / 2 + (__wide >> __shift & 1)
                            : __roundsAway(__x, __mode) ? __lost
                                                        : 0;
    return (__wide + __push) >> __shift;
  }

  static __HEDDLE_PORTABLE unsigned __round(float __x, cudaRoundMode __mode) {
    const bool __isFinite = (__sameBits<unsigned>(__x) & 0x7f800000) != 0x7f800000;
    const bool __staysFinite =
        __isFinite && __mode != cudaRoundNearest && !__roundsAway(__x, __mode);
    const unsigned __most = __infinity - __staysFinite;
    const unsigned __size = __roundMagnitude(__x, __mode);
    return __x != __x ? +__nan : (__size < __most ? __size : __most) + __isNegative(__x) * __sign;
  }

  // From a double, and from nothing else, a GPU keeps a NaN's sign and the start of its payload.
  template <class _Tp>
  static __HEDDLE_PORTABLE unsigned __keepNan(_Tp, unsigned __rounded) {
    return __rounded;
  }
  static __HEDDLE_PORTABLE unsigned __keepNan(double __x, unsigned __rounded) {
    const long long __bits = __sameBits<long long>(__x);
    const unsigned __payload = unsigned(__bits >> (52 - _FractionBits)) | 1u << (_FractionBits - 1);
    return __x == __x ? __rounded : (__payload & __nan) | (__bits < 0) * __sign;
  }

  // Takes the highest exponent as an ordinary one.
  static __HEDDLE_PORTABLE float __widenFinite(unsigned __bits) {
    const unsigned __size = __bits & __nan;
    const float __unit = __sameBits<float>((128 - __bias - _FractionBits) << 23);
    const float __value =
        __size >> _FractionBits == 0
            ? float(int(__size)) * __unit
            : __sameBits<float>((__size << (23 - _FractionBits)) + ((127 - __bias) << 23));
    return __bits & __sign ? -__value : __value;
  }

  static __HEDDLE_PORTABLE float __widen(unsigned __bits) {
    const unsigned __size = __bits & __nan;
    return __size < __infinity   ? __widenFinite(__bits)
           : __size > __infinity ? __sameBits<float>(0x7fffffff)
                                 : __sameBits<float>(__bits & __sign ? 0xff800000 : 0x7f800000);
  }
};

// The 16-bit formats, with the first architecture that has each kind of instruction for them.
struct Half : SmallFloat<5, 10> {
  enum {
    __hasAdd = 530,
    __hasFma = 530,
    __hasConversion = 530,
    __hasAtomics = 700,
    __hasTanh = 750
  };

  static __HEDDLE_PORTABLE float __toFloat(unsigned short __bits) {
    __HEDDLE_TRY_PTX(__hasConversion, float, "f", "cvt.f32.f16 %0, %1;", "h"(__bits))
    return __widen(__bits);
  }
};

struct Bfloat16 : SmallFloat<8, 7> {
  enum {
    __hasAdd = 900,
    __hasFma = 800,
    __hasConversion = 800,
    __hasAtomics = 900,
    __hasTanh = 900
  };

  static __HEDDLE_PORTABLE float __toFloat(unsigned short __bits) {
    return __sameBits<float>(unsigned(__bits) << 16);
  }
};

}  // namespace __heddle
