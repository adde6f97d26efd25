// A privatised histogram with run aggregation, then a hierarchical work-efficient (Brent-Kung)
// scan.
#include "conformance.h"

__global__ void histogram(const unsigned char* in, int n, unsigned* bins) {
  __shared__ unsigned mine[256];
  for (int b = threadIdx.x; b < 256; b += blockDim.x) mine[b] = 0;
  __syncthreads();
  int previous = 0;
  unsigned run = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    if (in[i] != previous) {
      atomicAdd(&mine[previous], run);
      run = 0;
      previous = in[i];
    }
    run++;
  }
  atomicAdd(&mine[previous], run);
  __syncthreads();
  for (int b = threadIdx.x; b < 256; b += blockDim.x)
    if (mine[b]) atomicAdd(&bins[b], mine[b]);
}

constexpr int SECTION = 128;

__global__ void scanSections(unsigned* data, int n, unsigned* totals) {
  __shared__ unsigned s[SECTION];
  int t = threadIdx.x, base = blockIdx.x * SECTION;
  for (int k = t; k < SECTION; k += blockDim.x) s[k] = base + k < n ? data[base + k] : 0;
  for (int stride = 1; stride < SECTION; stride *= 2) {
    __syncthreads();
    int k = (t + 1) * 2 * stride - 1;
    if (k < SECTION) s[k] += s[k - stride];
  }
  for (int stride = SECTION / 4; stride; stride /= 2) {
    __syncthreads();
    int k = (t + 1) * 2 * stride - 1;
    if (k + stride < SECTION) s[k + stride] += s[k];
  }
  __syncthreads();
  for (int k = t; k < SECTION; k += blockDim.x)
    if (base + k < n) data[base + k] = s[k];
  if (t == 0) totals[blockIdx.x] = s[SECTION - 1];
}

__global__ void addTotals(unsigned* data, int n, const unsigned* totals) {
  int i = (blockIdx.x + 1) * SECTION + threadIdx.x;
  if (i < n) data[i] += totals[blockIdx.x];
}

static void scan(unsigned* data, int n) {
  int sections = (n + SECTION - 1) / SECTION;
  unsigned* totals = zeros<unsigned>(sections);
  scanSections<<<sections, SECTION / 2>>>(data, n, totals);
  if (sections > 1) {
    scan(totals, sections);
    addTotals<<<sections - 1, SECTION>>>(data, n, totals);
  }
  CHECK(cudaFree(totals));
}

int main() {
  randomState = 3404857371u;
  const int n = 40009;
  auto text = randoms<unsigned char>(n, 0, 255);
  for (int i = 0; i < n; i++)
    if (i % 1000 < 600) text[i] = 200;
  unsigned* bins = zeros<unsigned>(256);
  histogram<<<9, 77>>>(upload(text), n, bins);
  digest("histogram", bins, 256);
  show("around the peak", bins + 198, 5);
  scan(bins, 256);
  digest("cumulative", bins, 256);
  auto want = randoms<unsigned>(n, 0, 999);
  unsigned* data = upload(want);
  scan(data, n);
  digest("three-level scan", data, n);
  for (int i = 1; i < n; i++) want[i] += want[i - 1];
  verdict("against the host", download(data, n) == want);
}
