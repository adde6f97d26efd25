// Under --use_fast_math the documented functions are their intrinsics, and the rest keep working.
#include "../headers/expect.h"

__global__ void compare() {
  const float x = 0.37F * (threadIdx.x + 1);
  EXPECT(sinf(x) == __sinf(x) && cosf(x) == __cosf(x) && tanf(x) == __tanf(x));
  EXPECT(expf(x) == __expf(x) && exp10f(x) == __exp10f(x) && powf(x, x) == __powf(x, x));
  EXPECT(logf(x) == __logf(x) && log2f(x) == __log2f(x) && log10f(x) == __log10f(x));
  EXPECT(std::exp(x) == __expf(x) && tanhf(x) == __tanhf(x));
  float sine = 0, cosine = 0;
  sincosf(x, &sine, &cosine);
  EXPECT(sine == __sinf(x) && cosine == __cosf(x));
  EXPECT(fabs(exp(log(double(x))) - x) < 1e-14);
  EXPECT(fabs(erfinvf(erff(x / 16)) - x / 16) < 1e-6 && fmodf(x + 64, 64) == x + 64 - 64);
}

int main() {
  compare<<<1, 32>>>();
  return exitStatus();
}
