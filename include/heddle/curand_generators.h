// cuRAND's generators: their states, seeding, raw bits and skipping ahead.
//
// The algorithms are the published ones. The sizes of the states, and how a seed becomes a state,
// are an H100's (tests/libraries/curand_streams.cu).
//
// The jumps keep their words in separate variables, because `heddle check` watches every access to
// a local array.
#pragma once

#include "../curand.h"
#include "curand_jumps.h"

// The Box-Muller method makes normal values in pairs, so a state keeps the second.
#define __HEDDLE_SPARE_NORMALS \
  int __spareKind;             \
  int __spareKind_double;      \
  float __spare;               \
  double __spare_double

namespace __heddle {
namespace __random {

typedef unsigned long long Wide;

template <class __State>
__HEDDLE_HOST_DEVICE void dropSpares(__State* __state) {
  __state->__spareKind = __state->__spareKind_double = 0;
  __state->__spare = 0;
  __state->__spare_double = 0;
}

}  // namespace __random
}  // namespace __heddle

// XORWOW (Marsaglia, "Xorshift RNGs", 2003): a linear generator of five words, plus a counter.

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  __HEDDLE_SPARE_NORMALS;
} curandStateXORWOW_t, curandState_t, curandState;

namespace __heddle {
namespace __random {

enum { kXorwowIncrement = 362437 };

__HEDDLE_HOST_DEVICE void stepXorshift(unsigned& __a, unsigned& __b, unsigned& __c, unsigned& __d,
                                       unsigned& __e) {
  const unsigned __t = __a ^ (__a >> 2);
  __a = __b, __b = __c, __c = __d, __d = __e;
  __e ^= (__e << 4) ^ __t ^ (__t << 1);
}

// Each hexadecimal digit costs 160 steps. Lanes with different digits take the same path.
__HEDDLE_HOST_DEVICE void jumpXorshift(unsigned (&__v)[5], Wide __count, const unsigned* __table) {
  for (; __count != 0; __count >>= 4, __table += 15 * 5) {
    const unsigned __digit = __count & 15;
    if (__digit == 0) continue;
    unsigned __a = __v[0], __b = __v[1], __c = __v[2], __d = __v[3], __e = __v[4];
    unsigned __sumA = 0, __sumB = 0, __sumC = 0, __sumD = 0, __sumE = 0;
    for (unsigned __word = 0; __word < 5; ++__word) {
      unsigned __coefficients = __table[(__digit - 1) * 5 + __word];
      for (int __bit = 0; __bit < 32; ++__bit, __coefficients >>= 1) {
        const unsigned __mask = 0u - (__coefficients & 1);
        __sumA ^= __a & __mask, __sumB ^= __b & __mask, __sumC ^= __c & __mask;
        __sumD ^= __d & __mask, __sumE ^= __e & __mask;
        stepXorshift(__a, __b, __c, __d, __e);
      }
    }
    __v[0] = __sumA, __v[1] = __sumB, __v[2] = __sumC, __v[3] = __sumD, __v[4] = __sumE;
  }
}

}  // namespace __random
}  // namespace __heddle

__HEDDLE_HOST_DEVICE unsigned curand(curandStateXORWOW_t* __state) {
  unsigned* __v = __state->v;
  __heddle::__random::stepXorshift(__v[0], __v[1], __v[2], __v[3], __v[4]);
  __state->d += __heddle::__random::kXorwowIncrement;
  return __state->v[4] + __state->d;
}

__HEDDLE_HOST_DEVICE void skipahead(unsigned long long __count, curandStateXORWOW_t* __state) {
  __heddle::__random::jumpXorshift(__state->v, __count, __heddle::__random::xorwowSteps());
  __state->d += __heddle::__random::kXorwowIncrement * unsigned(__count);
}

// A subsequence is 2^67 steps, which bring the counter back to where it was.
__HEDDLE_HOST_DEVICE void skipahead_sequence(unsigned long long __count,
                                             curandStateXORWOW_t* __state) {
  __heddle::__random::jumpXorshift(__state->v, __count, __heddle::__random::xorwowSubsequences());
}

__HEDDLE_HOST_DEVICE void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                                      unsigned long long __offset, curandStateXORWOW_t* __state) {
  const unsigned __low = (unsigned(__seed) ^ 0xaad26b49u) * 1099087573u;
  const unsigned __high = (unsigned(__seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
  *__state = curandStateXORWOW_t{6615241 + __low + __high,
                                 {123456789 + __low, 362436069 ^ __low, 521288629 + __high,
                                  88675123 ^ __high, 5783321 + __low},
                                 0,
                                 0,
                                 0,
                                 0};
  skipahead_sequence(__subsequence, __state);
  skipahead(__offset, __state);
}

// Philox4x32-10 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", 2011) enciphers a
// counter. The seed is the key, and the subsequence the counter's upper half.

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr;
  uint4 __block;
  uint2 key;
  unsigned __used;  // How many words of the block have been used, from 0 to 3.
  __HEDDLE_SPARE_NORMALS;
} curandStatePhilox4_32_10_t;

__HEDDLE_HOST_DEVICE uint4 curand_Philox4x32_10(uint4 __c, uint2 __key) {
  for (int __round = 0; __round < 10; ++__round) {
    const unsigned long long __first = 0xd2511f53ull * __c.x, __second = 0xcd9e8d57ull * __c.z;
    __c = make_uint4(unsigned(__second >> 32) ^ __c.y ^ __key.x, unsigned(__second),
                     unsigned(__first >> 32) ^ __c.w ^ __key.y, unsigned(__first));
    __key = make_uint2(__key.x + 0x9e3779b9u, __key.y + 0xbb67ae85u);
  }
  return __c;
}

namespace __heddle {
namespace __random {

__HEDDLE_HOST_DEVICE void advancePhilox(curandStatePhilox4_32_10_t* __state, Wide __blocks,
                                        Wide __subsequences) {
  const uint4 __c = __state->ctr;
  const Wide __low = (Wide(__c.y) << 32 | __c.x) + __blocks;
  const Wide __high = (Wide(__c.w) << 32 | __c.z) + __subsequences + (__low < __blocks);
  __state->ctr =
      make_uint4(unsigned(__low), unsigned(__low >> 32), unsigned(__high), unsigned(__high >> 32));
  __state->__block = curand_Philox4x32_10(__state->ctr, __state->key);
}

// Indexing an array would keep the state out of registers.
__HEDDLE_HOST_DEVICE unsigned pick(unsigned __i, unsigned __a, unsigned __b, unsigned __c,
                                   unsigned __d) {
  return __i < 2 ? (__i == 0 ? __a : __b) : (__i == 2 ? __c : __d);
}

}  // namespace __random
}  // namespace __heddle

__HEDDLE_HOST_DEVICE unsigned curand(curandStatePhilox4_32_10_t* __state) {
  const uint4 __o = __state->__block;
  const unsigned __bits = __heddle::__random::pick(__state->__used, __o.x, __o.y, __o.z, __o.w);
  __state->__used = (__state->__used + 1) & 3;
  if (__state->__used == 0) __heddle::__random::advancePhilox(__state, 1, 0);
  return __bits;
}

__HEDDLE_HOST_DEVICE uint4 curand4(curandStatePhilox4_32_10_t* __state) {
  using __heddle::__random::pick;
  const uint4 __a = __state->__block;
  __heddle::__random::advancePhilox(__state, 1, 0);
  const uint4 __b = __state->__block;
  const unsigned __i = __state->__used;
  return make_uint4(pick(__i, __a.x, __a.y, __a.z, __a.w), pick(__i, __a.y, __a.z, __a.w, __b.x),
                    pick(__i, __a.z, __a.w, __b.x, __b.y), pick(__i, __a.w, __b.x, __b.y, __b.z));
}

__HEDDLE_HOST_DEVICE void skipahead(unsigned long long __count,
                                    curandStatePhilox4_32_10_t* __state) {
  const unsigned __words = __state->__used + unsigned(__count & 3);
  __state->__used = __words & 3;
  __heddle::__random::advancePhilox(__state, __count / 4 + __words / 4, 0);
}

__HEDDLE_HOST_DEVICE void skipahead_sequence(unsigned long long __count,
                                             curandStatePhilox4_32_10_t* __state) {
  __heddle::__random::advancePhilox(__state, 0, __count);
}

__HEDDLE_HOST_DEVICE void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                                      unsigned long long __offset,
                                      curandStatePhilox4_32_10_t* __state) {
  __state->ctr = make_uint4(0, 0, 0, 0);
  __state->key = make_uint2(unsigned(__seed), unsigned(__seed >> 32));
  __state->__used = unsigned(__offset & 3);
  __heddle::__random::dropSpares(__state);
  __heddle::__random::advancePhilox(__state, __offset / 4, __subsequence);
}

// MRG32k3a (L'Ecuyer, "Good parameters and implementations for combined multiple recursive random
// number generators", 1999): the difference of two recurrences of order 3.

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  __HEDDLE_SPARE_NORMALS;
} curandStateMRG32k3a_t;

namespace __heddle {
namespace __random {

// A recurrence modulo 2^32 - __Gap: x[3] = __Middle * x[1] + __Newest * x[2] - __Oldest * x[0].
template <unsigned __Gap, unsigned __Oldest, unsigned __Middle, unsigned __Newest>
struct Recurrence {
  static constexpr unsigned kModulus = 0u - __Gap;

  // A smaller number with the same remainder. Vector units have no division.
  static __host__ __device__ Wide fold(Wide __x) { return (__x >> 32) * __Gap + unsigned(__x); }

  static __host__ __device__ unsigned reduce(Wide __x) {
    __x = fold(fold(__x));
    return unsigned(__x >= kModulus ? __x - kModulus : __x);
  }

  static __host__ __device__ unsigned next(unsigned __a, unsigned __b, unsigned __c) {
    return reduce(Wide(__Middle) * __b + Wide(__Newest) * __c + Wide(__Oldest) * (kModulus - __a));
  }

  static __host__ __device__ unsigned step(unsigned (&__x)[3]) {
    const unsigned __a = __x[0], __b = __x[0] = __x[1], __c = __x[1] = __x[2];
    return __x[2] = next(__a, __b, __c);
  }

  static __host__ __device__ void jump(unsigned (&__x)[3], const unsigned* __coefficients) {
    const Wide __p = __coefficients[0], __q = __coefficients[1], __r = __coefficients[2];
    const unsigned __a = __x[0], __b = __x[1], __c = __x[2];
    const unsigned __d = next(__a, __b, __c), __e = next(__b, __c, __d);
    __x[0] = reduce(fold(__p * __a) + fold(__q * __b) + fold(__r * __c));
    __x[1] = reduce(fold(__p * __b) + fold(__q * __c) + fold(__r * __d));
    __x[2] = reduce(fold(__p * __c) + fold(__q * __d) + fold(__r * __e));
  }
};

typedef Recurrence<209, 810728, 1403580, 0> FirstRecurrence;
typedef Recurrence<22853, 1370589, 0, 527612> SecondRecurrence;

// From 1 to the first modulus.
__HEDDLE_HOST_DEVICE unsigned stepMrg(curandStateMRG32k3a_t* __state) {
  const unsigned __first = FirstRecurrence::step(__state->s1);
  const unsigned __second = SecondRecurrence::step(__state->s2);
  return __first - __second + (__first > __second ? 0 : unsigned(FirstRecurrence::kModulus));
}

__HEDDLE_HOST_DEVICE void jumpMrg(curandStateMRG32k3a_t* __state, Wide __count, int __unitLog2) {
  for (const unsigned* __row = mrgSteps() + 6 * __unitLog2; __count != 0; __count >>= 1) {
    if (__count & 1) {
      FirstRecurrence::jump(__state->s1, __row);
      SecondRecurrence::jump(__state->s2, __row + 3);
    }
    __row += 6;
  }
}

}  // namespace __random
}  // namespace __heddle

// Stretched to cover all 32 bits.
__HEDDLE_HOST_DEVICE unsigned curand(curandStateMRG32k3a_t* __state) {
  return unsigned(__heddle::__random::stepMrg(__state) * 1.000000048662);
}

__HEDDLE_HOST_DEVICE void skipahead(unsigned long long __count, curandStateMRG32k3a_t* __state) {
  __heddle::__random::jumpMrg(__state, __count, 0);
}

__HEDDLE_HOST_DEVICE void skipahead_subsequence(unsigned long long __count,
                                                curandStateMRG32k3a_t* __state) {
  __heddle::__random::jumpMrg(__state, __count, 76);
}

__HEDDLE_HOST_DEVICE void skipahead_sequence(unsigned long long __count,
                                             curandStateMRG32k3a_t* __state) {
  __heddle::__random::jumpMrg(__state, __count, 127);
}

__HEDDLE_HOST_DEVICE void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                                      unsigned long long __offset, curandStateMRG32k3a_t* __state) {
  const unsigned long long __low = __seed == 0 ? 1 : unsigned(__seed) ^ 0x55555555u;
  const unsigned long long __high = __seed == 0 ? 1 : unsigned(__seed >> 32) ^ 0xaaaaaaaau;
  for (int __i = 0; __i < 3; ++__i) {
    using namespace __heddle::__random;
    __state->s1[__i] = FirstRecurrence::reduce(12345 * (__i == 1 ? __high : __low));
    __state->s2[__i] = SecondRecurrence::reduce(12345 * (__i == 1 ? __low : __high));
  }
  __heddle::__random::dropSpares(__state);
  skipahead_subsequence(__subsequence, __state);
  skipahead(__offset, __state);
}

// Sobol's quasirandom sequence in Gray code order (Antonov and Saleev, 1979). A state is one
// dimension. A scrambled one starts from a constant other than 0.

namespace __heddle {
namespace __random {

template <class __Word>
struct Sobol {
  __Word i, x, c;
  __Word __directions[8 * sizeof(__Word)];

  __host__ __device__ void __moveTo(__Word __index) {
    i = __index;
    x = c;
    const __Word* __vector = __directions;
    for (__Word __gray = i ^ (i >> 1); __gray != 0; __gray >>= 1, ++__vector) {
      if (__gray & 1) x ^= *__vector;
    }
  }

  __host__ __device__ void __start(const __Word* __vectors, __Word __constant, __Word __index) {
    for (unsigned __k = 0; __k < 8 * sizeof(__Word); ++__k) __directions[__k] = __vectors[__k];
    c = __constant;
    __moveTo(__index);
  }

  __host__ __device__ __Word __next() {
    const __Word __point = x, __topBit = __Word(1) << (8 * sizeof(__Word) - 1);
    x ^= __directions[__builtin_ctzll(++i | __topBit)];
    return __point;
  }
};

}  // namespace __random
}  // namespace __heddle

#define __HEDDLE_SOBOL_STATE(State, Word)                                        \
  typedef struct State : __heddle::__random::Sobol<Word> {                       \
  } State##_t;                                                                   \
  __HEDDLE_HOST_DEVICE Word curand(State* __state) { return __state->__next(); } \
  __HEDDLE_HOST_DEVICE void skipahead(Word __count, State* __state) {            \
    __state->__moveTo(__state->i + __count);                                     \
  }
#define __HEDDLE_SOBOL(bits, Word)                                                             \
  __HEDDLE_SOBOL_STATE(curandStateSobol##bits, Word)                                           \
  __HEDDLE_SOBOL_STATE(curandStateScrambledSobol##bits, Word)                                  \
  __HEDDLE_HOST_DEVICE void curand_init(const Word* __vectors, Word __offset,                  \
                                        curandStateSobol##bits* __state) {                     \
    __state->__start(__vectors, 0, __offset);                                                  \
  }                                                                                            \
  __HEDDLE_HOST_DEVICE void curand_init(const Word* __vectors, Word __constant, Word __offset, \
                                        curandStateScrambledSobol##bits* __state) {            \
    __state->__start(__vectors, __constant, __offset);                                         \
  }
__HEDDLE_SOBOL(32, unsigned)
__HEDDLE_SOBOL(64, unsigned long long)

#undef __HEDDLE_SOBOL
#undef __HEDDLE_SOBOL_STATE
#undef __HEDDLE_SPARE_NORMALS
