// The device library's symbols, which the headers in include/heddle bind CUDA's names to.
//
// This file is compiled for NVPTX into bitcode. The compiler links the functions that a program
// uses into its device code and inlines them, so they end up in its PTX and run on either device.
#include "devicelib/approximations.h"
#include "devicelib/bessel.h"
#include "devicelib/circular.h"
#include "devicelib/complex.h"
#include "devicelib/error_function.h"
#include "devicelib/gamma.h"
#include "devicelib/hyperbolic.h"
#include "devicelib/roots.h"

#define HEDDLE_EXPORT extern "C" [[gnu::always_inline]]

namespace heddle::devicelib {

// NOLINTBEGIN(readability-identifier-naming): the tables use the headers' reserved names.
#define _Real float
#define __HEDDLE_OTHER(Result, name, parameters, arguments) \
  HEDDLE_EXPORT Result __heddle_##name##f parameters { return name arguments; }
#include "heddle/math_signatures.def"

#define _Real double
#define __HEDDLE_OTHER(Result, name, parameters, arguments) \
  HEDDLE_EXPORT Result __heddle_##name parameters { return name arguments; }
#include "heddle/math_signatures.def"

#define __HEDDLE_APPROXIMATION(Result, name, parameters, arguments) \
  HEDDLE_EXPORT Result __heddle_approximate_##name##f parameters {  \
    return Approximations<false>::name arguments;                   \
  }                                                                 \
  HEDDLE_EXPORT Result __heddle_fast_##name##f parameters {         \
    return Approximations<true>::name arguments;                    \
  }
#include "heddle/math_approximations.def"
// NOLINTEND(readability-identifier-naming)

HEDDLE_EXPORT float __heddle_fast_exp2f(float x) { return Approximations<true>::exp2(x); }
HEDDLE_EXPORT float __heddle_fast_rsqrtf(float x) { return Approximations<true>::rsqrt(x); }
HEDDLE_EXPORT float __heddle_frsqrt_rn(float x) { return float(rsqrt(double(x))); }

// What a virtual table holds for a function that is pure or deleted.
extern "C" void __cxa_pure_virtual() { __builtin_trap(); }
extern "C" void __cxa_deleted_virtual() { __builtin_trap(); }

#define HEDDLE_COMPLEX(Real, symbol, operation)                           \
  HEDDLE_EXPORT _Complex Real symbol(Real a, Real b, Real c, Real d) {    \
    const Complex<Real> result = operation(Complex{a, b}, Complex{c, d}); \
    return __builtin_complex(result.real, result.imaginary);              \
  }
HEDDLE_COMPLEX(float, __mulsc3, multiply)
HEDDLE_COMPLEX(double, __muldc3, multiply)
HEDDLE_COMPLEX(float, __divsc3, divide)
HEDDLE_COMPLEX(double, __divdc3, divide)

}  // namespace heddle::devicelib
