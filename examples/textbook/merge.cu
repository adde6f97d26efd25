// Merges two sorted arrays. Each thread makes its own run of the output, and finds by binary search
// where in the inputs that run begins. In the plain kernel the searches and the runs are scattered
// over global memory. The tiled one moves a block's share through shared memory instead.
#include <algorithm>

#include "arrays.h"

constexpr int kThreads = 128;
constexpr int kPerThread = 7;  // Odd, so that the threads' runs start in different banks.
constexpr int kPerBlock = kThreads * kPerThread;

// The co-rank: how many of the first k outputs come from a. On a tie, a goes first.
__device__ int takenFromA(int k, const int* a, int m, const int* b, int n) {
  int low = max(0, k - n), high = min(k, m);
  while (low < high) {
    int i = (low + high) / 2;
    if (a[i] <= b[k - i - 1]) {
      low = i + 1;
    } else {
      high = i;
    }
  }
  return low;
}

// Makes up to kPerThread outputs, from number `first` on.
__device__ void mergeRun(int first, const int* a, int m, const int* b, int n, int* out) {
  if (first >= m + n) return;
  int i = takenFromA(first, a, m, b, n), j = first - i;
  for (int k = first; k < min(first + kPerThread, m + n); ++k) {
    out[k] = j == n || (i < m && a[i] <= b[j]) ? a[i++] : b[j++];
  }
}

__global__ void mergePlain(const int* a, int m, const int* b, int n, int* out) {
  mergeRun((blockIdx.x * kThreads + threadIdx.x) * kPerThread, a, m, b, n, out);
}

__global__ void mergeTiled(const int* a, int m, const int* b, int n, int* out) {
  __shared__ int inputs[kPerBlock], outputs[kPerBlock], bounds[2];
  int first = blockIdx.x * kPerBlock, count = min(kPerBlock, m + n - first);
  if (threadIdx.x < 2) bounds[threadIdx.x] = takenFromA(first + threadIdx.x * count, a, m, b, n);
  __syncthreads();

  int startA = bounds[0], fromA = bounds[1] - startA, startB = first - startA;
  for (int k = threadIdx.x; k < count; k += kThreads) {
    inputs[k] = k < fromA ? a[startA + k] : b[startB + k - fromA];
  }
  __syncthreads();
  mergeRun(threadIdx.x * kPerThread, inputs, fromA, inputs + fromA, count - fromA, outputs);
  __syncthreads();
  for (int k = threadIdx.x; k < count; k += kThreads) out[first + k] = outputs[k];
}

int main() {
  const int m = 20000, n = 13000;
  auto hostA = randomValues<int>(m, 0, 50000), hostB = randomValues<int>(n, 0, 50000);
  std::sort(hostA.begin(), hostA.end());
  std::sort(hostB.begin(), hostB.end());
  DeviceArray<int> a(hostA), b(hostB), plain(m + n), tiled(m + n);

  mergePlain<<<blocksFor(m + n, kPerBlock), kThreads>>>(a, m, b, n, plain);
  mergeTiled<<<blocksFor(m + n, kPerBlock), kThreads>>>(a, m, b, n, tiled);

  std::vector<int> wanted(m + n);
  std::merge(hostA.begin(), hostA.end(), hostB.begin(), hostB.end(), wanted.begin());
  compare("mergePlain", plain.toHost(), wanted);
  compare("mergeTiled", tiled.toHost(), wanted);
}
