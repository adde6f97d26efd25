// Fluid dynamics: one D2Q9 lattice Boltzmann step on a periodic grid with scattered obstacles.
#include "bench.h"

enum { DIRECTIONS = 9 };

__host__ __device__ void streamAndCollide(const float* in, float* out, const unsigned char* solid,
                                          int x, int y, int nx, int ny, float omega) {
  const int dx[DIRECTIONS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
  const int dy[DIRECTIONS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  const int opposite[DIRECTIONS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
  int cells = nx * ny, cell = y * nx + x;
  float f[DIRECTIONS], density = 0.0f, ux = 0.0f, uy = 0.0f;
  for (int d = 0; d < DIRECTIONS; ++d) {
    f[d] = in[d * cells + (y - dy[d] + ny) % ny * nx + (x - dx[d] + nx) % nx];
    density += f[d];
    ux += dx[d] * f[d];
    uy += dy[d] * f[d];
  }
  if (solid[cell]) {
    for (int d = 0; d < DIRECTIONS; ++d) out[d * cells + cell] = f[opposite[d]];
    return;
  }
  ux /= density;
  uy /= density;
  float base = 1.0f - 1.5f * (ux * ux + uy * uy);
  for (int d = 0; d < DIRECTIONS; ++d) {
    float weight = d == 0 ? 4.0f / 9 : d < 5 ? 1.0f / 9 : 1.0f / 36;
    float along = 3.0f * (dx[d] * ux + dy[d] * uy);
    float equilibrium = weight * density * (base + along + 0.5f * along * along);
    out[d * cells + cell] = f[d] + omega * (equilibrium - f[d]);
  }
}

#if BENCH_KERNELS
__global__ void latticeStep(const float* in, float* out, const unsigned char* solid, int nx, int ny,
                            float omega) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < nx && y < ny) streamAndCollide(in, out, solid, x, y, nx, ny, omega);
}
#endif

int main() {
  const int nx = 1100, ny = 900 * bench::scale(), cells = nx * ny;
  const float omega = 1.7f;
  std::vector<unsigned char> obstacles(cells);
  for (auto& obstacle : obstacles) obstacle = bench::randomInt(0, 99) == 0;
  bench::Array<unsigned char> solid(std::move(obstacles));
  bench::Array<float> in(bench::randomFloats(DIRECTIONS * cells, 0.05f, 0.15f)), out(in.size());
  const dim3 block(64, 2), grid(bench::blocksFor(nx, block.x), bench::blocksFor(ny, block.y));
  const bench::Workload workload{
      .name = "lattice_boltzmann", .bytes = 73.0 * cells, .flops = 110.0 * cells};
  return bench::run(
      workload, out, [&] { LAUNCH(latticeStep, grid, block, in, out, solid, nx, ny, omega); },
      [&] {
        bench::forEach(nx, ny, [&](int x, int y) {
          streamAndCollide(in.host(), out.host(), solid.host(), x, y, nx, ny, omega);
        });
      },
      {1e-6});
}
