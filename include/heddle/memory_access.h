// Loads and stores with cache hints, and the tests and conversions of address spaces.
//
// A hinted access moves a scalar or vector type as one word of the same size, so that each hint
// needs one instruction per size rather than one per type.
#pragma once
#pragma clang system_header

#include "attributes.h"

namespace __heddle {

typedef unsigned Words2 __attribute__((__ext_vector_type__(2)));
typedef unsigned Words4 __attribute__((__ext_vector_type__(4)));

// Only a type that is aligned to its size can be moved by one instruction.
template <int _Bytes, int _Alignment, bool _Scalar>
struct WordFor {};
#define __HEDDLE_WORD(bytes, scalar, Word) \
  template <>                              \
  struct WordFor<bytes, bytes, scalar> {   \
    typedef Word type;                     \
  };
__HEDDLE_WORD(1, true, unsigned char)
__HEDDLE_WORD(1, false, unsigned char)
__HEDDLE_WORD(2, true, unsigned short)
__HEDDLE_WORD(2, false, unsigned short)
__HEDDLE_WORD(4, true, unsigned)
__HEDDLE_WORD(4, false, unsigned)
__HEDDLE_WORD(8, true, unsigned long long)
__HEDDLE_WORD(8, false, Words2)
__HEDDLE_WORD(16, false, Words4)
#undef __HEDDLE_WORD

template <class _Tp>
using WordOf = typename WordFor<sizeof(_Tp), alignof(_Tp), __is_scalar(_Tp)>::type;

// The read-only loads are builtins, which LLVM can move and merge.
#define __HEDDLE_READ_ONLY(Word, letters) \
  __HEDDLE_DEVICE Word __ldg(const Word* __address) { return __nvvm_ldg_##letters(__address); }
__HEDDLE_READ_ONLY(unsigned char, uc)
__HEDDLE_READ_ONLY(unsigned short, us)
__HEDDLE_READ_ONLY(unsigned, ui)
__HEDDLE_READ_ONLY(unsigned long long, ull)
__HEDDLE_READ_ONLY(Words2, ui2)
__HEDDLE_READ_ONLY(Words4, ui4)
#undef __HEDDLE_READ_ONLY

// The operands that follow `Word` hold the parts of __word.
#define __HEDDLE_LOAD(hint, Word, text, ...)                                                 \
  __HEDDLE_DEVICE Word __ld##hint(const Word* __address) {                                   \
    Word __word;                                                                             \
    __asm__ volatile("ld.global." #hint "." text : __VA_ARGS__ : "l"(__address) : "memory"); \
    return __word;                                                                           \
  }
#define __HEDDLE_LOADS(hint)                                                                      \
  __HEDDLE_LOAD(hint, unsigned char, "u8 %0, [%1];", "=h"(__word))                                \
  __HEDDLE_LOAD(hint, unsigned short, "b16 %0, [%1];", "=h"(__word))                              \
  __HEDDLE_LOAD(hint, unsigned, "b32 %0, [%1];", "=r"(__word))                                    \
  __HEDDLE_LOAD(hint, unsigned long long, "b64 %0, [%1];", "=l"(__word))                          \
  __HEDDLE_LOAD(hint, Words2, "v2.b32 {%0, %1}, [%2];", "=r"(__word[0]), "=r"(__word[1]))         \
  __HEDDLE_LOAD(hint, Words4, "v4.b32 {%0, %1, %2, %3}, [%4];", "=r"(__word[0]), "=r"(__word[1]), \
                "=r"(__word[2]), "=r"(__word[3]))

#define __HEDDLE_STORE(hint, Word, text, ...)                                                 \
  __HEDDLE_DEVICE void __st##hint(Word* __address, Word __word) {                             \
    __asm__ volatile("st.global." #hint "." text : : "l"(__address), __VA_ARGS__ : "memory"); \
  }
#define __HEDDLE_STORES(hint)                                                                    \
  __HEDDLE_STORE(hint, unsigned char, "u8 [%0], %1;", "r"(unsigned(__word)))                     \
  __HEDDLE_STORE(hint, unsigned short, "b16 [%0], %1;", "h"(__word))                             \
  __HEDDLE_STORE(hint, unsigned, "b32 [%0], %1;", "r"(__word))                                   \
  __HEDDLE_STORE(hint, unsigned long long, "b64 [%0], %1;", "l"(__word))                         \
  __HEDDLE_STORE(hint, Words2, "v2.b32 [%0], {%1, %2};", "r"(__word[0]), "r"(__word[1]))         \
  __HEDDLE_STORE(hint, Words4, "v4.b32 [%0], {%1, %2, %3, %4};", "r"(__word[0]), "r"(__word[1]), \
                 "r"(__word[2]), "r"(__word[3]))

}  // namespace __heddle

#define __HEDDLE_TYPED_LOAD(name)                                                              \
  template <class _Tp, class _Word = __heddle::WordOf<_Tp>>                                    \
  __HEDDLE_DEVICE _Tp name(const _Tp* __address) {                                             \
    return __builtin_bit_cast(_Tp, __heddle::name(reinterpret_cast<const _Word*>(__address))); \
  }
#define __HEDDLE_LOAD_HINT(hint) \
  namespace __heddle {           \
  __HEDDLE_LOADS(hint)           \
  }                              \
  __HEDDLE_TYPED_LOAD(__ld##hint)
#define __HEDDLE_STORE_HINT(hint)                                                                  \
  namespace __heddle {                                                                             \
  __HEDDLE_STORES(hint)                                                                            \
  }                                                                                                \
  template <class _Tp, class _Word = __heddle::WordOf<_Tp>>                                        \
  __HEDDLE_DEVICE void __st##hint(_Tp* __address, __heddle::NotDeduced<_Tp> __value) {             \
    __heddle::__st##hint(reinterpret_cast<_Word*>(__address), __builtin_bit_cast(_Word, __value)); \
  }

__HEDDLE_TYPED_LOAD(__ldg)
__HEDDLE_LOAD_HINT(ca)
__HEDDLE_LOAD_HINT(cg)
__HEDDLE_LOAD_HINT(cs)
__HEDDLE_LOAD_HINT(lu)
__HEDDLE_LOAD_HINT(cv)
__HEDDLE_STORE_HINT(wb)
__HEDDLE_STORE_HINT(cg)
__HEDDLE_STORE_HINT(cs)
__HEDDLE_STORE_HINT(wt)

// `number` is LLVM's for the address space.
#define __HEDDLE_SPACE(Name, name, ptxName, number)                                          \
  __HEDDLE_DEVICE unsigned __is##Name(const void* __pointer) {                               \
    return __nvvm_isspacep_##ptxName(__pointer);                                             \
  }                                                                                          \
  __HEDDLE_DEVICE __SIZE_TYPE__ __cvta_generic_to_##name(const void* __pointer) {            \
    return (__SIZE_TYPE__)(const __attribute__((__address_space__(number))) void*)__pointer; \
  }                                                                                          \
  __HEDDLE_DEVICE void* __cvta_##name##_to_generic(__SIZE_TYPE__ __address) {                \
    return (void*)(__attribute__((__address_space__(number))) void*)__address;               \
  }
__HEDDLE_SPACE(Global, global, global, 1)
__HEDDLE_SPACE(Shared, shared, shared, 3)
__HEDDLE_SPACE(Constant, constant, const, 4)
__HEDDLE_SPACE(Local, local, local, 5)

__HEDDLE_DEVICE unsigned __isGridConstant(const void* __pointer) {
  unsigned __result;
  __asm__("{ .reg .pred is; isspacep.param is, %1; selp.b32 %0, 1, 0, is; }"
          : "=r"(__result)
          : "l"(__pointer));
  return __result;
}
__HEDDLE_DEVICE __SIZE_TYPE__ __cvta_generic_to_grid_constant(const void* __pointer) {
  __asm__("cvta.to.param.u64 %0, %0;" : "+l"(__pointer));
  return (__SIZE_TYPE__)__pointer;
}
__HEDDLE_DEVICE void* __cvta_grid_constant_to_generic(__SIZE_TYPE__ __address) {
  __asm__("cvta.param.u64 %0, %0;" : "+l"(__address));
  return (void*)__address;
}

// Every cluster is a single block.
__HEDDLE_DEVICE unsigned __isCtaShared(const void* __pointer) { return __isShared(__pointer); }
__HEDDLE_DEVICE unsigned __isClusterShared(const void* __pointer) { return __isShared(__pointer); }

// The property is a hint to the cache.
__HEDDLE_DEVICE void* __nv_associate_access_property(const void* __pointer, unsigned long long) {
  return const_cast<void*>(__pointer);
}

#undef __HEDDLE_SPACE
#undef __HEDDLE_STORE_HINT
#undef __HEDDLE_LOAD_HINT
#undef __HEDDLE_TYPED_LOAD
#undef __HEDDLE_STORES
#undef __HEDDLE_STORE
#undef __HEDDLE_LOADS
#undef __HEDDLE_LOAD
