// Every SIMD, DPX and dot product intrinsic, over all triples of words with edge values in each
// lane.
#include "../conformance/conformance.h"

// clang-format off
#define WIDTHS(stem, ...) X(stem##2, __VA_ARGS__) X(stem##4, __VA_ARGS__)
#define KINDS(stem) WIDTHS(stem##s, a, b) WIDTHS(stem##u, a, b)
#define COMPARISONS(stem) \
  WIDTHS(stem##eq, a, b) WIDTHS(stem##ne, a, b) \
  KINDS(stem##lt) KINDS(stem##le) KINDS(stem##gt) KINDS(stem##ge)
#define RELU(stem, ...) X(stem##_s32_relu, __VA_ARGS__) X(stem##_s16x2_relu, __VA_ARGS__)
#define TERNARY(stem) \
  X(stem##_s32, a, b, c) X(stem##_u32, a, b, c) X(stem##_s16x2, a, b, c) X(stem##_u16x2, a, b, c) \
  RELU(stem, a, b, c)
#define CHOICES(stem) \
  X(stem##_s32, a, b, &low) X(stem##_u32, a, b, &low) \
  X(stem##_s16x2, a, b, &high, &low) X(stem##_u16x2, a, b, &high, &low)
#define DOT(name) X(name, a, b, c) X(name, int(a), int(b), int(c))
#define INTRINSICS \
  WIDTHS(__vabs, a) WIDTHS(__vabsss, a) WIDTHS(__vneg, a) WIDTHS(__vnegss, a) \
  WIDTHS(__vadd, a, b) WIDTHS(__vaddss, a, b) WIDTHS(__vaddus, a, b) WIDTHS(__vhaddu, a, b) \
  WIDTHS(__vsub, a, b) WIDTHS(__vsubss, a, b) WIDTHS(__vsubus, a, b) \
  KINDS(__vabsdiff) KINDS(__vavg) KINDS(__vmax) KINDS(__vmin) KINDS(__vsad) \
  COMPARISONS(__vcmp) COMPARISONS(__vset) \
  RELU(__vimax, a, b) RELU(__vimin, a, b) CHOICES(__vibmax) CHOICES(__vibmin) \
  TERNARY(__vimax3) TERNARY(__vimin3) TERNARY(__viaddmax) TERNARY(__viaddmin) \
  DOT(__dp4a) DOT(__dp2a_lo) DOT(__dp2a_hi) X(__byte_perm, a, b, c)
// clang-format on

constexpr int kWords = 12;
constexpr int kCases = kWords * kWords * kWords;

__global__ void table(const unsigned* words, uint2* out) {
  const unsigned a = words[threadIdx.x], b = words[threadIdx.y], c = words[blockIdx.x];
  out += (blockIdx.x * kWords + threadIdx.y) * kWords + threadIdx.x;
#define X(name, ...)                         \
  {                                          \
    bool high = false, low = false;          \
    const unsigned word = name(__VA_ARGS__); \
    *out = make_uint2(word, 2 * high + low); \
    out += kCases;                           \
  }
  INTRINSICS
#undef X
}

int main() {
#define X(name, ...) #name,
  const vector<const char*> names = {INTRINSICS};
  const vector<unsigned> words = {0,          1,          0xffffffff, 0x80000000,
                                  0x7fffffff, 0x80808080, 0x7f7f7f7f, 0x80007fff,
                                  0x7fff8000, 0x01ff02fe, 0x12345678, 0xdeadbeef};
  uint2* out = zeros<uint2>(names.size() * kCases);
  table<<<kWords, dim3(kWords, kWords)>>>(upload(words), out);
  for (size_t i = 0; i < names.size(); ++i) {
    printf("%s: %016llx\n", names[i], fnv(download(out + i * kCases, kCases)));
  }
}
