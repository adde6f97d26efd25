// Every atomic function, in every type and scope, stores what the CUDA Programming Guide defines
// and returns the old value, for all pairs of values that tell signed from unsigned and wide from
// narrow.
#include <type_traits>

#include "expect.h"

constexpr int kValues = 5;
__device__ const long long kEdges[kValues] = {0, 3, -1, -6, 5LL << 32};
__device__ long long cells[kValues][kValues];

#define CHECK_ONE(name, stored, ...) \
  *target = old;                     \
  EXPECT(name(target, __VA_ARGS__) == old && *target == T(stored));
#define CHECK(name, ...)               \
  CHECK_ONE(name, __VA_ARGS__)         \
  CHECK_ONE(name##_block, __VA_ARGS__) \
  CHECK_ONE(name##_system, __VA_ARGS__)

template <class T, class... Types>
constexpr bool kIsOneOf = (std::is_same_v<T, Types> || ...);

template <class T>
__global__ void allOperations() {
  using Wide = unsigned long long;
  T* target = reinterpret_cast<T*>(&cells[threadIdx.y][threadIdx.x]);
  const T old = T(kEdges[threadIdx.x]), value = T(kEdges[threadIdx.y]);
  if constexpr (kIsOneOf<T, int, unsigned, Wide, float, double>) {
    CHECK(atomicAdd, old + value, value)
  }
  if constexpr (kIsOneOf<T, int, unsigned, Wide, float>) {
    CHECK(atomicExch, value, value)
  }
  if constexpr (kIsOneOf<T, int, unsigned, Wide, long long>) {
    CHECK(atomicMin, old < value ? old : value, value)
    CHECK(atomicMax, old > value ? old : value, value)
    CHECK(atomicAnd, old & value, value)
    CHECK(atomicOr, old | value, value)
    CHECK(atomicXor, old ^ value, value)
  }
  if constexpr (kIsOneOf<T, int, unsigned, Wide>) {
    CHECK(atomicCAS, old == value ? 77 : old, value, 77)
  }
  if constexpr (kIsOneOf<T, int, unsigned>) {
    CHECK(atomicSub, old - value, value)
  }
  if constexpr (kIsOneOf<T, unsigned>) {
    CHECK(atomicInc, old >= value ? 0 : old + 1, value)
    CHECK(atomicDec, old == 0 || old > value ? value : old - 1, value)
  }
  if constexpr (kIsOneOf<T, unsigned short>) {
    CHECK_ONE(atomicCAS, old == value ? 77 : old, value, 77)
  }
}

template <class... Types>
void forTypes() {
  ((allOperations<Types><<<1, dim3(kValues, kValues)>>>()), ...);
}

__device__ float4 four;
__device__ float2 two;

__global__ void addVectors() {
  atomicAdd(&four, make_float4(1, 2, 3, 4));
  atomicAdd_block(&two, make_float2(0.5F, -1));
  __syncthreads();
  EXPECT(four.x == 100 && four.y == 200 && four.z == 300 && four.w == 400);
  EXPECT(two.x == 50 && two.y == -100);
}

int main() {
  forTypes<unsigned short, int, unsigned, long long, unsigned long long, float, double>();
  addVectors<<<1, 100>>>();
  return exitStatus();
}
