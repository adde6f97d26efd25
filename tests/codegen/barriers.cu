// What the structured schedule does at barriers, against the same steps taken in turn on the host.
#include "reference.h"

// A step of a tree reduction keeps fewer and fewer groups busy, down to none.
template <bool kInclusive>
__global__ void shrink(int* data, int bound) {
  __shared__ int values[1024];
  const int t = threadIdx.x;
  values[t] = data[t];
  for (; bound > -2; bound = (bound >> 1) - 1) {
    __syncthreads();
    if (kInclusive ? t <= bound : t < bound) values[t] += bound;
  }
  data[t] = values[t];
}

template <bool kInclusive>
static void checkShrink(int threads, int start) {
  std::vector<int> expected = noise(threads);
  const Buffer<int> data(expected);
  shrink<kInclusive><<<1, threads>>>(data.get(), start);
  for (int bound = start; bound > -2; bound = (bound >> 1) - 1) {
    for (int t = 0; t < std::min(bound + kInclusive, threads); ++t) expected[t] += bound;
  }
  data.expect(expected, "shrink", start);
}

// The sum's next value shares its slot only if nothing reads the old one afterwards.
__host__ __device__ void advance(int neighbour, int& sum, int& older, int& odd) {
  const int next = (sum * 3 + neighbour) % 10007;
  if (neighbour % 2 != 0) odd = (odd + next) % 101;
  older = (older + sum) % 10007;
  sum = next;
}

// Threads from `leaving` on exit, the last of them first.
__global__ void carry(int* data, int leaving, int steps) {
  __shared__ int values[256];
  const int t = threadIdx.x;
  int sum = data[t] % 100, older = 0, odd = 0;
  for (int step = 0; step < steps; ++step) {
    if (t >= leaving - 9 * step) break;
    values[t] = sum;
    __syncthreads();
    const int neighbour = values[t / 2];
    __syncthreads();
    advance(neighbour, sum, older, odd);
  }
  data[t] = sum + 10007 * (older + 10007 * (odd % 7));
}

static void checkCarry(int threads, int leaving, int steps) {
  std::vector<int> sums = noise(threads), older(threads), odd(threads);
  const Buffer<int> data(sums);
  carry<<<1, threads>>>(data.get(), leaving, steps);
  for (int& sum : sums) sum %= 100;
  for (int step = 0; step < steps; ++step) {
    const std::vector<int> values = sums;
    for (int t = 0; t < std::min(threads, leaving - 9 * step); ++t)
      advance(values[t / 2], sums[t], older[t], odd[t]);
  }
  for (int t = 0; t < threads; ++t) sums[t] += 10007 * (older[t] + 10007 * (odd[t] % 7));
  data.expect(sums, "carry", leaving);
}

// Two warps hand values to two others, through barriers that only some threads wait at.
__global__ void handOver(int* data, int rounds) {
  __shared__ int mailbox[64];
  const int t = threadIdx.x;
  for (int round = 0; round < rounds; ++round) {
    if (t < 64) {
      mailbox[t] = t * round;
      asm volatile("bar.arrive 1, 128;" ::: "memory");
      asm volatile("bar.sync 2, 128;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 128;" ::: "memory");
      data[t - 64] += mailbox[127 - t];
      asm volatile("bar.arrive 2, 128;" ::: "memory");
    }
  }
}

// The two sides of a branch shuffle with each other.
__global__ void shuffleApart(int* data) {
  const int t = threadIdx.x;
  if (data[t] % 2 == 0) {
    data[t] = __shfl_xor_sync(~0U, 100 + t, 5);
  } else {
    data[32 + t] = -__shfl_xor_sync(~0U, 200 + t, 9);
  }
}

static void checkGeneralSchedule() {
  std::vector<int> expected(64);
  const Buffer<int> sums(expected);
  handOver<<<1, 128>>>(sums.get(), 5);
  for (int t = 0; t < 64; ++t) expected[t] = (63 - t) * 10;
  sums.expect(expected, "handOver", 5);

  const std::vector<int> sides = noise(64);
  const Buffer<int> data(sides);
  shuffleApart<<<1, 32>>>(data.get());
  expected = sides;
  const auto offered = [&](int lane) { return (sides[lane] % 2 == 0 ? 100 : 200) + lane; };
  for (int t = 0; t < 32; ++t) {
    if (sides[t] % 2 == 0) expected[t] = offered(t ^ 5);
    if (sides[t] % 2 != 0) expected[32 + t] = -offered(t ^ 9);
  }
  data.expect(expected, "shuffleApart", 0);
}

int main() {
  for (const int bound : {2000, 512, 96, 64, 33, 0}) {
    checkShrink<false>(1024, bound);
    checkShrink<true>(1024, bound);
    checkShrink<true>(100, bound);
  }
  for (const int leaving : {1000, 130, 20}) {
    checkCarry(256, leaving, 6);
    checkCarry(77, leaving, 3);
  }
  checkGeneralSchedule();
  return failures;
}
