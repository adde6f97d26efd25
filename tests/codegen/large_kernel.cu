// A kernel too large for full copies or LLVM's optimising back end still gives the right answer.
#include "reference.h"

#define STEP                                           \
  if (x % 5 == 1) out[t.id] ^= in[x % 512 + __LINE__]; \
  x = (x * 33 + n) % 65521;
#define FOUR(steps) steps steps steps steps

int main() {
  compare(
      "large", {dim3(64)}, {11}, THREAD {
        unsigned x = in[t.id];
        FOUR(FOUR(FOUR(FOUR(STEP STEP))))
        out[t.id] += x;
      });
  return failures;
}
