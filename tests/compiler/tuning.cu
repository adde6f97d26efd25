// The rewrites of optimised device code keep every result. ptx.sh checks that they happen.
#include "../headers/expect.h"

// A quotient is likeliest to be wrong at a multiple of the divisor, and just below one.
__global__ void smallDividends() {
  constexpr unsigned kLimit = (1 << 20) - 1;
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned divisor = id < 2048 ? id + 1 : (id * 2654435761U >> id % 24) | 1;
  unsigned wrong = 0;
  for (unsigned step = 0; step < 512; ++step) {
    const unsigned dividend = (kLimit - step / 2 * 4093) / divisor * divisor - step % 2 & kLimit;
    const unsigned long long product = 1ULL * (dividend / divisor) * divisor;
    wrong += product > dividend || dividend - product >= divisor;
    const unsigned short narrow = dividend, by = divisor | 1;
    const int remainder = narrow % by;
    wrong += remainder >= by || fmod(double(narrow), double(by)) != remainder;
  }
  EXPECT(wrong == 0);
}

__global__ void subnormalArguments(float tiny, float zero) {
  EXPECT(rsqrtf(tiny + zero) == 0x1p70F);
  EXPECT(rsqrtf(zero * zero + 0x1p-140F) == 0x1p70F);
  EXPECT(rsqrtf(tiny - 0x1p-126F + 0x1p-126F) == 0x1p70F);
  EXPECT(rsqrtf(zero * zero + 0.25F) == 2 && rsqrtf(fmaxf(tiny, 4)) == 0.5F);
}

int main() {
  smallDividends<<<16, 256>>>();
  subnormalArguments<<<1, 1>>>(0x1p-140F, 0);
  return exitStatus();
}
