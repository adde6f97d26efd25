// Robotics: removes a lens's radial distortion from an 8-bit camera frame by bilinear sampling.
#include "bench.h"

__host__ __device__ float undistorted(const unsigned char* in, int x, int y, int width,
                                      int height) {
  float cx = 0.5f * width, cy = 0.5f * height, focal = 0.5f * (width + height);
  float u = (x - cx) / focal, v = (y - cy) / focal, r2 = u * u + v * v;
  float gain = focal * (1.0f + r2 * (0.18f + 0.05f * r2));
  float sx = cx + u * gain, sy = cy + v * gain;
  if (sx < 0.0f || sy < 0.0f || sx >= width - 1 || sy >= height - 1) return 0.0f;
  int ix = (int)sx, iy = (int)sy, at = iy * width + ix;
  float fx = sx - ix, fy = sy - iy;
  float top = (1.0f - fx) * in[at] + fx * in[at + 1];
  float bottom = (1.0f - fx) * in[at + width] + fx * in[at + width + 1];
  return ((1.0f - fy) * top + fy * bottom) / 255.0f;
}

#if BENCH_KERNELS
__global__ void undistort(const unsigned char* in, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = undistorted(in, x, y, width, height);
}
#endif

int main() {
  const int width = 1920, height = 1080 * bench::scale(), n = width * height;
  bench::Array<unsigned char> in(bench::randomInts<unsigned char>(n, 0, 255));
  bench::Array<float> out(n);
  const bench::Workload workload{.name = "undistort", .bytes = 5.0 * n, .flops = 25.0 * n};
  const dim3 block(16, 16), grid(bench::blocksFor(width, 16), bench::blocksFor(height, 16));
  // Rounding can put a sample on either side of the frame's edge.
  return bench::run(
      workload, out, [&] { LAUNCH(undistort, grid, block, in, out, width, height); },
      [&] {
        bench::forEach(width, height, [=, from = in.host(), to = out.host()](int x, int y) {
          to[y * width + x] = undistorted(from, x, y, width, height);
        });
      },
      {5e-3, 1e-4});
}
