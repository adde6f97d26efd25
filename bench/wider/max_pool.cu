// Neural networks: max pooling in a grid-stride loop over a flat index, which is taken apart by
// divisions whose divisors are known only at run time.
#include "bench.h"

__host__ __device__ float poolWindow(const float* plane, int side, int outX, int outY, int window,
                                     int stride, int pad) {
  int left = outX * stride - pad, top = outY * stride - pad;
  int right = min(left + window, side), bottom = min(top + window, side);
  float largest = -INFINITY;
  for (int y = max(top, 0); y < bottom; ++y)
    for (int x = max(left, 0); x < right; ++x)
      if (plane[y * side + x] > largest) largest = plane[y * side + x];
  return largest;
}

#if BENCH_KERNELS
__global__ void maxPool(const float* in, float* out, int channels, int side, int outSide,
                        int window, int stride, int pad, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    int x = i % outSide;
    int y = i / outSide % outSide;
    int channel = i / outSide / outSide % channels;
    int image = i / outSide / outSide / channels;
    const float* plane = in + (image * channels + channel) * side * side;
    out[i] = poolWindow(plane, side, x, y, window, stride, pad);
  }
}
#endif

int main() {
  const int images = 10 * bench::scale(), channels = 64, side = 112, window = 3, stride = 2,
            pad = 1;
  const int outSide = (side + 2 * pad - window) / stride + 1, planes = images * channels;
  const int n = planes * outSide * outSide;
  bench::Array<float> in(bench::randomFloats(planes * side * side, -1, 1)), out(n);
  const bench::Workload workload{.name = "max_pool", .bytes = 1.0 * in.bytes() + out.bytes()};
  return bench::run(
      workload, out,
      [&] { LAUNCH(maxPool, 1024, 512, in, out, channels, side, outSide, window, stride, pad, n); },
      [&] {
        bench::forEach(outSide, planes * outSide, [&](int x, int row) {
          const float* plane = in.host() + row / outSide * side * side;
          out.host()[row * outSide + x] =
              poolWindow(plane, side, x, row % outSide, window, stride, pad);
        });
      });
}
