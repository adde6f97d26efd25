// The types work without a CUDA compiler, and a program may bring its own operators and `half`.
#define __CUDA_NO_HALF_OPERATORS__
#define __CUDA_NO_HALF2_OPERATORS__
#define __CUDA_NO_BFLOAT16_CONVERSIONS__
#define CUDA_NO_HALF
#include <cuda_fp8.h>

#include <type_traits>

struct half {};
static_assert(!std::is_convertible<float, __nv_bfloat16>::value, "");
static_assert(std::is_trivial<__half2>::value && alignof(__half2) == 4, "");

static __half operator+(const __half& a, const __half& b) { return __hmul(a, b); }

int main() {
  const __nv_bfloat16 third = __float2bfloat16(1.0f) / __float2bfloat16(3.0f);
  const bool right = __half2float(__half(3) + __half(0.5)) == 1.5f &&
                     __bfloat16_as_ushort(third) == 0x3eab && float(__nv_fp8_e4m3(1e9)) == 448;
  return right ? 0 : 1;
}
