// All-pairs gravitational acceleration, with the bodies (x, y, z, mass) staged in shared tiles.
#include "bench.h"

enum { BLOCK = 256 };
#define SOFTENING 0.01f

#if BENCH_KERNELS
__global__ void nbody(const float4* bodies, float* acceleration, int n) {
  __shared__ float4 tile[BLOCK];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 self = bodies[i];
  float ax = 0.0f, ay = 0.0f, az = 0.0f;
  for (int base = 0; base < n; base += BLOCK) {
    tile[threadIdx.x] = bodies[base + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < BLOCK; ++j) {
      float4 other = tile[j];
      float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
      float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    __syncthreads();
  }
  acceleration[i] = ax;
  acceleration[n + i] = ay;
  acceleration[2 * n + i] = az;
}
#endif

static void nbodyLoops(const float4* bodies, float* acceleration, int n) {
  std::vector<float> x(n), y(n), z(n), mass(n);
  for (int i = 0; i < n; ++i) {
    x[i] = bodies[i].x;
    y[i] = bodies[i].y;
    z[i] = bodies[i].z;
    mass[i] = bodies[i].w;
  }
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
#pragma omp simd reduction(+ : ax, ay, az)
    for (int j = 0; j < n; ++j) {
      const float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      const float inverse = 1.0f / std::sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
      const float pull = mass[j] * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    acceleration[i] = ax;
    acceleration[n + i] = ay;
    acceleration[2 * n + i] = az;
  }
}

int main() {
  const int blocks = static_cast<int>(32 * std::sqrt(bench::scale())), n = blocks * BLOCK;
  std::vector<float4> cloud(n);
  for (float4& body : cloud)
    body = {bench::randomFloat(-1, 1), bench::randomFloat(-1, 1), bench::randomFloat(-1, 1),
            bench::randomFloat(1, 3) / n};
  bench::Array<float4> bodies(std::move(cloud));
  bench::Array<float> acceleration(3 * n);
  const bench::Workload workload{.name = "nbody", .bytes = 28.0 * n, .flops = 20.0 * n * n};
  return bench::run(
      workload, acceleration, [&] { LAUNCH(nbody, blocks, BLOCK, bodies, acceleration, n); },
      [&] { nbodyLoops(bodies.host(), acceleration.host(), n); }, {2e-5});
}
