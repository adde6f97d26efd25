// nvcuda::wmma: a warp multiplies small matrices, each spread over its lanes as a fragment.
//
// Every function is one PTX instruction. Which elements a lane holds is the device's business.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#if defined(__cplusplus) && defined(__CUDACC__)
#pragma clang system_header
#include "cuda_bf16.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

// How elements are stored, and the first architecture that multiplies them.
template <class _Tp, class _Stored = _Tp, int _Packed = 1, int _Architecture = 700>
struct __ElementOf {
  typedef _Tp __value;
  typedef _Stored __stored;
  enum { __packed = _Packed, __architecture = _Architecture };
};
template <class _Tp>
struct __Element : __ElementOf<_Tp> {};
#define __HEDDLE_ELEMENT(Tag, ...) \
  template <>                      \
  struct __Element<Tag> : __ElementOf<__VA_ARGS__> {};
__HEDDLE_ELEMENT(__nv_bfloat16, __nv_bfloat16, __nv_bfloat16, 1, 800)
__HEDDLE_ELEMENT(double, double, double, 1, 800)
__HEDDLE_ELEMENT(precision::tf32, float, float, 1, 800)
__HEDDLE_ELEMENT(experimental::precision::u4, unsigned, unsigned, 8)
__HEDDLE_ELEMENT(experimental::precision::s4, int, int, 8)
__HEDDLE_ELEMENT(experimental::precision::b1, bool, unsigned, 32)
#undef __HEDDLE_ELEMENT

template <class _Use, int _Rows, int _Columns, int _Depth, class _Tp, class _Layout = void>
class fragment {
  static_assert(__HEDDLE_TARGET == 0 || __HEDDLE_TARGET >= __Element<_Tp>::__architecture,
                "fragments of bfloat16, tf32 and double need -arch=sm_80 or later");
  static_assert(__is_same(_Use, accumulator) == __is_same(_Layout, void),
                "matrix_a and matrix_b need row_major or col_major, and an accumulator neither");

 public:
  typedef _Tp element_type;
  typedef typename __Element<_Tp>::__stored storage_element_type;

  // Factors of half precision have room for the largest matrix, twice over in a square one.
  enum {
    num_elements = __is_same(_Use, accumulator) ? _Rows * _Columns / 32
                   : __is_same(_Tp, __half)     ? 16
                   : __is_same(_Use, matrix_a)  ? _Rows * _Depth / 32
                                                : _Depth * _Columns / 32
  };
  enum { num_storage_elements = num_elements / __Element<_Tp>::__packed };

  __align__(8) storage_element_type x[num_storage_elements];
};

template <int _Packed, class _Stored, class _Tp>
__HEDDLE_DEVICE typename __heddle::EnableIf<_Packed == 1, _Stored>::type __repeat(_Tp __value) {
  return __value;
}
template <int _Packed, class _Stored, class _Tp>
__HEDDLE_DEVICE typename __heddle::EnableIf<_Packed != 1, _Stored>::type __repeat(_Tp __value) {
  constexpr unsigned __field = (1u << 32 / _Packed) - 1;
  return (__value & __field) * (~0u / __field);
}

template <class _Use, int _Rows, int _Columns, int _Depth, class _Tp, class _Layout>
__HEDDLE_DEVICE void fill_fragment(fragment<_Use, _Rows, _Columns, _Depth, _Tp, _Layout>& __part,
                                   const typename __Element<_Tp>::__value& __value) {
#pragma unroll
  for (auto& __each : __part.x) {
    __each = __repeat<__Element<_Tp>::__packed, typename __Element<_Tp>::__stored>(__value);
  }
}

__HEDDLE_DEVICE float __float_to_tf32(float __value) {
  __HEDDLE_TRY_PTX(800, float, "f", "cvt.rna.tf32.f32 %0, %1;", "f"(__value))
  return __value != __value ? __value
                            : __uint_as_float((__float_as_uint(__value) + 0x1000) & ~0x1fff);
}

// In what follows, `shape` is three numbers in parentheses, and `Word` is the type of the registers
// that Clang's builtin takes.
#define __HEDDLE_LIST(...) __VA_ARGS__
#define __HEDDLE_PART(Use, shape, ...) fragment<Use, __HEDDLE_LIST shape, __VA_ARGS__>

#define __HEDDLE_FACTOR(Use, shape, Type, InMemory, Word, load)                          \
  template <class _Layout>                                                               \
  __HEDDLE_DEVICE void load_matrix_sync(__HEDDLE_PART(Use, shape, Type, _Layout) & __to, \
                                        const InMemory* __from, unsigned __stride) {     \
    load((Word*)__to.x, (const Word*)__from, __stride, __is_same(_Layout, col_major));   \
  }
#define __HEDDLE_FACTORS(shape, Type, InMemory, Word, prefix, suffix)           \
  __HEDDLE_FACTOR(matrix_a, shape, Type, InMemory, Word, prefix##_ld_a##suffix) \
  __HEDDLE_FACTOR(matrix_b, shape, Type, InMemory, Word, prefix##_ld_b##suffix)

// `_Void` only defers the class's assertions until a program uses it.
#define __HEDDLE_ACCUMULATOR(shape, Type, Word, load, store)                                       \
  template <class _Void>                                                                           \
  __HEDDLE_DEVICE void load_matrix_sync(__HEDDLE_PART(accumulator, shape, Type, _Void) & __to,     \
                                        const Type* __from, unsigned __stride, layout_t __order) { \
    if (__order == mem_row_major) return load((Word*)__to.x, (const Word*)__from, __stride, 0);    \
    load((Word*)__to.x, (const Word*)__from, __stride, 1);                                         \
  }                                                                                                \
  template <class _Void>                                                                           \
  __HEDDLE_DEVICE void store_matrix_sync(                                                          \
      Type* __to, const __HEDDLE_PART(accumulator, shape, Type, _Void) & __from,                   \
      unsigned __stride, layout_t __order) {                                                       \
    if (__order == mem_row_major) return store((Word*)__to, (const Word*)__from.x, __stride, 0);   \
    store((Word*)__to, (const Word*)__from.x, __stride, 1);                                        \
  }

#define __HEDDLE_OPERANDS(shape, Factor, Result, Addend)            \
  __HEDDLE_PART(accumulator, shape, Result, _Void) & __d,           \
      const __HEDDLE_PART(matrix_a, shape, Factor, _LayoutA) & __a, \
      const __HEDDLE_PART(matrix_b, shape, Factor, _LayoutB) & __b, \
      const __HEDDLE_PART(accumulator, shape, Addend, _Void) & __c
#define __HEDDLE_ARGUMENTS(FactorWord, ResultWord, AddendWord)            \
  (ResultWord*)__d.x, (const FactorWord*)__a.x, (const FactorWord*)__b.x, \
      (const AddendWord*)__c.x,                                           \
      2 * __is_same(_LayoutA, col_major) + __is_same(_LayoutB, col_major)

#define __HEDDLE_MULTIPLY(shape, types, words, multiply)                                        \
  template <class _LayoutA, class _LayoutB, class _Void>                                        \
  __HEDDLE_DEVICE void mma_sync(__HEDDLE_CALL(__HEDDLE_OPERANDS, shape, __HEDDLE_LIST types)) { \
    multiply(__HEDDLE_ARGUMENTS words, 0);                                                      \
  }
#define __HEDDLE_CALL(macro, ...) macro(__VA_ARGS__)

// Integer sums wrap, or saturate if asked to.
#define __HEDDLE_INTEGERS(shape, Type, InMemory, prefix, suffix)                        \
  __HEDDLE_FACTORS(shape, Type, InMemory, int, prefix, suffix)                          \
  template <class _LayoutA, class _LayoutB, class _Void>                                \
  __HEDDLE_DEVICE void mma_sync(__HEDDLE_OPERANDS(shape, Type, int, int),               \
                                bool __saturates = false) {                             \
    if (__saturates) return prefix##_mma##suffix(__HEDDLE_ARGUMENTS(int, int, int), 1); \
    prefix##_mma##suffix(__HEDDLE_ARGUMENTS(int, int, int), 0);                         \
  }

#define __HEDDLE_SHAPE(shape, name)                                                                \
  __HEDDLE_FACTORS(shape, __half, __half, int, __hmma_##name, )                                    \
  __HEDDLE_FACTORS(shape, __nv_bfloat16, __nv_bfloat16, int, __mma_bf16_##name, )                  \
  __HEDDLE_ACCUMULATOR(shape, __half, int, __hmma_##name##_ld_c_f16, __hmma_##name##_st_c_f16)     \
  __HEDDLE_ACCUMULATOR(shape, float, float, __hmma_##name##_ld_c_f32, __hmma_##name##_st_c_f32)    \
  __HEDDLE_ACCUMULATOR(shape, int, int, __imma_##name##_ld_c, __imma_##name##_st_c_i32)            \
  __HEDDLE_MULTIPLY(shape, (__half, __half, __half), (int, int, int), __hmma_##name##_mma_f16f16)  \
  __HEDDLE_MULTIPLY(shape, (__half, __half, float), (int, int, float), __hmma_##name##_mma_f16f32) \
  __HEDDLE_MULTIPLY(shape, (__half, float, __half), (int, float, int), __hmma_##name##_mma_f32f16) \
  __HEDDLE_MULTIPLY(shape, (__half, float, float), (int, float, float),                            \
                    __hmma_##name##_mma_f32f32)                                                    \
  __HEDDLE_MULTIPLY(shape, (__nv_bfloat16, float, float), (int, float, float),                     \
                    __mma_bf16_##name##_mma_f32)                                                   \
  __HEDDLE_INTEGERS(shape, signed char, signed char, __imma_##name, _s8)                           \
  __HEDDLE_INTEGERS(shape, unsigned char, unsigned char, __imma_##name, _u8)
__HEDDLE_SHAPE((16, 16, 16), m16n16k16)
__HEDDLE_SHAPE((32, 8, 16), m32n8k16)
__HEDDLE_SHAPE((8, 32, 16), m8n32k16)

__HEDDLE_FACTORS((16, 16, 8), precision::tf32, float, int, __mma_tf32_m16n16k8, )
__HEDDLE_ACCUMULATOR((16, 16, 8), float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__HEDDLE_MULTIPLY((16, 16, 8), (precision::tf32, float, float), (int, float, float),
                  __mma_tf32_m16n16k8_mma_f32)

__HEDDLE_FACTORS((8, 8, 4), double, double, double, __dmma_m8n8k4, )
__HEDDLE_ACCUMULATOR((8, 8, 4), double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__HEDDLE_MULTIPLY((8, 8, 4), (double, double, double), (double, double, double),
                  __dmma_m8n8k4_mma_f64)

// Of elements smaller than a byte, matrix_a must be row_major and matrix_b col_major.
__HEDDLE_INTEGERS((8, 8, 32), experimental::precision::s4, void, __imma_m8n8k32, _s4)
__HEDDLE_INTEGERS((8, 8, 32), experimental::precision::u4, void, __imma_m8n8k32, _u4)
__HEDDLE_ACCUMULATOR((8, 8, 32), int, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
__HEDDLE_FACTORS((8, 8, 128), experimental::precision::b1, void, int, __bmma_m8n8k128, _b1)
__HEDDLE_ACCUMULATOR((8, 8, 128), int, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)

// bmmaBitOpAND needs -arch=sm_80 or later, and is a fault before that.
template <class _LayoutA, class _LayoutB, class _Void>
__HEDDLE_DEVICE void bmma_sync(
    __HEDDLE_OPERANDS((8, 8, 128), experimental::precision::b1, int, int),
    experimental::bmmaBitOp __operation = experimental::bmmaBitOpXOR,
    experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (__operation == experimental::bmmaBitOpXOR) {
    return __bmma_m8n8k128_mma_xor_popc_b1(__HEDDLE_ARGUMENTS(int, int, int));
  }
  if (__HEDDLE_TARGET >= 800) {
    return __bmma_m8n8k128_mma_and_popc_b1(__HEDDLE_ARGUMENTS(int, int, int));
  }
  __trap();
}

#undef __HEDDLE_SHAPE
#undef __HEDDLE_INTEGERS
#undef __HEDDLE_CALL
#undef __HEDDLE_MULTIPLY
#undef __HEDDLE_ARGUMENTS
#undef __HEDDLE_OPERANDS
#undef __HEDDLE_ACCUMULATOR
#undef __HEDDLE_FACTORS
#undef __HEDDLE_FACTOR
#undef __HEDDLE_PART
#undef __HEDDLE_LIST

}  // namespace wmma
}  // namespace nvcuda
#endif

#endif
