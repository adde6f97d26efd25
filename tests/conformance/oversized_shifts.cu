// Shifts by a run-time count of the width or more clamp (as PTX defines) instead of wrapping as on
// x86. C++ leaves them undefined, but lane masks such as (1u << n) - 1 with n == 32 rely on it.
#include "conformance.h"

__global__ void shifts(const unsigned* counts, unsigned v, unsigned long long w, unsigned* narrow,
                       unsigned long long* wide) {
  int t = threadIdx.x;
  unsigned n = counts[t];
  narrow[t] = v << n;
  narrow[8 + t] = v >> n;
  narrow[16 + t] = int(v) >> n;
  narrow[24 + t] = (1u << n) - 1;
  narrow[32 + t] = 0xffffffffu >> n;
  wide[t] = w << n;
  wide[8 + t] = w >> n;
  wide[16 + t] = (long long)w >> n;
}

int main() {
  unsigned *counts = upload(vector<unsigned>{0, 1, 31, 32, 33, 63, 64, 257}),
           *narrow = zeros<unsigned>(40);
  auto* wide = zeros<unsigned long long>(24);
  shifts<<<1, 8>>>(counts, 0x80000003u, 0x8000000000000003ull, narrow, wide);
  show("counts", counts, 8);
  const char* names[] = {"32-bit <<",          "32-bit unsigned >>", "32-bit signed >>",
                         "(1u << n) - 1",      "~0u >> n",           "64-bit <<",
                         "64-bit unsigned >>", "64-bit signed >>"};
  for (int r = 0; r < 5; r++) showHex(names[r], narrow + 8 * r, 8);
  for (int r = 0; r < 3; r++) showHex(names[5 + r], wide + 8 * r, 8);
}
