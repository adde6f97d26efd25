// Indices that are affine, nearly affine or neither, against the same code on the host.
#include "reference.h"

struct Three {
  int a, b, c;
};

static void nearlyAffine() {
  const auto blocks = {dim3(100), dim3(20, 6)};
  const auto sizes = {1, 3, 32, 37, 64, 333};
  compare(
      "clamp", blocks, sizes, THREAD { out[t.id] = in[t.y * n + min(max(t.x - 2, 0), n - 1)]; });
  compare(
      "wrap", blocks, sizes,
      THREAD { out[t.id] = in[(t.x + n - 1) % n] + in[t.x + 1 >= n ? t.x + 1 - n : t.x + 1]; });
  compare(
      "mirror", blocks, sizes,
      THREAD { out[t.id] = in[abs(t.x - n)] - in[t.x == 0 ? n : t.x - 1]; });
  compare(
      "rows", blocks, sizes, THREAD {
        const int row = t.id / n, column = t.id % n;
        for (int k = 0; k <= row % 3; ++k) out[t.id] += in[(row + k) * 7 + column];
      });
  compare(
      "signed quotient", blocks, {-40, -1, 7, 64, 90},
      THREAD { out[t.id] = in[(t.id - 150) / n] ^ in[(t.id - 150) % n]; });
  compare(
      "mask and shift", blocks, {0, 5, 63, 127, 200},
      THREAD { out[t.id] = in[t.id & n] + in[t.id >> (n & 7)]; });
  compare(
      "clamp in a loop", blocks, sizes, THREAD {
        int sum = 0;
        for (int k = -n % 5; k <= 2 && sum % 7 != 3; ++k) sum += in[min(max(t.x + k, 0), n)];
        out[t.id] = sum;
      });
}

static void strided() {
  const auto blocks = {dim3(128), dim3(16, 5)};
  const auto limits = {0, 13, 77, 9999};
  compare(
      "wrapping sum", blocks, {0x7FFFFFEB}, THREAD {
        const int sum = int(unsigned(t.id) + unsigned(n));
        out[t.id] = in[t.id];
        if (sum < 0) out[t.id] += in[sum + (1LL << 31)];
      });
  compare(
      "small locals", blocks, {3, 20}, THREAD {
        short halves[24];
        for (int k = 0; k < n; ++k) halves[k] = short(in[t.id + k]);
        for (int k = 1; k < n; ++k) {
          if (halves[k] % 3 == 0) halves[k] = short(halves[k] + halves[k - 1]);
        }
        out[t.id] = halves[t.x % n];
      });
  compare(
      "mixed locals", blocks, {3, 20}, THREAD {
        char bytes[24];
        int words[24];
        for (int k = 0; k < n; ++k) bytes[k] = char(words[k] = in[t.id + k]);
        for (int k = 1; k < n; ++k) {
          if (words[k] % 3 == 0) bytes[k] = char(bytes[k - 1] + 1);
        }
        out[t.id] = bytes[t.x % n] + words[t.y % n];
      });
  compare(
      "short indices", blocks, {0},
      THREAD { out[t.id] = in[short(2 * t.x + 32743)] - in[int8_t(64 * t.x + 85)]; });
  compare(
      "unsigned edge", blocks, limits, THREAD {
        if (t.x > 0 && t.x < n) out[t.id] = in[unsigned(t.x) - 1];
      });
  compare(
      "backwards", blocks, limits, THREAD {
        if (t.x < n) out[-t.id] = in[-t.id] + in[-2 * t.id] + in[33 * t.id];
      });
  compare(
      "fields", blocks, limits, THREAD {
        if (t.x >= n) return;
        const int4 four = reinterpret_cast<const int4*>(in)[t.id];
        const Three three = reinterpret_cast<const Three*>(in)[four.x % 100];
        reinterpret_cast<int4*>(out)[t.id] = {four.w, three.c, four.y + three.a, four.z - three.b};
        reinterpret_cast<Three*>(out)[-1 - t.id] = three;
      });
  compare(
      "bytes under a mask", blocks, limits, THREAD {
        if (in[t.id] % 9999 < n * 50)
          reinterpret_cast<char*>(out)[t.id] = reinterpret_cast<const char*>(in)[3 * t.id];
      });
  compare(
      "a row for each thread", blocks, {0, 3, 4, 9}, THREAD {
        for (int k = 0; k < n; ++k) out[t.id * n + k] = in[t.id * n + k] + k;
      });
  compare(
      "swizzle", blocks, {0, 1, 6, 8, 21, 64}, THREAD {
        if (t.y == 0 && in[t.x] % 3 != 0) out[t.x ^ n] = in[t.x ^ n] + in[t.x ^ 3] + t.x;
      });
}

// More shapes than get code of their own, and some whose contiguous axis is y or z.
static void shapes() {
  const auto blocks = {dim3(8, 16), dim3(3, 9, 2), dim3(1),       dim3(33),
                       dim3(7),     dim3(5, 5, 5), dim3(2, 2, 16)};
  compare("any shape", blocks, {40}, THREAD { out[t.id] = in[t.x * n + t.y] + t.z; });
  compare(
      "columns", {dim3(8, 16), dim3(9, 12)}, {32},
      THREAD { out[t.x * n + t.y] = in[t.x * n + t.y] + t.id; });
  compare(
      "along z", {dim3(2, 2, 16)}, {16},
      THREAD { out[(t.x * 4 + t.y) * n + t.z] = in[t.x * n + t.z] - t.id; });
}

int main() {
  nearlyAffine();
  strided();
  shapes();
  return failures;
}
