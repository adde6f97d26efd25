// A 5x5 convolution with its filter in constant memory: direct, and tiled with a halo in shared
// memory.
#include "conformance.h"

constexpr int R = 2, IN = 32, OUT = IN - 2 * R;
__constant__ float filter[2 * R + 1][2 * R + 1];

__global__ void direct(const float* in, float* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  float s = 0;
  for (int j = -R; j <= R; j++)
    for (int i = -R; i <= R; i++)
      if (unsigned(x + i) < w && unsigned(y + j) < h)
        s += filter[j + R][i + R] * in[(y + j) * w + x + i];
  out[y * w + x] = s;
}

__global__ void tiled(const float* in, float* out, int w, int h) {
  __shared__ float tile[IN][IN];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * OUT + tx - R,
      y = blockIdx.y * OUT + ty - R;
  bool inside = x >= 0 && x < w && y >= 0 && y < h;
  tile[ty][tx] = inside ? in[y * w + x] : 0;
  __syncthreads();
  if (inside && tx >= R && tx < IN - R && ty >= R && ty < IN - R) {
    float s = 0;
#pragma unroll
    for (int k = 0; k < 25; k++) s += filter[k / 5][k % 5] * tile[ty + k / 5 - R][tx + k % 5 - R];
    out[y * w + x] = s;
  }
}

int main() {
  randomState = 4072780391u;
  const int w = 150, h = 91;
  float *in = upload(randoms<float>(w * h, 0, 255)), *a = zeros<float>(w * h),
        *b = zeros<float>(w * h);
  for (int pass = 0; pass < 2; pass++) {
    auto f = randoms<float>(25, -16, 16);
    for (float& x : f) x /= 16;
    CHECK(cudaMemcpyToSymbol(filter, f.data(), sizeof filter));
    direct<<<dim3((w + 10) / 11, (h + 8) / 9), dim3(11, 9)>>>(in, a, w, h);
    tiled<<<dim3((w + OUT - 1) / OUT, (h + OUT - 1) / OUT), dim3(IN, IN)>>>(in, b, w, h);
    digest("direct", a, w * h);
    digest("tiled", b, w * h);
  }
}
