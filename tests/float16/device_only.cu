// Math functions are within a unit in the last place on every input. Shuffles, hinted loads and
// stores and atomics move whole values.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <vector>

#include "../headers/expect.h"
#include "table.h"

// Each function, its exact value, and by how many units in the last place it may miss.
// clang-format off
#define MATH(X) \
  X(cos, cos(x), 1) \
  X(sin, sin(x), 1) \
  X(exp, exp(x), 1) \
  X(exp2, exp2(x), 1) \
  X(exp10, pow(10, x), 1) \
  X(log, log(x), 1) \
  X(log2, log2(x), 1) \
  X(log10, log10(x), 1) \
  X(rcp, 1 / x, 1) \
  X(sqrt, sqrt(x), 1) \
  X(rsqrt, 1 / sqrt(x), 1) \
  X(tanh, tanh(x), 1) \
  X(tanh_approx, tanh(x), 1) \
  X(ceil, ceil(x), 0) \
  X(floor, floor(x), 0) \
  X(rint, rint(x), 0) \
  X(trunc, trunc(x), 0)
// clang-format on
constexpr int kValues = 1 << 16, kFunctions = 17;

template <class One, class Two>
__global__ void evaluate(Two* results) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  const One x = fromBits<One>(index);
  results += index;
#define EVALUATE(name, exact, units) \
  *results = Two(h##name(x), h2##name(Two(One(1), x)).y), results += kValues;
  MATH(EVALUATE)
}

template <class One>
bool isNear(One value, double exact, int units) {
  if (exact != exact) return __hisnan(value);
  return abs(fromBits<unsigned short>(value) - fromBits<unsigned short>(One(exact))) <= units;
}

template <class One, class Two>
void checkMath() {
  std::vector<Two> results(kFunctions * kValues);
  Two* onDevice;
  cudaMalloc(&onDevice, results.size() * sizeof(Two));
  evaluate<One><<<kValues / 256, 256>>>(onDevice);
  cudaMemcpy(results.data(), onDevice, results.size() * sizeof(Two), cudaMemcpyDeviceToHost);
  const Two* next = results.data();
#define CHECK(name, exact, units)                                                \
  {                                                                              \
    int wrong = 0;                                                               \
    for (int i = 0; i < kValues; ++i, ++next) {                                  \
      const double x = float(fromBits<One>(i));                                  \
      wrong += !isNear(next->x, exact, units) || !isNear(next->y, exact, units); \
    }                                                                            \
    expect(wrong == 0, __LINE__, "h" #name);                                     \
  }
  MATH(CHECK)
}

template <class One, class Two>
__global__ void move(Two* memory) {
  const int lane = threadIdx.x;
  const One one(lane);
  const Two two(one, -one);
  EXPECT(__shfl_sync(~0u, one, 5, 8) == One(lane / 8 * 8 + 5));
  EXPECT(__shfl_xor_sync(~0u, two, 1).y == One(-(lane ^ 1)));
  EXPECT(__shfl_up_sync(~0u, one, 1) == One(max(lane - 1, 0)));
  EXPECT(__shfl_down_sync(~0u, two, 1).x == One(min(lane + 1, 31)));

  __stcs(&memory[lane], two);
  __stwt(&memory[lane].y, one);
  EXPECT(__ldcg(&memory[lane]) == Two(one, one) && __ldcv(&memory[lane].x) == one);
  EXPECT(__ldg(&memory[32]).x == One(0) && __ldg(&memory[32].y) == One(0));

  __shared__ Two sums[2];
  if (lane < 2) sums[lane] = Two(One(0), One(7));
  __syncthreads();
  const int before = int(atomicAdd(&sums[0].x, One(1)));
  EXPECT(__match_any_sync(~0u, before) == 1u << lane && before < 32);
  atomicAdd(&sums[1], Two(One(2), One(-1)));
  __syncthreads();
  EXPECT(sums[0] == Two(One(32), One(7)) && sums[1] == Two(One(64), One(-25)));
}

template <class One, class Two>
void check() {
  checkMath<One, Two>();
  Two* memory;
  cudaMalloc(&memory, 33 * sizeof(Two));
  cudaMemset(memory, 0, 33 * sizeof(Two));
  move<One><<<1, 32>>>(memory);
}

int main() {
  check<half, half2>();
  check<nv_bfloat16, nv_bfloat162>();
  return exitStatus();
}
