// Adds up the same floats in three ways. A float has 24 bits, so adding a small number to a large
// sum loses most of the small one. The order of a sum changes its result, and a parallel order is
// often more accurate than the obvious loop.
#include "arrays.h"

constexpr int kThreads = 256;

__global__ void sumInOrder(const float* values, int count, float* result) {
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += values[i];
  *result = sum;
}

// Kahan's method works out what each addition lost, and puts it back in the next.
__global__ void sumCompensated(const float* values, int count, float* result) {
  float sum = 0, lost = 0;
  for (int i = 0; i < count; ++i) {
    float term = values[i] + lost;
    float next = sum + term;
    lost = term - (next - sum);
    sum = next;
  }
  *result = sum;
}

// One block. Each thread's sum stays small, and the tree then adds numbers of like size.
__global__ void sumAsTree(const float* values, int count, float* result) {
  __shared__ float sums[kThreads];
  float sum = 0;
  for (int i = threadIdx.x; i < count; i += kThreads) sum += values[i];
  sums[threadIdx.x] = sum;
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) *result = sums[0];
}

int main() {
  const int count = 100000;
  DeviceArray<float> values(std::vector<float>(count, 0.1f)), results(3);
  sumInOrder<<<1, 1>>>(values, count, results + 0);
  sumAsTree<<<1, kThreads>>>(values, count, results + 1);
  sumCompensated<<<1, 1>>>(values, count, results + 2);

  const double exact = count * double(0.1f);
  const char* names[] = {"sumInOrder", "sumAsTree", "sumCompensated"};
  const std::vector<float> sums = results.toHost();
  double lastError = exact;
  for (int i = 0; i < 3; ++i) {
    const double error = std::fabs(sums[i] - exact);
    printf("%-15s %.4f, which is off by %.4f\n", names[i], sums[i], error);
    if (error > lastError / 10) fail("each method should be ten times as accurate as the last");
    lastError = error;
  }
}
