// One sweep of a 7-point stencil over the interior of a 3D grid, one point per thread.
#include "bench.h"

#if BENCH_KERNELS
__global__ void stencil3d(const float* in, float* out, int nx, int ny, int nz) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= 1 && x < nx - 1 && y >= 1 && y < ny - 1 && z >= 1 && z < nz - 1) {
    int plane = nx * ny, i = z * plane + y * nx + x;
    out[i] = 0.4f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] +
                                    in[i - plane] + in[i + plane]);
  }
}
#endif

static void stencil3dLoops(const float* in, float* out, int nx, int ny, int nz) {
#pragma omp parallel for
  for (int z = 1; z < nz - 1; ++z)
    for (int y = 1; y < ny - 1; ++y) {
      const int plane = nx * ny, line = z * plane + y * nx;
#pragma omp simd
      for (int i = line + 1; i < line + nx - 1; ++i)
        out[i] = 0.4f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] +
                                        in[i - plane] + in[i + plane]);
    }
}

int main() {
  const int nx = 320, ny = 300, nz = 200 * bench::scale();
  bench::Array<float> in(bench::randomFloats(nx * ny * nz, -1, 1)), out(nx * ny * nz);
  const dim3 grid(bench::blocksFor(nx, 32), bench::blocksFor(ny, 4), bench::blocksFor(nz, 2));
  const dim3 block(32, 4, 2);
  const bench::Workload workload{
      .name = "stencil3d", .bytes = 8.0 * nx * ny * nz, .flops = 8.0 * nx * ny * nz};
  return bench::run(
      workload, out, [&] { LAUNCH(stencil3d, grid, block, in, out, nx, ny, nz); },
      [&] { stencil3dLoops(in.host(), out.host(), nx, ny, nz); }, {1e-6});
}
