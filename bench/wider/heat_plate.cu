// Engineering: time steps of heat flow through an insulated plate, in double precision. Blocks are
// 20 x 12, so warps straddle rows, and indices are clamped at the edges.
#include "bench.h"

__host__ __device__ double nextTemperature(const double* t, int x, int y, int nx, int ny,
                                           double rate) {
  double here = t[y * nx + x];
  double west = t[y * nx + max(x - 1, 0)], east = t[y * nx + min(x + 1, nx - 1)];
  double north = t[max(y - 1, 0) * nx + x], south = t[min(y + 1, ny - 1) * nx + x];
  return here + rate * (west + east + north + south - 4.0 * here);
}

#if BENCH_KERNELS
__global__ void heatStep(const double* in, double* out, int nx, int ny, double rate) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < nx && y < ny) out[y * nx + x] = nextTemperature(in, x, y, nx, ny, rate);
}
#endif

static void heatLoops(const double* in, double* out, int nx, int ny, double rate) {
  bench::forEach(nx, ny,
                 [=](int x, int y) { out[y * nx + x] = nextTemperature(in, x, y, nx, ny, rate); });
}

int main() {
  const int nx = 750, ny = 700 * bench::scale(), steps = 20;
  const double rate = 0.2;
  bench::Array<double> plate(bench::randomFloats<double>(nx * ny, 0, 100)), other(nx * ny);
  const dim3 block(20, 12), grid(bench::blocksFor(nx, block.x), bench::blocksFor(ny, block.y));
  const bench::Workload workload{
      .name = "heat_plate", .bytes = 16.0 * nx * ny, .doubleFlops = 7.0 * steps * nx * ny};
  return bench::run(
      workload, plate,
      [&] {
        for (int step = 0; step < steps; step += 2) {
          LAUNCH(heatStep, grid, block, plate, other, nx, ny, rate);
          LAUNCH(heatStep, grid, block, other, plate, nx, ny, rate);
        }
      },
      [&] {
        for (int step = 0; step < steps; step += 2) {
          heatLoops(plate.host(), other.host(), nx, ny, rate);
          heatLoops(other.host(), plate.host(), nx, ny, rate);
        }
      },
      {1e-12});
}
