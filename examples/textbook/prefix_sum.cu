// Computes running totals: element i becomes the sum of elements 0 to i. Each block scans its own
// section, a second launch scans the sections' totals, and a third adds those back.
//
// Within a block, Kogge and Stone's method makes n log n additions. Brent and Kung's takes twice
// the steps but only 2n additions.
#include <numeric>

#include "arrays.h"

constexpr int kSection = 256;

// After the step with distance d, each element holds the sum of the 2d that end with it.
__device__ void koggeStone(int* section) {
  int i = threadIdx.x;
  for (int distance = 1; distance < kSection; distance *= 2) {
    int earlier = i >= distance ? section[i - distance] : 0;
    __syncthreads();  // Everyone reads before anyone writes.
    section[i] += earlier;
    __syncthreads();
  }
}

// Sums go up a binary tree and then back down. The busy threads are the lowest, so whole warps
// rest.
__device__ void brentKung(int* section) {
  for (int distance = 1; distance < kSection; distance *= 2) {
    int i = (threadIdx.x + 1) * 2 * distance - 1;
    if (i < kSection) section[i] += section[i - distance];
    __syncthreads();
  }
  for (int distance = kSection / 4; distance > 0; distance /= 2) {
    int i = (threadIdx.x + 1) * 2 * distance - 1;
    if (i + distance < kSection) section[i + distance] += section[i];
    __syncthreads();
  }
}

enum Method { KoggeStone, BrentKung };

template <Method method>
__global__ void scanSections(int* values, int count, int* totals) {
  __shared__ int section[kSection];
  int i = blockIdx.x * kSection + threadIdx.x;
  section[threadIdx.x] = i < count ? values[i] : 0;
  __syncthreads();
  method == KoggeStone ? koggeStone(section) : brentKung(section);
  if (i < count) values[i] = section[threadIdx.x];
  if (totals != nullptr && threadIdx.x == 0) totals[blockIdx.x] = section[kSection - 1];
}

__global__ void addEarlierSections(int* values, int count, const int* totals) {
  int i = blockIdx.x * kSection + threadIdx.x;
  if (blockIdx.x > 0 && i < count) values[i] += totals[blockIdx.x - 1];
}

// For up to kSection * kSection values, so that one block can scan the totals.
template <Method method>
std::vector<int> scan(const std::vector<int>& input) {
  const int count = input.size(), sections = blocksFor(count, kSection);
  DeviceArray<int> values(input), totals(sections);
  scanSections<method><<<sections, kSection>>>(values, count, totals);
  scanSections<method><<<1, kSection>>>(totals, sections, nullptr);
  addEarlierSections<<<sections, kSection>>>(values, count, totals);
  return values.toHost();
}

int main() {
  const auto input = randomValues<int>(30000, 0, 100);
  std::vector<int> wanted(input.size());
  std::partial_sum(input.begin(), input.end(), wanted.begin());
  compare("Kogge-Stone", scan<KoggeStone>(input), wanted);
  compare("Brent-Kung", scan<BrentKung>(input), wanted);
}
