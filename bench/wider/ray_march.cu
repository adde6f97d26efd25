// Graphics: marches rays through a field of spheres above a floor, then towards the light for
// shadows. Neighbouring rays leave both loops at different times. Blocks are 8 x 8.
#include "bench.h"

__host__ __device__ float distanceToScene(float x, float y, float z) {
  float cellX = x - 3.0f * floorf(x / 3.0f) - 1.5f, cellZ = z - 3.0f * floorf(z / 3.0f) - 1.5f;
  float sphere = sqrtf(cellX * cellX + (y - 0.8f) * (y - 0.8f) + cellZ * cellZ) - 0.8f;
  return fminf(sphere, y);
}

__host__ __device__ float shade(int column, int row, int width, int height) {
  float dx = (column + 0.5f) / width - 0.5f, dy = 0.2f - 0.7f * row / height;
  float dz = 1.0f / sqrtf(dx * dx + dy * dy + 1.0f);
  dx *= dz;
  dy *= dz;
  float t = 0.0f;
  for (int i = 0; i < 96; ++i) {
    float gap = distanceToScene(t * dx, 3.0f + t * dy, t * dz);
    if (gap < 0.001f) break;
    t += gap;
    if (t > 40.0f) return 0.7f + dy;
  }
  float x = t * dx, y = 3.0f + t * dy, z = t * dz, light = 1.0f;
  for (float s = 0.05f; s < 4.0f && light > 0.01f;) {
    float gap = distanceToScene(x + 0.48f * s, y + 0.8f * s, z - 0.36f * s);
    light = fminf(light, 6.0f * gap / s);
    s += fmaxf(gap, 0.03f);
  }
  return powf((0.1f + 0.9f * fmaxf(light, 0.0f)) * expf(-0.03f * t), 1.0f / 2.2f);
}

#if BENCH_KERNELS
__global__ void rayMarch(float* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = shade(x, y, width, height);
}
#endif

int main() {
  const int width = 700, height = 450 * bench::scale();
  bench::Array<float> image(width * height);
  const dim3 block(8, 8), grid(bench::blocksFor(width, 8), bench::blocksFor(height, 8));
  // A ray that grazes a sphere hits or misses by which multiply-adds a compiler fuses.
  const bench::Tolerance tolerance{1e-3, 0.005};
  const bench::Workload workload{.name = "ray_march", .bytes = 4.0 * width * height};
  return bench::run(
      workload, image, [&] { LAUNCH(rayMarch, grid, block, image, width, height); },
      [&] {
        bench::forEach(width, height, [&](int x, int y) {
          image.host()[y * width + x] = shade(x, y, width, height);
        });
      },
      tolerance);
}
