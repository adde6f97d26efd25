// The global min and max overloads on host and device: mixed signedness and width, NaN, and the
// result types.
#include "conformance.h"

#define OPS \
  X(min(i, 3))         \
  X(min(i, u))         \
  X(max(u, i))         \
  X(min(l, 2l))         \
  X(max(l, (unsigned long)u))         \
  X(min(q, (unsigned long long)u))         \
  X(max(q, 9ll))         \
  X(min(s, s))         \
  X(max(s, i))         \
  X(min(f, 1.f))         \
  X(max(f, d))         \
  X(min(d, f))         \
  X(min(nan, f))         \
  X(max(f, nan))         \
  X(max(double(nan), d))         \
  X(umin(i, u))         \
  X(umax(i, u))         \
  X(llmin(q, i))         \
  X(llmax(q, u))         \
  X(ullmin(q, u))         \
  X(ullmax(q, u))         \
  X(abs(f))         \
  X(abs(q))         \
  X(abs(s))         \
  X(fmax(f, f))         \
  X(sqrt(f * f))

struct Result {
  double value;
  int size, floating, isSigned;
};

template <class T>
__host__ __device__ Result describe(T v) {
  return {double(v), sizeof(T), T(0.5) != 0, T(-1) < T(1)};
}

__host__ __device__ void evaluate(Result* out, int i, unsigned u, float f, double d, float nan) {
  long l = i;
  long long q = i * (1ll << 33);
  short s = i;
#define X(...) *out++ = describe(__VA_ARGS__);
  OPS
#undef X
}

__global__ void kernel(Result* out, int i, unsigned u, float f, double d, float nan) {
  evaluate(out, i, u, f, d, nan);
}

int main() {
  Result host[32], *out = zeros<Result>(32);
  evaluate(host, -5, 7, -2.5f, 0.1, NAN);
  kernel<<<1, 1>>>(out, -5, 7, -2.5f, 0.1, NAN);
  auto device = download(out, 32);
  int row = 0;
#define X(...)                                                       \
  {                                                                  \
    Result r = device[row], h = host[row++];                         \
    printf("%s: %.17g as %c%d, host %.17g\n", #__VA_ARGS__, r.value, \
           r.floating   ? 'f'                                        \
           : r.isSigned ? 'i'                                        \
                        : 'u',                                       \
           8 * r.size, h.value);                                     \
  }
  OPS
}
