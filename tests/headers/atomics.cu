// Every atomic function, in every type and scope, on all pairs of values that tell signed from
// unsigned.
#include "../conformance/conformance.h"

// clang-format off
#define SCOPES(name, ...) X(name, __VA_ARGS__) X(name##_block, __VA_ARGS__) X(name##_system, __VA_ARGS__)
#define WORDS(name, ...) \
  SCOPES(name, int, __VA_ARGS__) SCOPES(name, unsigned, __VA_ARGS__) \
  SCOPES(name, unsigned long long, __VA_ARGS__)
#define INTEGERS(name) WORDS(name, value) SCOPES(name, long long, value)
#define ATOMICS \
  WORDS(atomicAdd, value) SCOPES(atomicAdd, float, value) SCOPES(atomicAdd, double, value) \
  SCOPES(atomicSub, int, value) SCOPES(atomicSub, unsigned, value) \
  WORDS(atomicExch, value) SCOPES(atomicExch, float, value) \
  SCOPES(atomicInc, unsigned, value) SCOPES(atomicDec, unsigned, value) \
  INTEGERS(atomicMin) INTEGERS(atomicMax) \
  INTEGERS(atomicAnd) INTEGERS(atomicOr) INTEGERS(atomicXor) \
  WORDS(atomicCAS, value, 77) X(atomicCAS, unsigned short, value, 77)
// clang-format on

constexpr int kValues = 5;
constexpr int kResults = 2 * kValues * kValues;

// Each thread has two 8-byte cells for each function: the target, and the value returned.
__global__ void table(const long long* values, long long* cells) {
  cells += 2 * (threadIdx.y * kValues + threadIdx.x);
#define X(name, Type, ...)                                           \
  {                                                                  \
    auto* target = reinterpret_cast<Type*>(cells);                   \
    const auto value = static_cast<Type>(values[threadIdx.y]);       \
    *target = static_cast<Type>(values[threadIdx.x]);                \
    *reinterpret_cast<Type*>(cells + 1) = name(target, __VA_ARGS__); \
    cells += kResults;                                               \
  }
  ATOMICS
#undef X
}

__global__ void addVectors(float4* four, float2* two) {
  atomicAdd(four, make_float4(1, 2, 3, 4));
  atomicAdd_block(two, make_float2(1, -1));
  atomicAdd_system(two + 1, make_float2(0.5F, 8));
}

int main() {
#define X(name, Type, ...) #name " " #Type,
  const vector<const char*> names = {ATOMICS};
  long long* cells = zeros<long long>(names.size() * kResults);
  table<<<1, dim3(kValues, kValues)>>>(upload(vector<long long>{0, 3, -1, -6, 5LL << 32}), cells);
  for (size_t i = 0; i < names.size(); ++i) {
    printf("%s: %016llx\n", names[i], fnv(download(cells + i * kResults, kResults)));
  }

  float* sums = zeros<float>(8);
  addVectors<<<1, 100>>>(reinterpret_cast<float4*>(sums), reinterpret_cast<float2*>(sums + 4));
  show("vectors", sums, 8);
}
